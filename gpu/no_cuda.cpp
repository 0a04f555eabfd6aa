#include "core/base/error.h"
#include "gpu/cuda_backend.h"

namespace sortscope {

std::shared_ptr<Backend> openCudaBackend() {
    throw DeviceError("this build of sortscope has no CUDA, because " SORTSCOPE_NO_CUDA_REASON);
}

} // namespace sortscope
