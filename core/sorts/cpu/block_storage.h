#pragma once

#include "core/sorts/kernels/memory.h"

#include <cstddef>

namespace sortscope {

/// A block's shared memory and registers, and what the probe counts for its threads. Each CPU thread has one.
struct BlockStorage {
    static constexpr u32 maxThreads = 1024;
    alignas(64) std::byte shared[maxSharedBytes];
    alignas(64) std::byte registers[maxThreads * 256];
    /// Since the last barrier.
    u32 accesses[maxThreads];
    /// Not 0 once the thread has handed in an access.
    u32 activity[maxThreads];

    static BlockStorage& ofThisThread();

    void clearCounts(u32 threads);
    /// Moves the accesses to `cells`, if that is not null. Returns whether there were any.
    bool handIn(u32 threads, u32 broadcasts, u32* cells);
    u32 activeThreads(u32 threads) const;
};

} // namespace sortscope
