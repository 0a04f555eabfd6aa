#pragma once

#include "ui/views/common/sheet.h"

// What the two forms of the Network view share: a wire for each index, and chips that carry the keys along them.

namespace sortscope {

inline constexpr u32 mostWires = 256;

/// The start of the zoom, as far as the picture has room for.
Range wiresThatFit(const Gathering& gathering);

class Wires {
public:
    /// Takes the wires' numbers off the left of the sheet's area, and two lines of headings off the top.
    Wires(Sheet& sheet, Range range);

    Range range;
    QRectF plot;
    QRectF groupBand;
    QRectF passBand;
    double pitch = 0;
    /// Chips are plain dots, with a type size of 0, where labels do not fit.
    int typeSize = 0;
    double chipWidth = 0;

    /// A wire outside the range lies on the edge of the plot.
    double y(u32 wire) const;
    void drawChip(QPointF centre, u32 origin, double strength = 1) const;
    /// The left and right end of each pass, from some first one on.
    using Spans = std::span<const std::pair<double, double>>;
    /// Names each pass, and above that each group.
    void drawHeadings(u32 firstPass, Spans spans) const;
    void explain() const;

private:
    void drawPassNames(u32 firstPass, Spans spans) const;

    Sheet& sheet_;
};

} // namespace sortscope
