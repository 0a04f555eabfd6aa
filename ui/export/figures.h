#pragma once

#include "ui/scene/scene.h"
#include "ui/scene/theme.h"
#include "ui/views/metric_series.h"

#include <span>

// The totals and the metrics as a lecture shows them. Times that a GPU recorded stand in for those of this machine.

namespace sortscope {

struct RunFigures {
    QString title;
    std::shared_ptr<const Outline> outline;
    std::vector<PassMetrics> metrics;
    std::optional<RecordedTimes> recorded;

    bool hasGpuTimes() const;
    /// With those times in place of its own.
    std::vector<PassMetrics> recordedMetrics() const;
};

/// "tile 8, items 2".
QString settingsText(const Outline& outline);

/// What a lesson calls it: "kernel-time".
std::string metricName(Metric metric);
/// An empty name is the first. Throws InputError, listing the names.
Metric parseMetric(std::string_view name);

struct FigureLook {
    /// In pixels.
    QSizeF size;
    double textScale = 1;
    ThemeKind theme = ThemeKind::Light;
};

/// The first row is the heading, and a row with one cell a remark on the row above it.
Scene totalsPicture(const QList<QStringList>& rows, const FigureLook& look);

/// A chart of one metric for each run, side by side and to one scale. The first has that pass marked.
Scene metricPicture(std::span<const RunFigures> runs, Metric metric, u32 pass, const FigureLook& look);

} // namespace sortscope
