#include "gpu/cuda_machine.cuh"

namespace sortscope {

void addCudaKernels64(CudaKernels& kernels) {
    addCudaKernels<u64>(kernels);
}

} // namespace sortscope
