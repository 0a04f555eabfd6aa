#pragma once

#include "core/sorts/algorithms/kernel_table.h"
#include "gpu/cuda_kernels.h"

namespace sortscope {

/// Runs a block on the GPU: every thread runs the kernel, and a step ends in __syncthreads().
struct CudaMachine {
    static constexpr bool isGpu = true;

    template <class T>
    struct Registers {
        T value;
        /// Leaves the value unset, as a local variable would be.
        DEVICE Registers() {}
        DEVICE T& operator[](const auto& /*thread*/) { return value; }
    };

    /// For the probe: since the last barrier, and whether there have been any at all.
    u32 accesses = 0;
    bool isActive = false;

    template <Turns HowToTakeTurns>
    static DEVICE void forEachThread([[maybe_unused]] u32 threads, const auto& work) {
        if constexpr (HowToTakeTurns == Turns::OneByOne) {
            for (u32 turn = 0; turn < threads; ++turn) {
                if (turn == threadIdx.x)
                    work(turn);
                __syncthreads();
            }
        } else {
            work(threadIdx.x);
        }
    }
    static DEVICE void barrier() { __syncthreads(); }
    static DEVICE bool isLeader() { return threadIdx.x == 0; }
    DEVICE u32& accessesOf(u32 /*thread*/) { return accesses; }

    DEVICE bool handIn(u32 /*threads*/, u32 broadcasts, u32* cells) {
        const u32 ticks = accesses + (threadIdx.x > 0 ? broadcasts : 0);
        isActive |= accesses > 0;
        accesses = 0;
        if (cells && ticks > 0)
            cells[threadIdx.x] = ticks;
        return ticks > 0;
    }

    static DEVICE std::byte* sharedMemory(u32 /*usedBytes*/) {
        extern __shared__ __align__(16) std::byte dynamicShared[];
        return dynamicShared;
    }

    template <class T>
    static DEVICE Registers<T> registers(u32 /*threads*/) {
        return {};
    }

    /// Shuffles within each warp, then the warps' totals through shared memory. CUB's block scan would need the
    /// block's size at compile time, and here the user sets it.
    static DEVICE u32 exclusiveSum(u32 threads, Registers<u32>& numbers) {
        __shared__ u32 warpTotals[lanesPerWarp];
        const u32 lane = threadIdx.x % lanesPerWarp;
        const u32 warp = threadIdx.x / lanesPerWarp;
        const u32 mask = warpMask(threads);
        const auto inclusiveSum = [&](u32 sum) {
            UNROLL
            for (u32 distance = 1; distance < lanesPerWarp; distance *= 2) {
                const u32 below = __shfl_up_sync(mask, sum, distance);
                sum += lane >= distance ? below : 0;
            }
            return sum;
        };
        const u32 inclusive = inclusiveSum(numbers.value);
        numbers.value = inclusive - numbers.value;
        if (threads <= lanesPerWarp)
            return __shfl_sync(mask, inclusive, threads - 1);

        if (lane == lanesPerWarp - 1)
            warpTotals[warp] = inclusive;
        __syncthreads();
        const u32 total = lane < threads / lanesPerWarp ? warpTotals[lane] : 0;
        const u32 upToWarp = inclusiveSum(total);
        numbers.value += __shfl_sync(mask, upToWarp - total, warp);
        __syncthreads();
        return __shfl_sync(mask, upToWarp, lanesPerWarp - 1);
    }

    template <class T>
    static DEVICE Extremes<T> extremes(u32 threads, Registers<Extremes<T>>& values) {
        __shared__ Extremes<T> ofWarps[lanesPerWarp];
        const u32 lane = threadIdx.x % lanesPerWarp;
        const auto inWarp = [&](Extremes<T> own) {
            return Extremes<T>{leastInWarp(threads, own.least), ~leastInWarp(threads, ~own.greatest)};
        };
        const Extremes<T> ofWarp = inWarp(values.value);
        if (threads <= lanesPerWarp)
            return ofWarp;
        if (lane == 0)
            ofWarps[threadIdx.x / lanesPerWarp] = ofWarp;
        __syncthreads();
        return inWarp(ofWarps[lane < threads / lanesPerWarp ? lane : 0]);
    }

private:
    static DEVICE u32 leastInWarp(u32 threads, u32 value) {
#if __CUDA_ARCH__ >= 800
        return __reduce_min_sync(warpMask(threads), value);
#else
        const u32 lanes = lesser(threads, lanesPerWarp);
        for (u32 distance = 1; distance < lanes; distance *= 2)
            value = lesser(value, __shfl_sync(warpMask(threads), value, (threadIdx.x + distance) % lanes));
        return value;
#endif
    }

    static DEVICE u64 leastInWarp(u32 threads, u64 value) {
        const u32 high = leastInWarp(threads, static_cast<u32>(value >> 32));
        return u64{high} << 32 | leastInWarp(threads, value >> 32 == high ? static_cast<u32>(value) : ~0U);
    }
};

/// A kernel may state `maxThreads` and `minResidentBlocks`, which bound its registers.
template <class Kernel>
constexpr u32 maxThreadsOf() {
    if constexpr (requires { Kernel::maxThreads; })
        return Kernel::maxThreads;
    else
        return 256;
}

} // namespace sortscope
