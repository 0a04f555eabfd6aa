#pragma once

#include "core/sorts/algorithms/kernel_table.h"
#include "gpu/cuda_kernels.h"

namespace sortscope {

/// Runs a block on the GPU: every thread runs the kernel, and a step ends in __syncthreads().
struct CudaMachine {
    template <class T>
    struct Registers {
        T value;
        /// Leaves the value unset, as a local variable would be.
        DEVICE Registers() {}
        DEVICE T& operator[](const auto& /*thread*/) { return value; }
    };

    ThreadTally own;

    template <bool WarpsStayTogether>
    static DEVICE void forEachThread(u32 /*threads*/, const auto& work) {
        work(threadIdx.x);
    }
    static DEVICE void barrier() { __syncthreads(); }
    static DEVICE bool isLeader() { return threadIdx.x == 0; }
    DEVICE ThreadTally& tallyOf(u32 /*thread*/) { return own; }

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
