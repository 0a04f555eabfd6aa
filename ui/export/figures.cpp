#include "ui/export/figures.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/sorts/algorithms/catalog.h"
#include "ui/scene/marks.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace sortscope {
namespace {

constexpr std::array<std::string_view, 9> lessonMetricNames = {
    "kernel-time", "copy-time", "comparisons", "moves", "active-threads", "disorder", "work", "span", "utilisation"};

Scene blankFigure(const FigureLook& look) {
    return {look.size / look.textScale, look.textScale, theme(look.theme).background};
}

/// Its times are in milliseconds.
MetricSeries seriesOf(const RunFigures& run, Metric metric) {
    const bool isRecorded = run.recorded && run.hasGpuTimes();
    MetricSeries series =
        metricSeries(*run.outline, isRecorded ? run.recordedMetrics() : run.metrics,
                     isRecorded ? run.recorded->backend : run.outline->backend)[static_cast<std::size_t>(metric)];
    for (std::optional<double>& value : series.values) {
        if (value && series.unit == "µs")
            *value /= 1000;
    }
    if (series.unit == "µs")
        series.unit = "ms";
    if (isRecorded && series.unit == "ms")
        series.title = QString("%1 time, recorded on %2")
                           .arg(metric == Metric::KernelTime ? "Kernel" : "Copy", qs(run.recorded->backend.device));
    return series;
}

QString valueText(double value, const MetricSeries& series) {
    return series.unit == "ms" ? timeText(value) : grouped(static_cast<u64>(std::round(value))) + series.unit;
}

void drawPassBars(Scene& scene, QRectF space, const MetricSeries& series, double ceiling, u32 marked,
                  const Theme& colors) {
    const auto passes = static_cast<u32>(series.values.size());
    const QRectF ruler = takeBottom(space, 15, 3);
    takeTop(space, 16);
    addLine(scene, space.bottomLeft(), space.bottomRight(), {colors.muted, 1});
    const auto tallest = std::ranges::max_element(series.values);
    if (passes < 2 || !*tallest)
        return void(addLabel(scene, space, "not measured", {14, colors.muted, Align::Centre}));
    // Pass 0 launches nothing. Where passes outnumber the pixels, a bar shows the greatest of those that it covers.
    const double pitch = space.width() / (passes - 1);
    const auto stride = static_cast<u32>(std::ceil(1.5 / pitch));
    const double inset = pitch >= 4 ? pitch * 0.12 : 0;
    const auto topOf = [&](double value) { return space.bottom() - space.height() * value / ceiling; };
    for (Range covered{1, 1}; covered.end < passes;) {
        covered = {covered.end, lesser(covered.end + stride, passes)};
        const auto first = series.values.begin();
        const double value = std::max_element(first + covered.begin, first + covered.end)->value_or(0);
        if (value > 0)
            scene.add(Box{QRectF(QPointF(space.left() + (covered.begin - 1) * pitch + inset,
                                         std::min(topOf(value), space.bottom() - 1)),
                                 QPointF(space.left() + (covered.end - 1) * pitch - inset, space.bottom())),
                          covered.contains(marked) ? colors.action : colors.key(0.5F)});
    }
    const QString peak = valueText(tallest->value_or(0), series);
    const QPointF above(space.left() + (std::max<double>(1, tallest - series.values.begin()) - 0.5) * pitch,
                        topOf(tallest->value_or(0)) - 9);
    addLabel(scene, centredWithin(above, {textWidth(peak, Face::Bold, 13) + 1, 16}, space.adjusted(0, -17, 0, 0)), peak,
             {13, colors.ink, Align::Centre, Face::Bold});
    addLabel(scene, ruler, "pass 1", {12, colors.muted});
    if (passes > 2)
        addLabel(scene, ruler, "pass " + grouped(passes - 1), {12, colors.muted, Align::Right});
}

/// The settings that tell a run from another of the same sort, or else its size.
QString ownMark(const RunFigures& run, const RunFigures& other) {
    QStringList own;
    if (run.title == other.title && run.outline->n == other.outline->n && run.outline->can.rerun &&
        other.outline->can.rerun) {
        own = settingsText(*run.outline).split(", ", Qt::SkipEmptyParts);
        for (const QString& shared : settingsText(*other.outline).split(", "))
            own.removeAll(shared);
    }
    return own.isEmpty() ? counted(run.outline->n, "key") : own.join(", ");
}

} // namespace

bool RunFigures::hasGpuTimes() const {
    return recorded && recorded->backend.kind == BackendKind::Cuda && recorded->passes.size() == metrics.size();
}

std::vector<PassMetrics> RunFigures::recordedMetrics() const {
    std::vector<PassMetrics> timed = metrics;
    for (std::size_t pass = 0; recorded && pass < std::min(timed.size(), recorded->passes.size()); ++pass) {
        timed[pass].kernelMs = recorded->passes[pass].kernelMs;
        timed[pass].copyMs = recorded->passes[pass].copyMs;
    }
    return timed;
}

