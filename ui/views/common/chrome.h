#pragma once

#include "core/model/caption.h"
#include "ui/views/common/sheet.h"

// What surrounds every view. Its height depends on the size of the picture alone, so that all passes share a layout.

namespace sortscope {

/// Takes the title and the caption off the top of the sheet's area.
void drawCaption(Sheet& sheet, const Caption& caption);

inline constexpr double legendHeight = 15;

void drawLegend(Sheet& sheet, QRectF band);

/// A small triangle that shows which way a run is sorted.
void drawSlope(Scene& scene, const QRectF& rect, bool rising, QColor color);

} // namespace sortscope
