#pragma once

#include "ui/views/common/sheet.h"

namespace sortscope {

enum class SummaryStyle : u8 {
    /// Solid up to each column's least key, then pale up to its greatest, and stronger where its keys lie.
    Bars,
    /// Only where keys lie.
    Dots,
};

/// The viewport for a plot of this width: elements while each has a few units, then a summary.
Viewport viewportFor(Range range, double width, double scale = 1, u32 levels = 128);

/// Draws the summary that lies `blend` of the way from one to another of the same size. `tints` gives each column a
/// colour in place of those of its keys.
void drawSummary(Sheet& sheet, const QRectF& rect, const Summary& from, const Summary& to, double blend,
                 SummaryStyle style, double strength = 1, std::span<const QRgb> tints = {});

void explainSummary(Sheet& sheet, const Row& row, SummaryStyle style);

} // namespace sortscope
