#pragma once

#include "core/base/ints.h"
#include "core/model/backend.h"

namespace sortscope {

/// In which order the CPU takes the blocks of a launch, and the threads of a step.
enum class ThreadOrder : u8 { Forwards, Backwards };

std::shared_ptr<Backend> openCpuBackend();

/// Slow, and only for showing that no result depends on the order: it takes the last block and thread first.
std::shared_ptr<Backend> openBackwardsCpuBackend();

} // namespace sortscope
