#include "ui/export/totals.h"

#include "core/model/clock.h"
#include "core/sorts/algorithms/catalog.h"

#include <QLocale>
#include <QObject>

#include <cmath>

namespace sortscope {
namespace {

constexpr u32 fewestTimedKeys = 1 << 14;

std::optional<double> utilisationOf(const RunFigures& run, Range passes) {
    return readClock(*run.outline, run.metrics, passes).value_or(ClockReading()).utilisation();
}

QString ratioText(std::optional<double> first, std::optional<double> second) {
    if (!first || !second)
        return unmeasuredText;
    if (*second > 0 && *second * 100 < *first)
        return "1/" + grouped(static_cast<u64>(std::round(*first / *second)));
    return *first > 0 ? QString::number(*second / *first, 'f', 2) + QChar(u'×') : QStringLiteral("–");
}

QList<QStringList> recordedRows(const RunFigures& left, const RunFigures& right) {
    const auto timeOf = [](const RunFigures& run) -> std::optional<double> {
        if (!run.hasGpuTimes() && !run.outline->isGpuRecording())
            return std::nullopt;
        return totalUpTo(run.recordedMetrics(), run.outline->lastPass()).kernelMs;
    };
    const auto textOf = [&](const RunFigures& run) {
        return timeOf(run) ? measuredTime(timeOf(run)) : QObject::tr("not recorded");
    };
    const auto deviceOf = [](const RunFigures& run) {
        if (run.outline->backend && run.outline->isGpuRecording())
            return qs(run.outline->backend->device);
        return run.hasGpuTimes() && run.recorded ? qs(run.recorded->backend.device) : QString();
    };
    const bool isOneDevice = deviceOf(left) == deviceOf(right);
    // `record` times a kernel alone, and a built-in sort's times include its launch.
    const bool isFair = isOneDevice && left.outline->isGpuRecording() == right.outline->isGpuRecording();
    QStringList devices = {deviceOf(left), isOneDevice ? QString() : deviceOf(right)};
    devices.removeAll(QString());
    return {{QObject::tr("Kernel time, recorded"), textOf(left), textOf(right),
             isFair ? ratioText(timeOf(left), timeOf(right)) : QStringLiteral("–")},
            {QObject::tr("on %1").arg(devices.join(QObject::tr(" (left) and ")))}};
}

} // namespace

QString countText(const PassMetrics& metrics, u64 Counts::*member) {
    if (!metrics.counts)
        return unmeasuredText;
    const u64 count = (*metrics.counts).*member;
    if (member == &Counts::globalBytes)
        return count < 1024 ? QString::number(count) + " B"
                            : QLocale::c().formattedDataSize(static_cast<qint64>(count), 1);
    constexpr u64 million = 1'000'000;
    return count < 100 * million ? grouped(count) : grouped((count + million / 2) / million) + " M";
}

QString measuredTime(const std::optional<double>& milliseconds) {
    return milliseconds ? timeText(*milliseconds) : unmeasuredText;
}

PassMetrics totalUpTo(std::span<const PassMetrics> metrics, u32 last) {
    PassMetrics total{0.0, 0.0, Counts{}};
    const auto add = [](std::optional<double>& sum, const std::optional<double>& part) {
        sum = sum && part ? std::optional(*sum + *part) : std::nullopt;
    };
    for (const PassMetrics& pass : metrics.subspan(1, last)) {
        add(total.kernelMs, pass.kernelMs);
        add(total.copyMs, pass.copyMs);
        if (!pass.counts || !total.counts) {
            total.counts.reset();
            continue;
        }
        for (const auto member :
             {&Counts::comparisons, &Counts::swaps, &Counts::moves, &Counts::globalBytes, &Counts::work, &Counts::span})
            (*total.counts).*member += (*pass.counts).*member;
    }
    return total;
}

QString utilisationText(const RunFigures& run, Range passes) {
    const std::optional<ClockReading> reading = readClock(*run.outline, run.metrics, passes);
    return reading ? qs(percentText(reading->utilisation())) : unmeasuredText;
}

QList<QStringList> totalsOf(const RunFigures& left, const RunFigures& right) {
    const u32 leftPasses = left.outline->lastPass();
    const u32 rightPasses = right.outline->lastPass();
    const PassMetrics first = totalUpTo(left.metrics, leftPasses);
    const PassMetrics second = totalUpTo(right.metrics, rightPasses);

    const QString keys = left.outline->n == right.outline->n ? ", " + counted(left.outline->n, "key") : QString();
    QList<QStringList> rows = {{QObject::tr("Whole run") + keys, left.title, right.title, QObject::tr("Right ÷ left")}};
    const bool areCounted = !left.outline->isGpuRecording() && !right.outline->isGpuRecording();
    const auto addCount = [&](const QString& name, u64 Counts::*member) {
        if (!areCounted)
            return;
        const auto value = [&](const PassMetrics& metrics) {
            return metrics.counts ? std::optional<double>((*metrics.counts).*member) : std::nullopt;
        };
        rows.append(
            {name, countText(first, member), countText(second, member), ratioText(value(first), value(second))});
    };
    // What a GPU took comes first, and then what decides that.
    const bool isRecorded = left.hasGpuTimes() || right.hasGpuTimes();
    if (isRecorded || !areCounted)
        rows += recordedRows(left, right);
    addCount(QObject::tr("Span, in modelled ticks"), &Counts::span);
    if (left.outline->can.rerun && right.outline->can.rerun)
        rows.append({QObject::tr("Span as n grows"), qs(algorithmOf(*left.outline).depth),
                     qs(algorithmOf(*right.outline).depth), QString()});
    const Range leftRun{1, leftPasses + 1};
    const Range rightRun{1, rightPasses + 1};
    if (areCounted)
        rows.append({QObject::tr("Utilisation, modelled"), utilisationText(left, leftRun),
                     utilisationText(right, rightRun),
                     ratioText(utilisationOf(left, leftRun), utilisationOf(right, rightRun))});
    addCount(QObject::tr("Global memory traffic"), &Counts::globalBytes);
    rows.append(
        {QObject::tr("Launches"), grouped(leftPasses), grouped(rightPasses), ratioText(leftPasses, rightPasses)});
    addCount(QObject::tr("Work, in modelled ticks"), &Counts::work);
    addCount(QObject::tr("Comparisons"), &Counts::comparisons);
    if (!areCounted)
        return rows << QStringList{QObject::tr("A recording holds a GPU's launches, but not their accesses to count.")};
    // A CPU's time follows the work and not the span, and on a few keys a GPU's only counts the launches.
    const auto ranOnGpu = [](const RunFigures& run) {
        return run.outline->backend && run.outline->backend->kind == BackendKind::Cuda;
    };
    if (!isRecorded && ranOnGpu(left) && ranOnGpu(right) && left.outline->n >= fewestTimedKeys)
        rows.append({QObject::tr("Kernel time on the GPU"), measuredTime(first.kernelMs), measuredTime(second.kernelMs),
                     ratioText(first.kernelMs, second.kernelMs)});
    // Shared memory adds accesses and saves time, which the span alone would hide.
    rows.append({QObject::tr("A tick is any one access. On a GPU, global memory and launches cost far more.")});
    return rows;
}

} // namespace sortscope
