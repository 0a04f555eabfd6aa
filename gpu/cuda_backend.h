#pragma once

#include "core/model/backend.h"

namespace sortscope {

/// Starts CUDA, which can take a second. Throws DeviceError, saying why, where there is no usable GPU.
std::shared_ptr<Backend> openCudaBackend();

} // namespace sortscope
