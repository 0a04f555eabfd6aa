// Schedule: the launches of a run on the modelled clock, with a lane for each thread.

#include "ui/views/common/gather.h"
#include "ui/views/common/memo.h"
#include "ui/views/common/summary.h"
#include "ui/views/schedule/marks.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace sortscope {
namespace {

/// Inside a pass, the view shows that launch alone if a tick of the whole run would be narrower than this.
constexpr double narrowestSteppedTick = 5;

/// A run, as far as it is counted and may be shown.
struct ScheduledRun {
    const Outline& outline;
    std::span<const PassMetrics> metrics;
    /// The passes that the cursor's change plays.
    Range lit;
    Range passes;
    ClockReading reading;

    ScheduledRun(const Sheet& sheet, const Outline& outline, std::span<const PassMetrics> metrics, Range lit)
        : outline(outline), metrics(metrics), lit(lit), passes{1, 1} {
        const u32 end = !sheet.state.hideFuture               ? outline.lastPass() + 1
                        : sheet.state.phase > pairsShownPhase ? lit.end
                                                              : lit.begin;
        while (passes.end < end && metrics[passes.end].schedule)
            ++passes.end;
        reading = readClock(outline, metrics, passes).value_or(ClockReading());
    }

    bool isWhole() const { return passes.end > outline.lastPass(); }
};

/// All of one run's picture that stands still.
struct StillSchedule {
    TimePlot plot;
    Scene scene;
    LaneUnit unit;
    bool hasBarriers = false;
};

QString readingText(const ClockReading& reading) {
    return QStringLiteral("work %1, span %2, utilisation %3")
        .arg(grouped(reading.work), grouped(reading.span), qs(percentText(reading.utilisation())));
}

QString totalText(const ScheduledRun& run) {
    if (run.passes.empty())
        return {};
    return (run.isWhole() ? "Whole run: " : "Up to pass " + grouped(run.passes.end - 1) + ": ") +
           readingText(run.reading);
}

/// Why some launches are missing, if any are.
QString gapText(const Sheet& sheet, const ScheduledRun& run) {
    const u32 missing = run.outline.lastPass() + 1 - run.passes.end;
    if (missing == 0 || run.metrics[run.passes.end].schedule || (sheet.state.hideFuture && !run.passes.empty()))
        return {};
    if (!run.outline.program || run.outline.passes[run.passes.end].shape != PassShape::Unknown)
        return QStringLiteral("Counting pass %1 of %2…").arg(grouped(run.passes.end), grouped(run.outline.lastPass()));
    return QStringLiteral("Pass %1 was not logged, so the clock has no numbers from there on.")
        .arg(grouped(run.passes.end));
}

class ScheduleContent : public ViewContent {
public:
    void draw(Sheet& sheet) const override {
        const ViewData& data = sheet.data;
        ScheduledRun own(sheet, sheet.outline, data.metrics, {greater(sheet.pass(), 1), sheet.pass() + 1});
        std::optional<ScheduledRun> other;
        if (data.other)
            other.emplace(sheet, *data.other->outline, data.other->metrics, data.other->passes);
        const bool drawsBoth = other && data.other->isDrawn;
        if (own.passes.empty() && !(drawsBoth && !other->passes.empty())) {
            const QString gap = gapText(sheet, own);
            sheet.notice(sheet.outline.lastPass() == 0 ? "Nothing is launched, so no thread runs."
                         : gap.isEmpty()               ? "Each launch appears here when it has run."
                                                       : gap);
            return;
        }

        QRectF space = sheet.area;
        const bool roomy = space.height() >= (drawsBoth ? 340 : 240);
        const u64 widest = std::max(own.reading.threads, drawsBoth ? other->reading.threads : 0);
        const double gutter = std::max(40.0, textWidth(grouped(widest), Face::Regular, 11) + 4) + 6;
        // Where the lanes need every pixel, the headings say what the axis is.
        const bool isCramped = space.height() < (drawsBoth ? 220 : 110);
        const QString note = isCramped ? " (modelled ticks)" : "";
        const QRectF axisTitle = takeBottom(space, roomy ? 18 : isCramped ? 0 : 13).adjusted(gutter, 0, 0, 0);
        const QRectF axis = takeBottom(space, 18, 2).adjusted(gutter, 0, 0, 0);
        if (space.height() < (drawsBoth ? 90 : 44) || axis.width() < 100) {
            sheet.notice("There is no room for the schedule.");
            return;
        }
        const QString total = totalText(own);
        const QString gap = gapText(sheet, own);
        u64 ticks = std::max({own.reading.span, other ? other->reading.span : 0, u64{1}});
        if (sheet.state.cursor.step && !other && own.passes.contains(sheet.pass()) &&
            static_cast<double>(ticks) * narrowestSteppedTick > axis.width()) {
            own.passes = own.lit;
            ticks = std::max<u64>(data.metrics[sheet.pass()].counts.value_or(Counts()).span, 1);
        }

        const LaneColors colors(sheet.theme);
        sheet.explain(Swatch::Fill, colors.busy, "busy");
        sheet.explain(Swatch::Fill, colors.masked, "masked: its warp diverges");
        sheet.explain(Swatch::Fill, colors.waiting, "waiting");
        sheet.explain(Swatch::Fill, colors.absent, "no thread");
        const QString pass = passText(sheet, own);
        const Layout layout{gutter, roomy, ticks};
        const double height = drawsBoth ? (space.height() - 8) / 2 : space.height();
        double bottom = drawRun(sheet, own, 0, takeTop(space, height, 8), layout,
                                {drawsBoth        ? qs(own.outline.title) + note
                                 : pass.isEmpty() ? pass
                                                  : pass + note,
                                 pass.isEmpty() && !drawsBoth ? total + note : total, gap});
        if (drawsBoth)
            bottom = drawRun(sheet, *other, 1, space, layout,
                             {qs(other->outline.title), totalText(*other), gapText(sheet, *other)});
        // A few lanes do not fill the height, and the axis stays with them.
        const double lift = std::min(0.0, bottom + 2 - axis.top());
        drawTimeAxis(sheet.scene, axis.translated(0, lift), ticks, sheet.theme);
        addLabel(sheet.scene, axisTitle.translated(0, lift),
                 axis.width() < 420 ? "modelled ticks"
                                    : "time in ticks: modelled, not measured. Each memory access takes one tick",
                 {13, sheet.theme.muted, Align::Centre});
    }

private:
    struct Layout {
        double gutter;
        bool roomy;
        u64 ticks;
    };
    struct Words {
        QString heading;
        QString total;
        QString gap;
    };
    using StillKey = std::tuple<QRectF, u64, Range, Range, ThemeKind, u32>;

