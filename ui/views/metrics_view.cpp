// Metrics as a scene, for export: a small bar chart of each series.

#include "ui/views/common/gather.h"
#include "ui/views/metric_series.h"

#include <algorithm>
#include <cmath>

namespace sortscope {
namespace {

/// The least of 1, 2, 4, 6, 8, 10, 20 and so on that is at least `value`, so that half of it is round too.
double roundCeiling(double value) {
    const double power = std::pow(10, std::floor(std::log10(std::max(value, 1e-3))));
    const double leading = value / power;
    return power * (leading <= 1 ? 1 : 2 * std::ceil(leading / 2));
}

QString axisNumber(double value) {
    return value >= 1e9   ? QString::number(value / 1e9) + 'G'
           : value >= 1e6 ? QString::number(value / 1e6) + 'M'
           : value >= 1e4 ? QString::number(value / 1e3) + 'k'
                          : QString::number(value);
}

void drawChart(Sheet& sheet, QRectF space, const MetricSeries& series, bool recorded) {
    const Theme& colors = sheet.theme;
    QRectF heading = takeTop(space, space.height() >= 140 ? 20 : 15, 7);
    if (const std::optional<double>& here = series.values[sheet.pass()]) {
        const QString text =
            series.unit.isEmpty()
                ? grouped(static_cast<u64>(*here))
                : QString::number(*here, *here < 100 ? 'g' : 'f', *here < 100 ? 3 : 0) + u' ' + series.unit;
        takeRight(heading, addLabel(sheet.scene, heading, text, {14, colors.action, Align::Right, Face::Bold}), 8);
    }
    addLabel(sheet.scene, heading, (recorded && series.unit.endsWith(u's') ? "Recorded: " : "") + series.title,
             {14, colors.ink, Align::Left, Face::Bold});
    const std::optional<double> greatest = std::ranges::max(series.values);
    if (!greatest || space.height() < 30) {
        addLabel(sheet.scene, space, "none in this run", {12, colors.faint, Align::Centre});
        return;
    }
    const QRectF scale = takeLeft(space, 42, 4);
    const Slots passes(space, {0, static_cast<u32>(series.values.size())});
    drawRuler(sheet, passes, takeBottom(space, 13, 3));
    const double ceiling = roundCeiling(std::max(*greatest, series.unit.isEmpty() ? 2 : 0.0));
    for (const double share : {0.0, 0.5, 1.0}) {
        const double y = space.bottom() - share * space.height();
        addLine(sheet.scene, {space.left(), y}, {space.right(), y}, {colors.rule, 1});
        if (share != 0.5 || space.height() >= 40)
            addWholeLabel(sheet.scene, {scale.left(), y - 6.5, scale.width(), 13},
                          axisNumber(share * ceiling) +
                              (share == 1 && !series.unit.isEmpty() ? u' ' + series.unit : ""),
                          {10, colors.muted, Align::Right});
    }
    // Where passes outnumber the pixels, a bar shows the greatest of those that it covers.
    const auto stride = static_cast<u32>(std::ceil(1.5 / passes.pitch()));
    const double inset = passes.pitch() >= 4 ? passes.pitch() * 0.12 : 0;
    for (u32 first = 0; first < passes.range.end; first += stride) {
        const Range covered{first, lesser(first + stride, passes.range.end)};
        const double value =
            std::max_element(series.values.begin() + covered.begin, series.values.begin() + covered.end)->value_or(0);
        QRectF bar = passes.span(covered, space).adjusted(inset, 0, -inset, 0);
        sheet.region(bar, {.pass = first});
        bar.setTop(space.bottom() - space.height() * value / ceiling);
        if (value > 0)
            sheet.scene.add(Box{bar, covered.contains(sheet.pass()) ? colors.action : colors.key(0.5F)});
    }
}

struct MetricsContent : ViewContent {
    void draw(Sheet& sheet) const override {
        const std::optional<BackendInfo>& recordedOn = sheet.data.recordedOn;
        std::vector<MetricSeries> all =
            metricSeries(sheet.outline, sheet.data.metrics, recordedOn ? recordedOn : sheet.outline.backend);
        // The other three count keys.
        if (sheet.outline.n == 0)
            all = {all[0], all[1], all[4], all[6], all[7], all[8]};
        // A GPU gives times, and nothing to count.
        const bool hasOnlyTimes = sheet.outline.isGpuRecording();
        if (hasOnlyTimes)
            all.resize(1);
        const int columns = sheet.area.width() >= 480 && all.size() > 1 ? 3 : 1;
        const int rows = static_cast<int>(all.size()) / columns;
        const QSizeF gap(22, 10);
        const QSizeF pitch((sheet.area.width() + gap.width()) / columns, (sheet.area.height() + gap.height()) / rows);
        if (pitch.width() < 110 || pitch.height() < 40) {
            sheet.notice("There is no room for the charts.");
            return;
        }
        for (int index = 0; index < rows * columns; ++index) {
            const int row = index / columns;
            const QPointF corner =
                sheet.area.topLeft() + QPointF(index % columns * pitch.width(), row * pitch.height());
            drawChart(sheet, QRectF(corner, pitch - gap), all[index], recordedOn || hasOnlyTimes);
        }
        sheet.explain(Swatch::Fill, sheet.theme.key(0.5F), "one bar for each pass");
        sheet.explain(Swatch::Fill, sheet.theme.action, "pass " + grouped(sheet.pass()) + ", with its value");
        if (sheet.outline.program && !hasOnlyTimes)
            sheet.remark(
                std::ranges::all_of(sheet.data.metrics, [](const PassMetrics& pass) { return pass.counts.has_value(); })
                    ? "no times: the program ran on the CPU"
                    : "passes that were not logged have no bar");
    }
};

} // namespace

GatheredContent gatherMetrics(const Gathering& gathering) {
    gathering.run.measure(none, gathering.progress);
    return std::make_shared<MetricsContent>();
}

} // namespace sortscope
