#include "ui/views/metric_series.h"

#include "core/model/clock.h"

#include <algorithm>

namespace sortscope {
namespace {

MetricSeries timeSeries(std::span<const PassMetrics> metrics, const QString& title,
                        std::optional<double> PassMetrics::*field) {
    const bool brief =
        std::ranges::none_of(metrics, [field](const PassMetrics& pass) { return (pass.*field).value_or(0) >= 1; });
    MetricSeries series{title, brief ? "µs" : "ms"};
    for (const PassMetrics& pass : metrics) {
        const std::optional<double>& time = pass.*field;
        series.values.push_back(time ? std::optional(*time * (brief ? 1000 : 1)) : std::nullopt);
    }
    return series;
}

MetricSeries countSeries(std::span<const PassMetrics> metrics, const QString& title, u64 Counts::*field) {
    MetricSeries series{title};
    for (const PassMetrics& pass : metrics)
        series.values.push_back(pass.counts ? std::optional(static_cast<double>((*pass.counts).*field)) : std::nullopt);
    return series;
}

MetricSeries utilisationSeries(const Outline& outline, std::span<const PassMetrics> metrics) {
    MetricSeries series{"Utilisation (modelled)", "%"};
    const u64 threads = outline.widestLaunch();
    for (const PassMetrics& pass : metrics) {
        const std::optional<double> share =
            pass.counts ? ClockReading{pass.counts->work, pass.counts->span, threads}.utilisation() : std::nullopt;
        series.values.push_back(share ? std::optional(100 * *share) : std::nullopt);
    }
    return series;
}

} // namespace

std::vector<MetricSeries> metricSeries(const Outline& outline, std::span<const PassMetrics> metrics,
                                       const std::optional<BackendInfo>& timedOn) {
    const QString device =
        !timedOn || timedOn->kind == BackendKind::Cpu ? "the CPU" : QString::fromStdString(timedOn->device);
    return {timedOn ? timeSeries(metrics, "Kernel time on " + device, &PassMetrics::kernelMs)
                    : countSeries(metrics, "Bytes of global memory", &Counts::globalBytes),
            timedOn ? timeSeries(metrics, "Copy time", &PassMetrics::copyMs)
                    : countSeries(metrics, "Steps", &Counts::steps),
            countSeries(metrics, "Comparisons", &Counts::comparisons),
            countSeries(metrics, "Moves", &Counts::moves),
            countSeries(metrics, "Active threads", &Counts::activeThreads),
            countSeries(metrics, "Neighbours out of order", &Counts::descents),
            countSeries(metrics, "Work (modelled ticks)", &Counts::work),
            countSeries(metrics, "Span (modelled ticks)", &Counts::span),
            utilisationSeries(outline, metrics)};
}

} // namespace sortscope
