#pragma once

#include "core/sorts/algorithms/kernel_table.h"
#include "core/sorts/cpu/cpu_kernels.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace sortscope {

/// A block's shared memory and registers. Each CPU thread has one.
struct BlockStorage {
    static constexpr u32 maxThreads = 1024;
    alignas(64) std::byte shared[maxSharedBytes];
    alignas(64) std::byte registers[maxThreads * 256];
    ThreadTally tallies[maxThreads];

    static BlockStorage& ofThisThread() {
        thread_local const auto storage = std::make_unique_for_overwrite<BlockStorage>();
        return *storage;
    }
};

/// Runs a block on one core: each step is a loop over the threads.
class CpuMachine {
public:
    template <class T>
    struct Registers {
        T* values;
        T& operator[](const auto& thread) const { return values[thread.id]; }
    };

    CpuMachine(BlockStorage& storage, u32 sharedBytes, ThreadOrder order = ThreadOrder::Forwards)
        : storage_(storage), sharedBytes_(sharedBytes), order_(order) {}

    template <bool WarpsStayTogether>
    void forEachThread(u32 threads, const auto& work) const {
        const u32 together = WarpsStayTogether ? lesser(threads, lanesPerWarp) : 1;
        for (u32 turn = 0; turn < threads; ++turn)
            work(order_ == ThreadOrder::Forwards ? turn : threads - (turn / together + 1) * together + turn % together);
    }

    static void barrier() {}
    static bool isLeader() { return true; }
    ThreadTally& tallyOf(u32 thread) const { return storage_.tallies[thread]; }

    std::byte* sharedMemory(u32 usedBytes) const {
        // A GPU would fail here, so this must not pass unnoticed on a machine without one.
        if (usedBytes > sharedBytes_)
            throw std::logic_error("a kernel uses more shared memory than it was launched with");
        return storage_.shared;
    }

    template <class T>
    Registers<T> registers(u32 threads) {
        T* values = reinterpret_cast<T*>(storage_.registers + registerBytes_);
        registerBytes_ += divideUp(threads * sizeof(T), 64) * 64;
        if (registerBytes_ > sizeof storage_.registers)
            throw std::logic_error("a kernel uses too many registers");
        return {values};
    }

    static u32 exclusiveSum(u32 threads, Registers<u32>& numbers) {
        u32 sum = 0;
        for (u32 thread = 0; thread < threads; ++thread)
            sum += std::exchange(numbers.values[thread], sum);
        return sum;
    }

private:
    BlockStorage& storage_;
    u32 sharedBytes_;
    ThreadOrder order_;
    u32 registerBytes_ = 0;
};

} // namespace sortscope
