#pragma once

#include <cuda_runtime_api.h>

#include <typeindex>
#include <unordered_map>

namespace sortscope {

/// The entry points of one kernel, for cudaLaunchKernel.
struct CudaKernel {
    /// Takes (kernel, bool backwards).
    const void* plain = nullptr;
    /// Takes (kernel, Recorder).
    const void* probed = nullptr;
};

using CudaKernels = std::unordered_map<std::type_index, CudaKernel>;

/// Two files: the kernels that are timed get all of the compiler's effort, and the others little.
void addPlainCudaKernels(CudaKernels& kernels);
void addProbedCudaKernels(CudaKernels& kernels);

/// Throws DeviceError for any status but success. `doing` completes "the GPU failed while ...".
void checkCuda(cudaError_t status, const char* doing);

} // namespace sortscope
