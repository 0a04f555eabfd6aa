#pragma once

#include "core/bench/baseline.h"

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

/// Two files, so that they compile side by side.
void addCudaKernels32(CudaKernels& kernels);
void addCudaKernels64(CudaKernels& kernels);

std::unique_ptr<BaselineSort> cudaBaselineSort(Baseline baseline, std::span<const u64> codes, u32 codeBytes);

/// Throws DeviceError for any status but success. `doing` completes "the GPU failed while ...".
void checkCuda(cudaError_t status, const char* doing);

} // namespace sortscope
