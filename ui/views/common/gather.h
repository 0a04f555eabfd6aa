#pragma once

#include "ui/views/common/sheet.h"

// One function for each kind of view.

namespace sortscope {

/// Bars, cells and dots.
GatheredContent gatherArray(const Gathering& gathering);
GatheredContent gatherPasses(const Gathering& gathering);
GatheredContent gatherWires(const Gathering& gathering);
GatheredContent gatherPaths(const Gathering& gathering);
GatheredContent gatherThreads(const Gathering& gathering);
GatheredContent gatherTasks(const Gathering& gathering);
GatheredContent gatherMetrics(const Gathering& gathering);
GatheredContent gatherSource(const Gathering& gathering);
GatheredContent gatherSchedule(const Gathering& gathering);

} // namespace sortscope
