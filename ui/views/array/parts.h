#pragma once

#include "ui/views/array/lanes.h"
#include "ui/views/array/merge_trace.h"
#include "ui/views/array/step_flow.h"

#include <algorithm>
#include <span>

// The layers of the Array view, the lowest first.

namespace sortscope {

/// The events of the pass up to the end of a moment.
inline std::span<const Event> eventsSoFar(const Moment& moment) {
    return moment.played.first(moment.events.end);
}

/// What threads are doing at a cursor inside a step. Empty at a coarser one.
inline std::span<const Event> eventsInHand(const Moment& moment) {
    return eventsSoFar(moment).last(moment.cursor.event || moment.cursor.tick ? moment.events.size() : 0);
}

struct ArrayPicture {
    Sheet& sheet;
    const Frame& frame;
    const Stage& stage;
    const Lanes& lanes;

    /// Whether a buffer's lane is the one that shows the array's chunks.
    bool isSourceOrTarget(u32 buffer) const { return buffer == frame.source || buffer == frame.target; }
    /// How far what the first stage brings has faded in. Inside a pass it is there from the start.
    double pairsOpacity() const { return stage.insidePass() ? 1 : sheet.beats.pairs; }
    /// The cells of a buffer that eventsInHand() touch, ascending.
    std::vector<u32> cellsInHand(u32 buffer) const {
        std::vector<u32> cells;
        for (const Event& event : eventsInHand(stage.moment))
            if (event.buffer == buffer)
                cells.push_back(event.index);
        std::ranges::sort(cells);
        return cells;
    }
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

/// The tables of a built-in sort. The legend names those that have no room.
void drawTables(const ArrayPicture& picture);
void drawMergeGrid(const ArrayPicture& picture, const MergeTrace& trace);

/// The tables of a pass that has PassInfo::digitOf.
void drawDigitTable(const ArrayPicture& picture);
/// Where each bucket starts, and where the last ends. From a total that is not written yet on, they are `none`.
std::vector<u32> bucketStarts(const Row& totals);
/// For each column of a summary, the colour of its bucket, or grey for keys that are not grouped by the digit.
std::vector<QRgb> digitTints(const Sheet& sheet, const Frame& frame, bool areGrouped);

/// What a launch does with a table of a program that has no keys.
struct TableUse {
    /// From the first cell that it touches to the last.
    Range cells;
    /// Those that the moment loads, ascending.
    std::vector<u32> loaded;
};
/// One for each buffer.
std::vector<TableUse> findTableUses(const Frame& frame, const Moment& moment);
/// The tables of a user's program.
void drawTableBand(const ArrayPicture& picture, std::span<const TableUse> uses = {});
void drawStepFlow(const ArrayPicture& picture, const StepFlow& flow);

} // namespace sortscope
