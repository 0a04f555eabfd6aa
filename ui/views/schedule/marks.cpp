#include "ui/views/schedule/marks.h"

#include "core/model/request_cost.h"

#include <algorithm>
#include <map>

namespace sortscope {
namespace {

constexpr double narrowestLaunch = 5;
constexpr double closestBarriers = 5;
constexpr double thinnestMarkedBlock = 6;
constexpr std::size_t mostCursorBoxes = 64;

QRectF stretchOf(const TimePlot& plot, Range passes, const QRectF& band) {
    const auto xAt = [&](u32 pass) { return std::min(plot.xOf(plot.startOf(pass)), plot.rect.right()); };
    return {QPointF(xAt(passes.begin), band.top()), QPointF(xAt(passes.end), band.bottom())};
}

/// The fullest of its names that fits.
void drawLaunchName(Scene& scene, const QRectF& box, u32 pass, const PassInfo& info, QColor ink) {
    const int size = typeToFit({}, Face::Bold, 13, box.size());
    const QString number = grouped(pass);
    for (const QString& name :
         {QString(number + ": " + qs(info.label())), QString(number + ": " + qs(info.detail)), number}) {
        if (size > 0 && textWidth(name, Face::Bold, size) + size * labelGap <= box.width()) {
            addWholeLabel(scene, box, name, {size, ink, Align::Centre, Face::Bold});
            return;
        }
    }
}

void drawBlockBorders(Scene& scene, const TimePlot& plot, LaunchShape launch, const QRectF& stretch, QColor color) {
    if (plot.yOf(launch.threads) - plot.yOf(0) < 2 * thinnestMarkedBlock || launch.threads < plot.threadsPerLane ||
        launch.threads == 1)
        return;
    for (u32 block = 1; block < launch.blocks; ++block) {
        const double y = plot.yOf(u64{block} * launch.threads);
        addLine(scene, {stretch.left(), y}, {stretch.right(), y}, {color, 1});
    }
}

QString shortNumber(u64 number) {
    return number >= 500'000 && number % 100'000 == 0 ? QString::number(static_cast<double>(number) / 1e6) + " M"
                                                      : grouped(number);
}

} // namespace

void drawLaunches(Scene& scene, const TimePlot& plot, const QRectF& band, const Outline& outline, Range lit,
                  const Theme& colors, bool seeks) {
    // Launches that are too narrow to stand apart share a heading.
    for (u32 first = plot.passes.begin, end = first + 1; first < plot.passes.end; first = end++) {
        const auto isNarrow = [&](Range passes) { return stretchOf(plot, passes, band).width() < narrowestLaunch; };
        while (end < plot.passes.end && isNarrow({first, end}) && isNarrow({end, end + 1}))
            ++end;
        const QRectF box = stretchOf(plot, {first, end}, band);
        const bool standsApart = end == first + 1 && box.width() >= narrowestLaunch;
        const QColor fill = standsApart && lit.contains(first) ? colors.ink : colors.rule;
        scene.add(Box{standsApart ? box.adjusted(1, 0, -1, 0) : box, fill});
        if (seeks)
            scene.regions.push_back({QRectF(box.topLeft(), QPointF(box.right(), plot.rect.bottom())), {.pass = first}});
        if (!standsApart)
            continue;
        drawLaunchName(scene, box, first, outline.passes[first], Theme::inkOn(fill));
        if (box.width() >= 4 * narrowestLaunch)
            drawBlockBorders(scene, plot, outline.passes[first].launch, box, colors.muted);
        // The gap must not swallow a short launch on either side.
        const double shorter = std::min(box.width(), stretchOf(plot, {first - 1, first}, band).width());
        if (shorter >= narrowestLaunch)
            addLine(scene, {box.left(), plot.rect.top()}, {box.left(), plot.rect.bottom()},
                    {colors.background, shorter >= 4 * narrowestLaunch ? 3.0 : 1.0});
    }
    if (const QRectF box = stretchOf(plot, lit, band); lit.overlaps(plot.passes) && box.width() < narrowestLaunch)
        scene.add(Box{centredWithin(box.center(), {3, band.height()}, band), colors.ink});
}

bool drawBarriers(Scene& scene, const TimePlot& plot, const Outline& outline, std::span<const PassMetrics> metrics,
                  const Theme& colors) {
    const std::size_t shapesBefore = scene.shapes.size();
    for (u32 pass = plot.passes.begin; pass < plot.passes.end; ++pass) {
        const std::vector<LaunchSchedule::Barrier>& barriers = metrics[pass].schedule->barriers;
        const double width = plot.xOf(plot.endOf(pass)) - plot.xOf(plot.startOf(pass));
        if (barriers.empty() || width < 2 * closestBarriers)
            continue;
        // Where blocks are too thin for marks of their own, those of the block that is last to pass one stand on top.
        const LaunchShape launch = outline.passes[pass].launch;
        const bool marksAll = launch.blocks <= LaunchSchedule::mostBlocksWithBarriers &&
                              plot.yOf(launch.threads) - plot.yOf(0) >= thinnestMarkedBlock && barriers.size() <= 400;
        const u32 last = std::ranges::max(barriers, {}, &LaunchSchedule::Barrier::tick).block;
        if (static_cast<double>(std::ranges::count(barriers, last, &LaunchSchedule::Barrier::block)) * closestBarriers >
            width)
            continue;
        for (const auto [block, tick] : barriers) {
            const double x = plot.xOf(plot.startOf(pass) + tick);
            const u64 first = u64{block} * launch.threads;
            if (marksAll)
                addLine(scene, {x, plot.yOf(first)}, {x, plot.yOf(first + launch.threads)}, {colors.ink, 1.5});
            else if (block == last)
                addLine(scene, {x, plot.rect.top() - 3}, {x, plot.rect.top() + 5}, {colors.ink, 1.5});
        }
    }
    return scene.shapes.size() > shapesBefore;
}

LaneUnit::LaneUnit(const TimePlot& plot, LaunchShape launch) : noun("thread"), perLane(plot.threadsPerLane) {
    if (perLane < hardwareWarp || launch.threads == 0)
        return;
    if (launch.threads > hardwareWarp && launch.blocks > 1 && perLane % launch.threads == 0) {
        noun = "block";
        perLane /= launch.threads;
    } else if (launch.blocks == 1 || launch.threads % hardwareWarp == 0) {
        noun = "warp";
        perLane /= hardwareWarp;
    }
}

void drawLaneNumbers(Scene& scene, const TimePlot& plot, const LaneUnit& unit, const QRectF& gutter,
                     const QRectF& corner, const Theme& colors) {
    constexpr double labelHeight = 14;
    addWholeLabel(scene, corner, unit.noun, {12, colors.muted, Align::Right});
    u32 stride = 1;
    while (stride * plot.pitch() < labelHeight)
        stride *= 2;
    for (u32 lane = 0; lane < plot.lanes; lane += stride) {
        const double height = std::max(plot.pitch(), labelHeight);
        const QRectF space(gutter.left(), plot.rect.top() + lane * plot.pitch(), gutter.width(), height);
        if (space.bottom() <= plot.rect.bottom() + 0.01)
            addWholeLabel(scene, space, grouped(lane * unit.perLane), {11, colors.muted, Align::Right});
    }
}

void drawTimeAxis(Scene& scene, const QRectF& band, u64 ticks, const Theme& colors) {
    constexpr int size = 12;
    const double perTick = band.width() / static_cast<double>(ticks);
    const double room = textWidth(grouped(ticks), Face::Regular, size) + 36;
    u64 stride = 1;
    for (int round = 0; static_cast<double>(stride) * perTick < room; ++round)
        stride = round % 3 == 1 ? stride / 2 * 5 : stride * 2;
    addLine(scene, band.topLeft(), band.topRight(), {colors.faint, 1});
    for (u64 tick = 0; tick <= ticks; tick += stride) {
        const double x = std::min(band.left() + static_cast<double>(tick) * perTick, band.right());
        const QString text = shortNumber(tick);
        addLine(scene, {x, band.top()}, {x, band.top() + 3}, {colors.faint, 1});
        addWholeLabel(
            scene,
            centredWithin({x, band.bottom()}, {textWidth(text, Face::Regular, size) + 1, size * lineSpacing}, band),
            text, {size, colors.muted, Align::Centre});
    }
}

std::vector<QRectF> cursorBoxes(const TimePlot& plot, const Frame& frame, Cursor cursor) {
    cursor = settle(frame, cursor);
    if (!cursor.step || !plot.passes.contains(frame.pass))
        return {};
    // For each block, the ticks of the step: it starts where the block's earlier steps end.
    std::map<u32, std::pair<u64, u64>> steps;
    for (u32 step = 0; step <= *cursor.step; ++step) {
        for (auto& [block, ticks] : steps)
            ticks.first = ticks.second;
        const Range events = frame.steps[step].events;
        for (const Event& event : std::span(frame.events).subspan(events.begin, events.size())) {
            auto& [start, end] = steps[event.block];
            end = std::max(end, start + event.tick + 1);
        }
    }
    const Event* event = cursor.event ? &frame.events[eventsAt(frame, cursor).front()] : nullptr;
    const std::optional<u32> tick = event ? std::optional(event->tick) : cursor.tick;
    const u64 launchStart = plot.startOf(frame.pass);
    const u64 span = plot.endOf(frame.pass) - launchStart;
    const u32 threads = frame.info().launch.threads;
    std::vector<QRectF> boxes;
    for (auto [block, ticks] : steps) {
        // A window hides events, so the step may be longer than they show.
        ticks.second = frame.eventWindow ? span : std::min(ticks.second, span);
        if (tick)
            ticks = {ticks.first + *tick, std::min(ticks.first + *tick + 1, ticks.second)};
        if (ticks.first >= ticks.second || (event && event->block != block) || boxes.size() == mostCursorBoxes)
            continue;
        const u64 first = u64{block} * threads + (event ? event->thread : 0);
        const QRectF box(QPointF(plot.xOf(launchStart + ticks.first), plot.yOf(first)),
                         QPointF(plot.xOf(launchStart + ticks.second), plot.yOf(first + (event ? 1 : threads))));
        boxes.push_back(centredWithin(box.center(), box.size().expandedTo({6, 6}), plot.rect));
    }
    return boxes;
}

} // namespace sortscope