    static QString passText(const Sheet& sheet, const ScheduledRun& run) {
        const auto reading = readClock(run.outline, run.metrics, run.lit);
        return run.passes.contains(sheet.pass()) && reading
                   ? "Pass " + grouped(sheet.pass()) + ": " + readingText(*reading)
                   : QString();
    }

    static void drawHeading(Sheet& sheet, QRectF band, const Words& words, int size) {
        // Numbers are left out, never cut. The second of them gives way first.
        const auto widthAt = [&](int type) {
            return textWidth(words.heading, Face::Bold, type) + textWidth(words.total, Face::Bold, type) + 24;
        };
        int common = std::min(size, typeToFit({}, Face::Bold, size, band.size()));
        while (common > 11 && widthAt(common) > band.width())
            --common;
        if (widthAt(common) <= band.width() || words.heading.isEmpty())
            addWholeLabel(sheet.scene, band, words.total, {common, sheet.theme.ink, Align::Right, Face::Bold});
        addWholeLabel(sheet.scene, band, words.heading, {common, sheet.theme.ink, Align::Left, Face::Bold});
    }

    static StillSchedule makeStill(const Sheet& sheet, const ScheduledRun& run, QRectF space, const Layout& layout,
                                   bool seeks) {
        QRectF launches = takeTop(space, layout.roomy ? 20 : 15, 3);
        const QRectF corner = takeLeft(launches, layout.gutter - 6, 6);
        const QRectF gutter = takeLeft(space, layout.gutter - 6, 6);
        const TimePlot plot(run.outline, run.metrics, run.passes, space, layout.ticks);
        const u32 named = lesser(greater(run.lit.end - 1, 1), run.outline.lastPass());
        StillSchedule still{plot,
                            {.scale = sheet.scene.scale, .background = sheet.scene.background},
                            {plot, run.outline.passes[named].launch}};
        drawLanes(still.scene, plot, run.outline, run.metrics, sheet.state);
        drawLaunches(still.scene, plot, launches, run.outline, run.lit, sheet.theme, seeks);
        still.hasBarriers = drawBarriers(still.scene, plot, run.outline, run.metrics, sheet.theme);
        drawLaneNumbers(still.scene, plot, still.unit, gutter, corner, sheet.theme);
        return still;
    }

