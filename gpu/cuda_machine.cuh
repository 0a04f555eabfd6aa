#pragma once

#include "core/engine/kernel_table.h"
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

    bool active = false;

    static DEVICE void forEachThread(u32 /*threads*/, const auto& work) { work(threadIdx.x); }
    static DEVICE void barrier() { __syncthreads(); }
    static DEVICE bool isLeader() { return threadIdx.x == 0; }
    DEVICE bool& activeFlag(u32 /*thread*/) { return active; }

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

/// The threads that one SM of the card being compiled for can hold. ptxas refuses a bound that asks for more.
#if __CUDA_ARCH__ == 750
inline constexpr u32 residentThreads = 1024;
#elif __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000 || __CUDA_ARCH__ == 1030
inline constexpr u32 residentThreads = 2048;
#else
inline constexpr u32 residentThreads = 1536;
#endif

template <class Kernel>
constexpr u32 minResidentBlocksOf() {
    if constexpr (requires { Kernel::minResidentBlocks; })
        return lesser(Kernel::minResidentBlocks, residentThreads / maxThreadsOf<Kernel>());
    else
        return 0;
}

template <class Kernel>
__global__ void __launch_bounds__(maxThreadsOf<Kernel>(), minResidentBlocksOf<Kernel>())
    runOnGpu(const Kernel kernel, const bool backwards) {
    Block<CudaMachine, NoProbe> block{backwards ? gridDim.x - 1 - blockIdx.x : blockIdx.x, blockDim.x, {}, {}};
    kernel(block);
}

template <class Kernel>
__global__ void __launch_bounds__(maxThreadsOf<Kernel>())
    runProbedOnGpu(const Kernel kernel, const __grid_constant__ Recorder recorder) {
    Block<CudaMachine, Probe> block{recorder.block(blockIdx.x), blockDim.x, {}, {&recorder}};
    kernel(block);
    if (recorder.logs())
        return;
    u64* mine = block.probe.tally.fields;
    mine[Tally::ActiveThreads] = block.machine.active;
    auto* totals = reinterpret_cast<unsigned long long*>(
        recorder.totals[(blockIdx.x * blockDim.x + threadIdx.x) % Tally::copies].fields);
    UNROLL
    for (u32 field = 0; field < Tally::Steps; ++field)
        if (mine[field] > 0)
            atomicAdd(totals + field, mine[field]);
    if (threadIdx.x == 0)
        atomicMax(totals + Tally::Steps, mine[Tally::Steps]);
}

template <class Code>
void addCudaKernels(CudaKernels& kernels) {
    forEachKernel<Code>([&]<class Kernel, bool Probed>() {
        CudaKernel& entry = kernels[typeid(Kernel)];
        entry.plain = reinterpret_cast<const void*>(&runOnGpu<Kernel>);
        if constexpr (Probed)
            entry.probed = reinterpret_cast<const void*>(&runProbedOnGpu<Kernel>);
    });
}

} // namespace sortscope
