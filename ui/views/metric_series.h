#pragma once

#include "core/model/metrics.h"
#include "core/model/outline.h"

#include <QString>

#include <span>

namespace sortscope {

/// One quantity over the passes of a run, for the charts in the window and for the exported Metrics view.
struct MetricSeries {
    /// "Kernel time on the CPU", "Comparisons".
    QString title;
    /// "µs", "ms" or "%", or empty for a count.
    QString unit;
    /// One for each pass, absent where it has not been measured.
    std::vector<std::optional<double>> values;
};

enum class Metric : u8 { KernelTime, CopyTime, Comparisons, Moves, ActiveThreads, Disorder, Work, Span, Utilisation };

/// One for each Metric, in that order. Times are titled by `timedOn`, the backend that measured them. Without one,
/// bytes of global memory and steps take their place.
std::vector<MetricSeries> metricSeries(const Outline& outline, std::span<const PassMetrics> metrics,
                                       const std::optional<BackendInfo>& timedOn);

} // namespace sortscope
