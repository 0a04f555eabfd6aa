#include "gpu/cuda_machine.cuh"

namespace sortscope {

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
#if __CUDA_ARCH__ >= 900
    // This launch may have started before the last one ended: see CudaBackend::launch.
    cudaGridDependencySynchronize();
#endif
    Block<CudaMachine, NoProbe> block{backwards ? gridDim.x - 1 - blockIdx.x : blockIdx.x, blockDim.x, {}, {}};
    kernel(block);
}

void addPlainCudaKernels(CudaKernels& kernels) {
    forEachKernel(
        [&]<class Kernel>() { kernels[typeid(Kernel)].plain = reinterpret_cast<const void*>(&runOnGpu<Kernel>); });
}

} // namespace sortscope
