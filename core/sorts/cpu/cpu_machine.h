#pragma once

#include "core/sorts/algorithms/kernel_table.h"
#include "core/sorts/cpu/block_storage.h"
#include "core/sorts/cpu/cpu_kernels.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

// Inlining a whole kernel lets the compiler keep its arguments in registers.
#if defined(__GNUC__) && defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__)
#define FLATTEN __attribute__((flatten))
#else
#define FLATTEN
#endif

namespace sortscope {

/// Runs a block on one core: each step is a loop over the threads.
class CpuMachine {
public:
    static constexpr bool isGpu = false;

    template <class T>
    struct Registers {
        T* values;
        T& operator[](const auto& thread) const { return values[thread.id]; }
    };

    CpuMachine(BlockStorage& storage, u32 sharedBytes, ThreadOrder order = ThreadOrder::Forwards)
        : storage_(storage), sharedBytes_(sharedBytes), order_(order) {}

    template <Turns HowToTakeTurns>
    void forEachThread(u32 threads, const auto& work) const {
        const u32 together = HowToTakeTurns == Turns::WarpByWarp ? lesser(threads, lanesPerWarp) : 1;
        for (u32 turn = 0; turn < threads; ++turn)
            work(order_ == ThreadOrder::Forwards ? turn : threads - (turn / together + 1) * together + turn % together);
    }

    static void barrier() {}
    static bool isLeader() { return true; }
    u32& accessesOf(u32 thread) const { return storage_.accesses[thread]; }
    bool handIn(u32 threads, u32 broadcasts, u32* cells) const { return storage_.handIn(threads, broadcasts, cells); }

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

    template <class T>
    static Extremes<T> extremes(u32 threads, Registers<Extremes<T>>& values) {
        auto all = Extremes<T>::ofNothing();
        for (u32 thread = 0; thread < threads; ++thread)
            all.include(values.values[thread]);
        return all;
    }

private:
    BlockStorage& storage_;
    u32 sharedBytes_;
    ThreadOrder order_;
    u32 registerBytes_ = 0;
};

} // namespace sortscope
