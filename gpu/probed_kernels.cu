#define SORTSCOPE_PROBED_KERNELS
#include "gpu/cuda_machine.cuh"

namespace sortscope {

template <class Kernel>
__global__ void __launch_bounds__(maxThreadsOf<Kernel>())
    runProbedOnGpu(const Kernel kernel, const __grid_constant__ Recorder recorder) {
    Block<CudaMachine, Probe> block{recorder.block(blockIdx.x), blockDim.x, {}, {&recorder}};
    kernel(block);
    if (recorder.logs())
        return;
    block.handInAccesses();
    u64* mine = block.probe.tally.fields;
    mine[Tally::ActiveThreads] = block.machine.own.isActive;
    auto* totals = reinterpret_cast<unsigned long long*>(
        recorder.totals[(blockIdx.x * blockDim.x + threadIdx.x) % Tally::copies].fields);
    UNROLL
    for (u32 field = 0; field < Tally::Steps; ++field)
        if (mine[field] > 0)
            atomicAdd(totals + field, mine[field]);
    if (threadIdx.x == 0)
        atomicMax(totals + Tally::Steps, mine[Tally::Steps]);
    if (mine[Tally::StepsNeeded] > 0)
        atomicMax(totals + Tally::StepsNeeded, mine[Tally::StepsNeeded]);
}

void addProbedCudaKernels(CudaKernels& kernels) {
    forEachSortKernel([&]<class Kernel>() {
        kernels[typeid(Kernel)].probed = reinterpret_cast<const void*>(&runProbedOnGpu<Kernel>);
    });
}

} // namespace sortscope
