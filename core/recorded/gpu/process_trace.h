#pragma once

#include "core/recorded/capture.h"
#include "core/recorded/gpu/device_memory.h"
#include "core/recorded/gpu/kernel_name.h"

#include <span>

namespace sortscope {

struct TracedCopy {
    /// An upload may also come from device memory that no launch has used.
    Transfer::Kind kind = Transfer::Kind::Upload;
    /// What it wrote, or for a download what it read.
    Extent extent;
    Address from = 0;
};

struct TracedPointer {
    /// Among the bytes of the kernel's parameters.
    u32 position = 0;
    Address address = 0;
};

struct TracedChange {
    /// The launch's nearest pointer at or before it, or else the start of the allocation.
    Address start = 0;
    /// From the first to the last byte that it changed from there on.
    Extent bytes;
};

struct TracedLaunch {
    /// A gap stands for launches that were not followed.
    enum class Kind : u8 { Kernel, Graph, Gap };

    Kind kind = Kind::Kernel;
    /// Its number in the process. For a gap, `number` is how many it stands for.
    watched::LaunchRecord record{};
    /// Never null. Launches of one kernel share it.
    std::shared_ptr<const KernelName> name;
    std::vector<TracedPointer> pointers;
    /// All of its parameters' words that could be a number of keys, ascending.
    std::vector<u64> numbers;
    /// Those parameters that are just a small whole number, by their place from 1.
    std::vector<std::pair<u32, std::int64_t>> arguments;
    /// Those since the launch before, and the pages that have changed since then.
    std::vector<TracedCopy> copies;
    std::vector<Extent> hostPages;
    /// Ascending.
    std::vector<TracedChange> changes;
    std::optional<double> kernelMs;
    bool isFinished = true;

    bool isOwn() const { return !name->isFromLibrary; }
    bool pointsInto(Extent extent) const;
    bool changesAny(Extent extent) const;
};

/// All that the recorder saw of one process. It refers to the bytes of the log.
struct ProcessTrace {
    watched::Header header{};
    std::vector<u64> allocationBytes;
    /// Pass k is launches[k - 1].
    std::vector<TracedLaunch> launches;
    std::vector<TracedCopy> lastCopies;
    DeviceMemory memory;

    const TracedLaunch& launch(u32 pass) const { return launches[pass - 1]; }
    u32 lastPass() const { return static_cast<u32>(launches.size()); }
    std::span<const TracedCopy> copiesAfter(u32 pass) const {
        return pass < lastPass() ? launches[pass].copies : lastCopies;
    }
    Extent allocationOf(Address address) const;
};

/// A log that breaks off is read up to there. Throws InputError for one that the recorder cannot have written.
ProcessTrace readLaunchLog(std::string_view log);

} // namespace sortscope
