#pragma once

#include "core/model/metrics.h"

#include <QString>

#include <span>

namespace sortscope {

/// One quantity over the passes of a run, for the charts in the window and for the exported Metrics view.
struct MetricSeries {
    /// "Kernel time on the CPU", "Comparisons".
    QString title;
    /// "µs" or "ms", or empty for a count.
    QString unit;
    /// One for each pass, absent where it has not been measured.
    std::vector<std::optional<double>> values;
};

/// Kernel time, copy time, comparisons, moves, active threads and remaining disorder, always in that order. Times are
/// titled by `timedOn`, the backend that measured them. Without one, bytes of global memory and steps take their place.
std::vector<MetricSeries> metricSeries(std::span<const PassMetrics> metrics, const std::optional<BackendInfo>& timedOn);

} // namespace sortscope
