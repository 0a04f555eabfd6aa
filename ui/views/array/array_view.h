#pragma once

#include "ui/views/common/sheet.h"

namespace sortscope {

/// Bars, cells and dots.
GatheredContent gatherArray(const Gathering& gathering);

} // namespace sortscope
