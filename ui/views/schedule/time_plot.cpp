#include "ui/views/schedule/time_plot.h"

#include "core/model/request_cost.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace sortscope {
namespace {

constexpr double thinnestLane = 1.5;
constexpr double thickestThread = 44;
constexpr double narrowestDetailedLaunch = 10;
/// More are painted into an image.
constexpr std::size_t mostBarShapes = 1200;

/// The ticks that the threads of a lane spend in a slice of time: busy, or masked too, or launched at all.
using LaneTicks = std::array<double, 3>;

/// How thick those three are drawn, each over the next.
using Thicknesses = std::array<float, 3>;

struct LaneBar {
    u32 lane;
    float left;
    float right;
    Thicknesses thickness;
};

/// Adds up the schedules in slices of at least one unit of the picture, and joins the slices that look alike.
class BarMaker {
public:
    BarMaker(const TimePlot& plot, double barHeight, u32 warpSize)
        : plot_(plot), barHeight_(barHeight), warpSize_(warpSize), slice_(plot.lanes), open_(plot.lanes) {}

    void addLaunch(const LaunchSchedule& schedule, LaunchShape launch, u64 span) {
        const auto rowsPerLane = static_cast<u32>(plot_.threadsPerLane / schedule.threadsPerRow);
        // The inside of many narrow launches would only shimmer.
        const bool isNarrow = plot_.threadsPerLane > 1 && plot_.xOf(span) - plot_.xOf(0) < narrowestDetailedLaunch;
        for (u32 column = 0; column < schedule.columns; ++column) {
            const u64 ticks = std::min(schedule.ticksPerColumn, span - column * schedule.ticksPerColumn);
            for (u32 row = 0; row < schedule.rows; ++row) {
                const LaunchSchedule::Cell& cell = schedule.at(row, column);
                const u64 threads =
                    std::min(schedule.threadsPerRow, launch.allThreads() - row * schedule.threadsPerRow);
                LaneTicks& sums = slice_[row / rowsPerLane];
                sums[0] += static_cast<double>(cell.busy);
                sums[1] += static_cast<double>(warpSize_ < hardwareWarp && plot_.threadsPerLane == 1
                                                   ? ticksOfTeachingWarp(schedule, launch, row, column)
                                                   : cell.busy + cell.masked);
                sums[2] += static_cast<double>(threads * ticks);
            }
            now_ += ticks;
            if (plot_.xOf(now_) - plot_.xOf(sliceStart_) >= 1 && (!isNarrow || column + 1 == schedule.columns))
                endSlice();
        }
    }

    std::vector<LaneBar> finish() && {
        if (now_ > sliceStart_)
            endSlice();
        bars_.insert(bars_.end(), open_.begin(), open_.end());
        std::erase_if(bars_, [](const LaneBar& bar) { return bar.thickness[2] == 0; });
        return std::move(bars_);
    }

private:
    u64 ticksOfTeachingWarp(const LaunchSchedule& schedule, LaunchShape launch, u32 thread, u32 column) const {
        const u32 blockStart = thread - thread % launch.threads;
        const u32 first = thread - (thread - blockStart) % warpSize_;
        u64 busiest = 0;
        for (u32 lane = first; lane < lesser(first + warpSize_, blockStart + launch.threads); ++lane)
            busiest = std::max(busiest, schedule.at(lane, column).busy);
        return busiest;
    }

    void endSlice() {
        const double whole = static_cast<double>(plot_.threadsPerLane) * static_cast<double>(now_ - sliceStart_);
        // One busy thread among millions must not vanish.
        const double least = std::min(4.0, barHeight_ * 0.4);
        const auto left = static_cast<float>(plot_.xOf(sliceStart_));
        const auto right = static_cast<float>(std::min(plot_.xOf(now_), plot_.rect.right()));
        for (u32 lane = 0; lane < plot_.lanes; ++lane) {
            Thicknesses thickness{};
            for (std::size_t state = 0; state < thickness.size(); ++state)
                if (const double share = slice_[lane][state] / whole; share > 0)
                    thickness[state] = static_cast<float>(std::max(least, barHeight_ * std::round(share * 128) / 128));
            slice_[lane] = {};
            LaneBar& bar = open_[lane];
            if (bar.thickness != thickness)
                bars_.push_back(std::exchange(bar, {lane, left, right, thickness}));
            bar.right = right;
        }
        sliceStart_ = now_;
    }

    const TimePlot& plot_;
    double barHeight_;
    u32 warpSize_;
    u64 now_ = 0;
    u64 sliceStart_ = 0;
    std::vector<LaneTicks> slice_;
    std::vector<LaneBar> open_;
    std::vector<LaneBar> bars_;
};

/// A picture of a part of a scene, in its own pixels.
class LaneImage {
public:
    LaneImage(const QRectF& rect, const Scene& scene)
        : rect_(rect),
          image_((rect.size() * std::min(scene.scale, 4.0)).toSize().expandedTo({1, 1}), QImage::Format_RGB32) {
        image_.fill(scene.background);
    }

