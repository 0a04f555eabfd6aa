#pragma once

#include "gpu/recorder/log_file.h"

#include <cuda.h>

#include <map>
#include <optional>
#include <span>
#include <vector>

namespace sortscope::watched {

/// Throws Failure unless it is CUDA_SUCCESS.
void check(CUresult result, const char* doing);

/// Logs the pages of device memory that have changed since it last looked. A kernel hashes them where they lie, so it
/// needs no device memory, and copies only what is new. The context must be current and idle.
class Surveyor {
public:
    explicit Surveyor(LogFile& log) : log_(log) {}

    /// Chooses what to look at: the allocations that these words point into, and some that were in use before, which a
    /// kernel may reach through a pointer in memory.
    void aim(std::span<const u64> words);
    /// Keeps the target of a copy in mind, since no launch points to a __device__ variable.
    void remember(u64 address);
    void survey(u32 contextNumber);

private:
    struct Allocation {
        AllocationRecord record{};
        /// By page.
        std::vector<u64> hashes;
    };

    /// Mapped bytes of an allocation, from the start of a page.
    struct Window {
        Allocation* allocation = nullptr;
        u64 begin = 0;
        u64 end = 0;

        u64 pages() const { return (end - begin + pageBytes - 1) / pageBytes; }
    };

    /// They go with their context.
    struct Tools {
        CUfunction hashPages = nullptr;
        CUstream stream = nullptr;
        u64* hashes = nullptr;
        char* staging = nullptr;
    };

    std::optional<Window> windowAt(u64 address, bool mayBeOnHost);
    void announce(const Allocation& allocation);
    Tools& toolsOf(u32 contextNumber);
    void logChanges(const Tools& tools, std::span<const Window> windows);

    LogFile& log_;
    std::map<u32, Tools> tools_;
    /// By address and size. One that is freed and made again is the same: only content counts.
    std::map<std::pair<u64, u64>, Allocation> allocations_;
    /// By their end: those that the log has last placed at their addresses.
    std::map<u64, const Allocation*> announced_;
    std::vector<Window> windows_;
    /// The latest last.
    std::vector<u64> remembered_;
};

} // namespace sortscope::watched
