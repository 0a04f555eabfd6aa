#include "core/base/error.h"
#include "gpu/baselines.h"
#include "gpu/cuda_backend.h"

namespace sortscope {

std::shared_ptr<Backend> openCudaBackend() {
    throw DeviceError("this build of sortscope has no CUDA, because " SORTSCOPE_NO_CUDA_REASON);
}

std::unique_ptr<BaselineSort> cudaBaselineSort(Baseline /*baseline*/, std::span<const u64> /*codes*/,
                                               u32 /*codeBytes*/) {
    return nullptr;
}

} // namespace sortscope
