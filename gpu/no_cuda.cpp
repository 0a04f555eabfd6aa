#include "core/base/error.h"
#include "gpu/cuda_backend.h"

namespace sortscope {

std::shared_ptr<Backend> openCudaBackend() {
    throw DeviceError("this build of sortscope was made without the CUDA Toolkit");
}

} // namespace sortscope
