#pragma once

#include "core/base/ints.h"

#include <functional>

namespace sortscope {

/// Covers [0, count) with ranges of about `grain` or more, and runs `body` on them on all cores.
void parallelFor(u32 count, u32 grain, const std::function<void(Range)>& body);

u32 coreCount();

} // namespace sortscope
