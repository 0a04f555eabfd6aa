#pragma once

#include "core/course/check/way.h"

// The usual ways to write each family of sorts.

namespace sortscope {

using WaySink = std::function<void(Way)>;

/// One without a name is the run's own, played on the host.
void addOtherWays(Family family, const Outline& outline, const Observation& seen, const WaySink& add);

/// The length of the runs that must end up sorted.
u32 sortedLength(const Outline& outline);

} // namespace sortscope
