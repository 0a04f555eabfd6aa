#pragma once

#include "core/course/check/check.h"

namespace sortscope {

/// The dump as a recorded run, with a pass for each of its rows. Its reference is the built-in run if the rows are that
/// run's passes, and else the rows as they should be, up to the first wrong one. `agreed` is that row: see
/// Diagnosis::agreedRow().
RunOpener runOfDump(const Dump& dump, const Observation& seen, const CheckResult& result, const Way& way,
                    const Arrangement& agreed);

} // namespace sortscope
