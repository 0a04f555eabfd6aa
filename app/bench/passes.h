#pragma once

#include "core/bench/timing.h"
#include "core/model/spec.h"

#include <vector>

namespace sortscope {

/// Times the run's first pass, and the first and the last of its last group: for a bitonic sort, the shortest stride on
/// random keys, then the longest and the shortest. On a GPU each comes with its whole array copied back, beside that
/// copy alone. On the CPU each comes with its column summary, beside a memcpy of the pairs.
std::vector<BenchRow> timePasses(const RunSpec& spec, const std::shared_ptr<Backend>& backend);

} // namespace sortscope