QString settingsText(const Outline& outline) {
    QStringList parts;
    for (const SettingInfo& setting : algorithmOf(outline).settings) {
        if (const auto value = outline.settings.find(setting.name); value != outline.settings.end())
            parts << qs(
                setting.name + ' ' +
                (value->second == 0 && !setting.zeroName.empty() ? setting.zeroName : setting.text(value->second)));
    }
    return parts.join(", ");
}

std::string metricName(Metric metric) {
    return std::string(lessonMetricNames.at(static_cast<std::size_t>(metric)));
}

Metric parseMetric(std::string_view name) {
    const auto* const found = name.empty() ? lessonMetricNames.begin() : std::ranges::find(lessonMetricNames, name);
    if (found == lessonMetricNames.end())
        throw InputError(fmt::format("there is no metric {}; the metrics are {}", quoteToken(name),
                                     fmt::join(lessonMetricNames, ", ")));
    return static_cast<Metric>(found - lessonMetricNames.begin());
}

Scene totalsPicture(const QList<QStringList>& rows, const FigureLook& look) {
    const Theme& colors = theme(look.theme);
    Scene scene = blankFigure(look);
    scene.title = "Totals of both runs";
    QRectF space = QRectF({}, scene.size).adjusted(20, 8, -20, -8);
    const double pitch = std::min(40.0, space.height() / std::max<qsizetype>(rows.size(), 1));
    const int size = std::clamp(static_cast<int>(pitch / 1.3), smallestType, 20);
    space = centredWithin(space.center(), {std::min(space.width(), 66.0 * size), pitch * rows.size()}, space);
    const double width = space.width();
    for (qsizetype line = 0; line < rows.size(); ++line) {
        const QStringList& cells = rows[line];
        QRectF row = takeTop(space, pitch);
        if (line > 0 && cells.size() > 1)
            addLine(scene, row.topLeft(), row.topRight(), {line == 1 ? colors.muted : colors.rule, 1});
        for (qsizetype cell = cells.size() - 1; cell > 0; --cell) {
            const QRectF box = takeRight(row, width * (cell == 3 ? 0.13 : 0.25), 8);
            const Face face = line == 0 || cell == 3 ? Face::Bold : Face::Regular;
            const int fitting = std::max(typeToFit(cells[cell], face, size, box.size()), smallestType);
            addLabel(scene, box, cells[cell], {fitting, colors.ink, Align::Right, face});
        }
        addLabel(scene, row, cells.front(), {cells.size() > 1 ? size : size * 5 / 6, colors.muted});
        scene.caption += cells.join(", ") + ". ";
    }
    return scene;
}

Scene metricPicture(std::span<const RunFigures> runs, Metric metric, u32 pass, const FigureLook& look) {
    const Theme& colors = theme(look.theme);
    Scene scene = blankFigure(look);
    std::vector<MetricSeries> all;
    double ceiling = 1e-9;
    for (const RunFigures& run : runs)
        ceiling = std::max(ceiling, std::ranges::max(all.emplace_back(seriesOf(run, metric)).values).value_or(0));
    const u32 mostPasses = std::max({runs.front().outline->lastPass(), runs.back().outline->lastPass(), 1U});
    constexpr double narrowestChart = 120;
    QRectF rest = QRectF({}, scene.size).adjusted(20, 8, -20, -6);
    const double width = (rest.width() + 40) / runs.size() - 40;
    const int size = rest.height() >= 300 ? 20 : 15;
    for (std::size_t index = 0; index < runs.size() && rest.height() >= 90; ++index) {
        const MetricSeries& series = all[index];
        QRectF space = takeLeft(rest, width, 40);
        QRectF heading = takeTop(space, size * 1.3);
        const std::span launches = std::span(series.values).subspan(1);
        const bool addsUp =
            metric != Metric::ActiveThreads && metric != Metric::Disorder && metric != Metric::Utilisation;
        if (addsUp && std::ranges::count(launches, std::optional<double>()) == 0) {
            double sum = 0;
            for (const std::optional<double>& value : launches)
                sum += value.value_or(0);
            takeRight(heading,
                      addLabel(scene, heading, valueText(sum, series) + " in all",
                               {size, colors.action, Align::Right, Face::Bold}),
                      12);
        }
        const QString run = runs[index].title + ", " + ownMark(runs[index], runs[runs.size() - 1 - index]);
        addLabel(scene, heading, run, {size, colors.ink, Align::Left, Face::Bold});
        addLabel(scene, takeTop(space, size * 1.1, 4), series.title, {size * 4 / 5, colors.muted});
        // A pass is as wide in both, so that the eye may compare their areas.
        const double share = static_cast<double>(runs[index].outline->lastPass()) / mostPasses;
        space.setWidth(std::min(space.width(), std::max(space.width() * share, narrowestChart)));
        drawPassBars(scene, space, series, ceiling, index == 0 ? pass : none, colors);
        scene.title += (index > 0 ? " | " : "") + run;
        scene.caption += (index > 0 ? " | " : "") + series.title;
    }
    return scene;
}

} // namespace sortscope
