#pragma once

#include "ui/views/common/sheet.h"

// The views that are one file each.

namespace sortscope {

GatheredContent gatherPasses(const Gathering& gathering);
GatheredContent gatherTasks(const Gathering& gathering);
GatheredContent gatherMetrics(const Gathering& gathering);
GatheredContent gatherSource(const Gathering& gathering);

} // namespace sortscope
