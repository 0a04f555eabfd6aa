#pragma once

#include "core/bench/baseline.h"

namespace sortscope {

/// A BaselineMaker for the sorts that run on the GPU.
std::unique_ptr<BaselineSort> cudaBaselineSort(Baseline baseline, std::span<const u64> codes, u32 codeBytes);

} // namespace sortscope
