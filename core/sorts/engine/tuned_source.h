#pragma once

#include "core/model/kernel_source.h"

namespace sortscope {

/// The algorithm's kernels as they were compiled. Each of its "files" is one definition, and then all that it calls.
std::shared_ptr<const KernelSource> tunedSource(const std::string& algorithm);

} // namespace sortscope
