#pragma once

#include "ui/views/common/sheet.h"

#include <functional>

// A key that lies far from all of its neighbours gets a ring. Its own mark may be one pixel wide, and at either end
// of a plot it would pass for the border.

namespace sortscope {

/// Where a plot draws a level. Without one, rings lie along the middle.
using HeightOfLevel = std::function<double(float level)>;

void markStrays(Sheet& sheet, const QRectF& rect, const Summary& summary, double strength,
                const HeightOfLevel& heightOf);
/// For a row of elements, unless they are wide enough to stand out by themselves.
void markStrays(Sheet& sheet, const QRectF& rect, const Row& row, double strength, const HeightOfLevel& heightOf = {});

} // namespace sortscope
