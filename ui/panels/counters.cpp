#include "ui/panels/counters.h"

#include "ui/chrome/widgets.h"
#include "ui/metrics/totals.h"
#include "ui/session/workspace.h"

namespace sortscope {
namespace {

QString countText(const PassMetrics& metrics, u64 Counts::*member) {
    if (!metrics.counts)
        return unmeasuredText;
    const u64 count = (*metrics.counts).*member;
    if (member == &Counts::globalBytes)
        return bytesText(count);
    constexpr u64 million = 1'000'000;
    return count < 100 * million ? grouped(count) : grouped((count + million / 2) / million) + " M";
}

QString measuredTime(const std::optional<double>& milliseconds) {
    return milliseconds ? timeText(*milliseconds) : unmeasuredText;
}

QString processorOf(const BackendInfo& backend) {
    return backend.kind == BackendKind::Cuda ? "GPU" : "CPU";
}

/// Passes 1 to `last`: the input is no launch.
PassMetrics totalUpTo(const std::vector<PassMetrics>& metrics, u32 last) {
    return totalOf(std::span(metrics).subspan(1, last));
}

QString ratioText(std::optional<double> first, std::optional<double> second) {
    if (!first || !second)
        return unmeasuredText;
    return *first > 0 ? QString::number(*second / *first, 'f', 2) + QChar(u'×') : QStringLiteral("–");
}

} // namespace

Counters::Counters(Workspace& workspace) : FactTable(workspace.look, 88), workspace_(workspace) {
    setObjectName("counters");
    setAccessibleName(tr("Counters"));
    connect(&workspace.player, &Player::moved, this, &Counters::refresh);
    connect(&workspace.session, &Session::dataChanged, this, [this](Pane pane) {
        if (pane == Pane::Main)
            refresh();
    });
    connect(&workspace.notebook, &Notebook::changed, this, &Counters::refresh);
}

void Counters::refresh() {
    const auto& data = workspace_.session.data(Pane::Main);
    if (!data)
        return;
    if (!data->outline->backend)
        return setRows({});
    const u32 pass = lesser(workspace_.mainPass(), data->outline->lastPass());
    const bool secret = workspace_.player.isPredicting() && !workspace_.player.isRevealed();
    const PassMetrics total = totalUpTo(data->metrics, pass);
    const PassMetrics own = data->metrics[pass];

    QList<QStringList> rows = {{tr("Counters"), tr("This pass"), tr("So far")}};
    const auto addCount = [&](const QString& name, u64 Counts::*member, bool adds) {
        const QString sum = secret ? "?" : countText(total, member);
        rows.append({name, secret ? "?" : countText(own, member), adds ? sum : QString()});
    };
    addCount(tr("Comparisons"), &Counts::comparisons, true);
    addCount(tr("Swaps"), &Counts::swaps, true);
    addCount(tr("Moves"), &Counts::moves, true);
    addCount(tr("Global memory"), &Counts::globalBytes, true);
    addCount(tr("Active threads"), &Counts::activeThreads, false);
    const BackendInfo& backend = *data->outline->backend;
    rows.append(
        {tr("Kernel on %1").arg(processorOf(backend)), measuredTime(own.kernelMs), measuredTime(total.kernelMs)});
    if (backend.kind == BackendKind::Cuda)
        rows.append({tr("Copy back"), measuredTime(own.copyMs), measuredTime(total.copyMs)});

    const auto& recorded = workspace_.notebook.recorded();
    if (recorded && recorded->passes.size() == data->metrics.size() && !workspace_.session.isOpening()) {
        const std::vector<PassMetrics> times = workspace_.notebook.recordedMetrics();
        const PassMetrics sum = totalUpTo(times, pass);
        rows.append({tr("Recorded on %1").arg(processorOf(recorded->backend)), measuredTime(times[pass].kernelMs),
                     measuredTime(sum.kernelMs)});
        rows.append({"   " + qs(recorded->backend.device)});
    }
    // Nothing has run yet, and a time of 0 would read as a measured one.
    for (qsizetype line = 1; pass == 0 && line < rows.size(); ++line)
        std::fill(rows[line].begin() + 1, rows[line].end(), QStringLiteral("–"));
    setRows(rows);
}

ComparisonTotals::ComparisonTotals(Workspace& workspace) : FactTable(workspace.look, 160), workspace_(workspace) {
    setObjectName("totals");
    setAccessibleName(tr("Totals of both runs"));
    connect(&workspace.session, &Session::metricsChanged, this, &ComparisonTotals::refresh);
    connect(&workspace.session, &Session::dataChanged, this, [this](Pane pane) {
        if (pane == Pane::Rival)
            refresh();
    });
}

void ComparisonTotals::refresh() {
    const auto& left = workspace_.session.data(Pane::Main);
    const auto& right = workspace_.session.data(Pane::Rival);
    if (!left || !right || !left->outline->backend)
        return;
    const u32 leftPasses = left->outline->lastPass();
    const u32 rightPasses = right->outline->lastPass();
    const PassMetrics first = totalUpTo(left->metrics, leftPasses);
    const PassMetrics second = totalUpTo(right->metrics, rightPasses);

    QList<QStringList> rows = {
        {tr("Whole run"), qs(left->outline->title), qs(right->outline->title), tr("Right ÷ left")},
        {tr("Launches"), grouped(leftPasses), grouped(rightPasses), ratioText(leftPasses, rightPasses)}};
    const auto addCount = [&](const QString& name, u64 Counts::*member) {
        const auto value = [&](const PassMetrics& metrics) {
            return metrics.counts ? std::optional<double>((*metrics.counts).*member) : std::nullopt;
        };
        rows.append(
            {name, countText(first, member), countText(second, member), ratioText(value(first), value(second))});
    };
    addCount(tr("Depth, in barriers"), &Counts::steps);
    addCount(tr("Work, in comparisons"), &Counts::comparisons);
    addCount(tr("Moves"), &Counts::moves);
    addCount(tr("Global memory traffic"), &Counts::globalBytes);
    rows.append({tr("Kernel time on the %1").arg(processorOf(*left->outline->backend)), measuredTime(first.kernelMs),
                 measuredTime(second.kernelMs), ratioText(first.kernelMs, second.kernelMs)});
    setRows(rows);
}

} // namespace sortscope