    /// Returns where its lanes end.
    double drawRun(Sheet& sheet, const ScheduledRun& run, std::size_t place, QRectF space, const Layout& layout,
                   const Words& words) const {
        drawHeading(sheet, takeTop(space, layout.roomy ? 22 : 15, layout.roomy ? 4 : 1), words, 17);
        if (!words.gap.isEmpty() && space.height() >= 50)
            addLabel(sheet.scene, takeTop(space, 16, 2), words.gap, {13, sheet.theme.action});
        const auto still =
            stills_[place].get({space, layout.ticks, run.passes, run.lit, sheet.state.theme, sheet.state.warpSize},
                               [&] { return makeStill(sheet, run, space, layout, place == 0); });
        const TimePlot& plot = still->plot;
        Scene& scene = sheet.scene;
        scene.shapes.insert(scene.shapes.end(), still->scene.shapes.begin(), still->scene.shapes.end());
        scene.regions.insert(scene.regions.end(), still->scene.regions.begin(), still->scene.regions.end());

        // What is still to come is pale.
        const bool isInside = place == 0 && sheet.state.cursor.step;
        const double end = std::min(plot.xOf(plot.startOf(run.passes.end)), plot.rect.right());
        const double now =
            std::min(end, std::lerp(plot.xOf(plot.startOf(run.lit.begin)), plot.xOf(plot.startOf(run.lit.end)),
                                    isInside ? 1 : sheet.state.phase));
        if (now < end) {
            scene.add(Box{QRectF(QPointF(now, plot.rect.top()), QPointF(end, plot.rect.bottom())),
                          faded(sheet.theme.background, 0.55)});
            addLine(scene, {now, plot.rect.top()}, {now, plot.rect.bottom()}, {sheet.theme.ink, 2});
        }
        if (isInside && sheet.data.frame) {
            const auto boxes = cursors_.get({sheet.state.cursor, plot.rect, plot.ticks, plot.passes},
                                            [&] { return cursorBoxes(plot, *sheet.data.frame, sheet.state.cursor); });
            for (const QRectF& box : *boxes) {
                scene.add(Box{box, faded(sheet.theme.background, 0.35)});
                scene.add(Box{box, {}, 0, {sheet.theme.selection, 3}});
            }
            sheet.explain(Swatch::Outline, sheet.theme.selection, "now");
        }

        if (still->hasBarriers)
            sheet.explain(Swatch::Bar, sheet.theme.ink, "barrier");
        if (plot.threadsPerLane > 1)
            sheet.remark((place > 0 ? "below, a lane is " : "a lane is ") +
                         counted(still->unit.perLane, still->unit.noun) +
                         (place > 0 ? "" : ", filled as far as it is busy"));
        else if (sheet.state.warpSize < 32)
            sheet.remark(QStringLiteral("teaching warps of %1").arg(sheet.state.warpSize));
        return plot.rect.bottom();
    }

    std::array<Memo<StillKey, StillSchedule>, 2> stills_;
    Memo<std::tuple<Cursor, QRectF, u64, Range>, std::vector<QRectF>> cursors_;
};

} // namespace

GatheredContent gatherSchedule(const Gathering& gathering) {
    const ViewRequest& request = gathering.data.request;
    // The frame tells where a step or a tick lies.
    gathering.takeFrame(viewportFor(request.range, gathering.size().width()), Logging::InView);
    if (!request.countsLater || gathering.outline().program)
        gathering.run.measure(none, gathering.progress);
    return std::make_shared<ScheduleContent>();
}

} // namespace sortscope
