#pragma once

#include "core/bench/timing.h"
#include "core/run/spec.h"

#include <vector>

namespace sortscope {

/// Times the first and the last launch of the run's last group of passes, which for a bitonic sort are the longest and
/// the shortest stride. On a GPU each comes with its whole array copied back, beside that copy alone. On the CPU each
/// comes with its column summary, beside a memcpy of the pairs.
std::vector<BenchRow> timePasses(const RunSpec& spec, const std::shared_ptr<Backend>& backend);

} // namespace sortscope
