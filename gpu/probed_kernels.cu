#define SORTSCOPE_PROBED_KERNELS
#include "gpu/cuda_machine.cuh"

namespace sortscope {

/// Every thread of the block calls it, and each warp adds once.
OUT_OF_LINE void addToTotals(Tally own, Tally& totals) {
    const u32 lane = threadIdx.x % lanesPerWarp;
    const u32 lanes = lesser(blockDim.x - (threadIdx.x - lane), lanesPerWarp);
#pragma unroll
    for (u32 field = 0; field < Tally::FieldCount; ++field) {
        unsigned long long value = own.fields[field];
        for (u32 distance = 1; distance < lanes; distance *= 2) {
            const unsigned long long other = __shfl_down_sync(warpMask(lanes), value, distance);
            if (lane + distance < lanes)
                value = field < Tally::Steps ? value + other : max(value, other);
        }
        auto* total = reinterpret_cast<unsigned long long*>(&totals.fields[field]);
        if (lane == 0 && value > 0)
            field < Tally::Steps ? atomicAdd(total, value) : atomicMax(total, value);
    }
}

template <class Kernel>
__global__ void __launch_bounds__(maxThreadsOf<Kernel>())
    runProbedOnGpu(const Kernel kernel, const __grid_constant__ Recorder recorder) {
    Block<CudaMachine, Probe> block{recorder.block(blockIdx.x), blockDim.x, {}, {&recorder}};
    kernel(block);
    if (recorder.logs())
        return;
    block.handInAccesses();
    block.probe.tally.fields[Tally::ActiveThreads] = block.machine.isActive;
    addToTotals(block.probe.tally, recorder.totals[blockIdx.x % Tally::copies]);
}

void addProbedCudaKernels(CudaKernels& kernels) {
    forEachSortKernel([&]<class Kernel>() {
        kernels[typeid(Kernel)].probed = reinterpret_cast<const void*>(&runProbedOnGpu<Kernel>);
    });
}

} // namespace sortscope
