#include "core/sorts/cpu/cpu_backend.h"

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/sorts/cpu/cpu_kernels.h"
#include "core/sorts/plan/backend_interface.h"

#include <atomic>
#include <chrono>
#include <fstream>
#include <mutex>
#include <new>
#include <shared_mutex>

#ifdef _WIN32
#define NOMINMAX
#include <windows.h>
#else
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace sortscope {
namespace {

constexpr u64 hugePage = 2 << 20;

/// All backends of the process share the cores. A launch that is being timed holds this alone.
std::shared_mutex coresMutex;

/// A brief launch takes one core for microseconds, so it neither waits for others nor holds them up.
template <class Lock>
Lock turnOf(const Launch& launch) {
    return launch.isBrief ? Lock() : Lock(coresMutex);
}

u64 physicalBytes() {
#ifdef _WIN32
    MEMORYSTATUSEX status{sizeof status};
    GlobalMemoryStatusEx(&status);
    return status.ullTotalPhys;
#else
    return static_cast<u64>(sysconf(_SC_PHYS_PAGES)) * static_cast<u64>(sysconf(_SC_PAGE_SIZE));
#endif
}

/// What Linux can give without swapping, within a container's limit. Other systems do not say.
u64 availableBytes() {
    u64 available = physicalBytes();
    std::ifstream meminfo("/proc/meminfo");
    for (std::string word; meminfo >> word;)
        if (u64 kibibytes = 0; word == "MemAvailable:" && meminfo >> kibibytes)
            available = kibibytes << 10;
    u64 limit = 0;
    u64 used = 0;
    if (std::ifstream("/sys/fs/cgroup/memory.max") >> limit && std::ifstream("/sys/fs/cgroup/memory.current") >> used)
        available = std::min(available, limit - std::min(limit, used));
    return available;
}

std::align_val_t alignmentFor(u64 size) {
    return std::align_val_t{size >= hugePage ? hugePage : 64};
}

/// Runs `work(offset, size)` over the bytes on all cores.
void inParallelPieces(u64 size, const std::function<void(u64, u64)>& work) {
    constexpr u64 piece = 64 << 10;
    parallelFor(static_cast<u32>((size + piece - 1) / piece), 4, [&](Range pieces) {
        work(pieces.begin * piece, std::min(pieces.end * piece, size) - pieces.begin * piece);
    });
}

class CpuBackend final : public Backend {
public:
    explicit CpuBackend(ThreadOrder order) : order_(order) {
        addPlainCpuKernels(kernels_);
        addProbedCpuKernels(kernels_);
    }

    const BackendInfo& info() const override { return info_; }

    u64 freeBytes() override {
        // The rest is for the input itself, the window and everything else on the machine.
        const u64 usable = physicalBytes() / 4 * 3;
        return usable - std::min(usable, allocated_.load());
    }

    u64 spareBytes() override { return std::min(freeBytes(), availableBytes()); }

    void* allocate(u64 size) override {
        void* memory = ::operator new(size, alignmentFor(size), std::nothrow);
        if (!memory)
            throw SystemError(withNumbers("not enough memory for another {} MiB", {size >> 20}));
#ifdef MADV_HUGEPAGE
        // Long strides and scatters would miss the TLB at every step.
        if (size >= hugePage)
            madvise(memory, size, MADV_HUGEPAGE);
#endif
        allocated_ += size;
        return memory;
    }

    void release(void* memory, u64 size) noexcept override {
        ::operator delete(memory, alignmentFor(size));
        allocated_ -= size;
    }

    void fill(void* memory, u8 byte, u64 size) override {
        inParallelPieces(
            size, [&](u64 offset, u64 piece) { std::memset(static_cast<std::byte*>(memory) + offset, byte, piece); });
    }

    void copy(void* to, const void* from, u64 size) override {
        inParallelPieces(size, [&](u64 offset, u64 piece) {
            std::memcpy(static_cast<std::byte*>(to) + offset, static_cast<const std::byte*>(from) + offset, piece);
        });
    }

    void read(const void* memory, u64 size, const Reader& reader) override {
        if (size > 0)
            reader(memory, 0, size);
    }

    void write(void* memory, u64 size, const Writer& writer) override {
        if (size > 0)
            writer(memory, 0, size);
    }

    void launch(const Launch& launch) override {
        const auto turn = turnOf<std::shared_lock<std::shared_mutex>>(launch);
        runBlocks(launch);
    }

    double timeLaunch(const Launch& launch) override {
        const auto turn = turnOf<std::unique_lock<std::shared_mutex>>(launch);
        const auto start = std::chrono::steady_clock::now();
        runBlocks(launch);
        return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    }

    void launchProbed(const Launch& launch, const Recorder& recorder) override {
        const CpuKernel& kernel = kernels_.at(launch.kernel);
        if (recorder.logs()) {
            // On one core, so that the logs need no atomics.
            for (u32 i = 0; i < recorder.blockCount; ++i)
                kernel.runProbed(launch.arguments.get(), launch.shape, recorder.block(i), recorder, order_);
            return;
        }
        const auto turn = turnOf<std::shared_lock<std::shared_mutex>>(launch);
        std::mutex mutex;
        parallelFor(recorder.blockCount, grainOf(launch), [&](Range blocks) {
            Tally sum;
            for (u32 block = blocks.begin; block < blocks.end; ++block)
                sum.add(kernel.count(launch.arguments.get(), launch.shape, recorder.block(block), recorder));
            const std::scoped_lock lock(mutex);
            recorder.totals->add(sum);
        });
    }

    void finish() override {}

private:
    void runBlocks(const Launch& launch) const {
        const CpuKernel& kernel = kernels_.at(launch.kernel);
        // Only the kernels with the probe can change their order. This recorder listens to nothing.
        if (order_ == ThreadOrder::Backwards && kernel.runProbed) {
            for (u32 block = launch.shape.blocks; block-- > 0;)
                kernel.runProbed(launch.arguments.get(), launch.shape, block, Recorder(), order_);
            return;
        }
        parallelFor(launch.shape.blocks, grainOf(launch),
                    [&](Range blocks) { kernel.run(launch.arguments.get(), launch.shape, blocks); });
    }

    /// A block with a large tile, or of a few threads with long ranges, is work enough for a core.
    static u32 grainOf(const Launch& launch) {
        if (launch.isBrief)
            return launch.shape.blocks;
        return launch.shape.sharedBytes > 4096 || launch.shape.threads < 32 ? 1 : 4096 / launch.shape.threads;
    }

    BackendInfo info_{BackendKind::Cpu, withNumbers("{} core{s}", {coreCount()})};
    ThreadOrder order_;
    CpuKernels kernels_;
    std::atomic<u64> allocated_ = 0;
};

} // namespace

std::shared_ptr<Backend> openCpuBackend() {
    return std::make_shared<CpuBackend>(ThreadOrder::Forwards);
}

std::shared_ptr<Backend> openBackwardsCpuBackend() {
    return std::make_shared<CpuBackend>(ThreadOrder::Backwards);
}

} // namespace sortscope