    void fill(const QRectF& box, QRgb color) {
        const auto pixels = [](double from, double to, int size) {
            const int first = std::min(qRound(from * size), size - 1);
            return std::pair(first, std::clamp(qRound(to * size), first + 1, size));
        };
        const auto [left, right] = pixels((box.left() - rect_.left()) / rect_.width(),
                                          (box.right() - rect_.left()) / rect_.width(), image_.width());
        const auto [top, bottom] = pixels((box.top() - rect_.top()) / rect_.height(),
                                          (box.bottom() - rect_.top()) / rect_.height(), image_.height());
        for (int y = top; y < bottom; ++y)
            std::fill_n(bits_ + y * width_ + left, right - left, color);
    }

    Raster raster() const { return {rect_, image_}; }

private:
    QRectF rect_;
    QImage image_;
    QRgb* bits_ = reinterpret_cast<QRgb*>(image_.bits());
    qsizetype width_ = image_.width();
};

} // namespace

TimePlot::TimePlot(const Outline& outline, std::span<const PassMetrics> metrics, Range shown, const QRectF& space,
                   u64 ticks)
    : passes(shown), rect(space), ticks(std::max<u64>(ticks, 1)), threads(std::max<u64>(outline.widestLaunch(), 1)),
      threadsPerLane(u64{1} << ScheduleScale(outline).rowShift), starts_{0} {
    for (const PassMetrics& pass : metrics.subspan(shown.begin, shown.size()))
        starts_.push_back(starts_.back() + pass.counts.value_or(Counts()).span);
    const auto countLanes = [&] { return static_cast<u32>((threads - 1) / threadsPerLane) + 1; };
    while (countLanes() > 1 && countLanes() * thinnestLane > rect.height())
        threadsPerLane *= 2;
    lanes = countLanes();
    if (threadsPerLane == 1)
        rect.setHeight(std::min(rect.height(), lanes * thickestThread));
}

LaneColors::LaneColors(const Theme& theme)
    : busy(theme.focus), masked(theme.wash(theme.action, theme.kind == ThemeKind::Dark ? 0.55 : 0.42)),
      waiting(theme.rule), absent(theme.panel) {
    // In grey, barriers and the cursor are black, and must show on every state.
    if (theme.kind == ThemeKind::Print) {
        busy = theme.wash(theme.ink, 0.6);
        masked = theme.wash(theme.ink, 0.3);
        waiting = theme.wash(theme.ink, 0.14);
    }
}

void drawLanes(Scene& scene, const TimePlot& plot, const Outline& outline, std::span<const PassMetrics> metrics,
               const ViewState& state) {
    const double pitch = plot.pitch();
    const double barHeight =
        pitch - (pitch < (plot.threadsPerLane > 1 ? 8 : 5) ? 0 : std::clamp(pitch * 0.14, 1.0, 4.0));
    BarMaker maker(plot, barHeight, greater(state.warpSize, 1));
    for (u32 pass = plot.passes.begin; pass < plot.passes.end; ++pass)
        maker.addLaunch(*metrics[pass].schedule, outline.passes[pass].launch, plot.endOf(pass) - plot.startOf(pass));
    const std::vector<LaneBar> bars = std::move(maker).finish();

    const LaneColors colors(theme(state.theme));
    const std::array<QRgb, 3> fills = {colors.busy.rgb(), colors.masked.rgb(), colors.waiting.rgb()};
    std::optional<LaneImage> image;
    if (bars.size() > mostBarShapes)
        image.emplace(plot.rect, scene);
    const auto fill = [&](const QRectF& box, QRgb color) {
        if (image)
            image->fill(box, color);
        else
            scene.add(Box{box, color});
    };
    const auto topOf = [&](u32 lane) { return plot.rect.top() + lane * pitch + (pitch - barHeight) / 2; };
    const double length = std::min(plot.xOf(plot.endOf(plot.passes.end)), plot.rect.right()) - plot.rect.left();
    for (u32 lane = 0; lane < plot.lanes && length > 0; ++lane)
        fill({plot.rect.left(), topOf(lane), length, barHeight}, colors.absent.rgb());
    for (const LaneBar& bar : bars)
        for (std::size_t layer = fills.size(); layer-- > 0;)
            if (const float from = layer > 0 ? bar.thickness[layer - 1] : 0; bar.thickness[layer] > from)
                fill({bar.left, topOf(bar.lane) + from, bar.right - bar.left, bar.thickness[layer] - from},
                     fills[layer]);
    if (image)
        scene.add(image->raster());
}

} // namespace sortscope
