#pragma once

#include "core/base/ints.h"
#include "core/model/backend.h"

#include <functional>

namespace sortscope {

enum class BackendChoice : u8 { Auto, Cuda, Cpu };

/// Auto falls back to the CPU, and says so. Throws DeviceError for Cuda without a usable GPU.
std::shared_ptr<Backend> openBackend(BackendChoice choice);

/// Calls `work`. With Auto it calls it again, on the CPU, if the GPU fails or has too little memory. So `work` must not
/// let a DeviceError out once it has printed anything.
void onBackend(BackendChoice choice, const std::function<void(const std::shared_ptr<Backend>&)>& work);

} // namespace sortscope
