#pragma once

#include "ui/views/common/sheet.h"

#include <algorithm>

namespace sortscope {

/// No count or index reaches 2^31, so such a cell holds a difference that has wrapped round below zero.
inline u32 magnitudeOf(u32 cell) {
    return cell == none ? 0 : lesser(cell, 0 - cell);
}

/// The colour of a table's cell that also holds its number.
inline QColor heatBehindNumber(const Theme& colors, u32 cell, u32 greatest) {
    return cell == none ? colors.background
                        : mix(colors.panel, colors.focus, 0.35 * magnitudeOf(cell) / greater(greatest, 1));
}

/// A table's cells as a picture reads them, whichever way they are stored.
struct TableCells {
    const u32* first = nullptr;
    u32 across = 0;
    u32 down = 0;
    /// From one cell to the next on its right, and below it.
    u32 acrossStep = 1;
    u32 downStep = 0;

    u32 at(u32 x, u32 y) const { return first[std::size_t{x} * acrossStep + std::size_t{y} * downStep]; }
};

/// Each pixel shows the greatest of the cells that it covers.
void drawHeatMap(Sheet& sheet, const QRectF& rect, const TableCells& cells, u32 greatest);

} // namespace sortscope
