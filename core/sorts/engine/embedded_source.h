#pragma once

#include "core/model/kernel_source.h"
#include "core/sorts/plan/algorithm_info.h"

namespace sortscope {

/// The algorithm's file, and the kernels that it shares, as they were compiled.
std::shared_ptr<const KernelSource> embeddedSource(const AlgorithmInfo& algorithm);

} // namespace sortscope
