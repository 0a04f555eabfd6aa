#pragma once

#include "ui/views/array/lanes.h"

// The layers of the Array view, the lowest first.

namespace sortscope {

struct ArrayPicture {
    Sheet& sheet;
    const Frame& frame;
    const Stage& stage;
    const Lanes& lanes;

    /// Whether a buffer's lane is the one that shows the array's chunks.
    bool isSourceOrTarget(u32 buffer) const { return buffer == frame.source || buffer == frame.target; }
    /// How far what the first stage brings has faded in. Inside a pass it is there from the start.
    double pairsOpacity() const { return stage.insidePass() ? 1 : sheet.beats.pairs; }
};

/// How strong a copy is that a later one has replaced.
inline constexpr double staleStrength = 0.28;

/// The lanes' names, the panels behind them, and the chunks.
void drawBackdrop(const ArrayPicture& picture);
/// The chunks' dividers again, over a summary.
void drawSummaryDividers(const ArrayPicture& picture);
/// Comparator arcs, and arrows along which elements move.
void drawLinks(const ArrayPicture& picture);
void drawElements(const ArrayPicture& picture);
/// Pivots, buckets, the cells of a finding, and at event grain what the thread does.
void drawMarkers(const ArrayPicture& picture);

/// The tables and the merge grid.
void drawAside(const ArrayPicture& picture);
void drawMergeGrid(Sheet& sheet, QRectF space, const MergeGrid& grid);
/// The tables of a user's program.
void drawTableBand(const ArrayPicture& picture);

} // namespace sortscope
