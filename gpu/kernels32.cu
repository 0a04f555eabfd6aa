#include "gpu/cuda_machine.cuh"

namespace sortscope {

void addCudaKernels32(CudaKernels& kernels) {
    addCudaKernels<u32>(kernels);
}

} // namespace sortscope
