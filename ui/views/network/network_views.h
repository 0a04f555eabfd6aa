#pragma once

#include "ui/views/common/sheet.h"

namespace sortscope {

GatheredContent gatherWires(const Gathering& gathering);
GatheredContent gatherPaths(const Gathering& gathering);

} // namespace sortscope
