#pragma once

#include "ui/views/schedule/time_plot.h"

// What is drawn around and over the lanes of a schedule.

namespace sortscope {

/// A heading for each launch in `band`, a gap between launches, and lines between blocks. `lit` are the cursor's.
void drawLaunches(Scene& scene, const TimePlot& plot, const QRectF& band, const Outline& outline, Range lit,
                  const Theme& colors, bool seeks);

/// Returns whether any had room.
bool drawBarriers(Scene& scene, const TimePlot& plot, const Outline& outline, std::span<const PassMetrics> metrics,
                  const Theme& colors);

/// What the lanes stand for in one launch.
struct LaneUnit {
    LaneUnit(const TimePlot& plot, LaunchShape launch);

    /// "thread", "warp" or "block".
    QString noun;
    u64 perLane = 1;
};

/// Numbers the lanes in `gutter`, with their noun in `corner`.
void drawLaneNumbers(Scene& scene, const TimePlot& plot, const LaneUnit& unit, const QRectF& gutter,
                     const QRectF& corner, const Theme& colors);

void drawTimeAxis(Scene& scene, const QRectF& band, u64 ticks, const Theme& colors);

/// Where the cursor's step, tick or event lies, in each of the frame's blocks.
std::vector<QRectF> cursorBoxes(const TimePlot& plot, const Frame& frame, Cursor cursor);

} // namespace sortscope
