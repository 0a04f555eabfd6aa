#pragma once

#include "core/model/clock.h"
#include "ui/views/common/sheet.h"

namespace sortscope {

/// Some launches of a run, laid out: time runs to the right, and the threads run down in lanes.
struct TimePlot {
    /// `shown` must all have been counted. The width of `space` stands for `ticks`.
    TimePlot(const Outline& outline, std::span<const PassMetrics> metrics, Range shown, const QRectF& space, u64 ticks);

    Range passes;
    QRectF rect;
    u64 ticks;
    /// Those of the run's widest launch.
    u64 threads;
    u64 threadsPerLane = 1;
    u32 lanes = 1;

    /// A pass that is not shown starts, and ends, at the nearest end.
    u64 startOf(u32 pass) const { return starts_[lesser(greater(pass, passes.begin), passes.end) - passes.begin]; }
    u64 endOf(u32 pass) const { return startOf(pass + 1); }
    double xOf(u64 tick) const {
        return rect.left() + rect.width() * static_cast<double>(tick) / static_cast<double>(ticks);
    }
    double pitch() const { return rect.height() / lanes; }
    double yOf(u64 thread) const {
        return rect.top() + pitch() * static_cast<double>(thread) / static_cast<double>(threadsPerLane);
    }

private:
    std::vector<u64> starts_;
};

/// What each state of a thread is drawn in.
struct LaneColors {
    explicit LaneColors(const Theme& theme);

    QColor busy;
    QColor masked;
    QColor waiting;
    QColor absent;
};

/// The lanes with their bars. A lane of many threads is filled to the share of them that is in each state.
void drawLanes(Scene& scene, const TimePlot& plot, const Outline& outline, std::span<const PassMetrics> metrics,
               const ViewState& state);

} // namespace sortscope
