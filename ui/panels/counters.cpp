#include "ui/panels/counters.h"

#include "core/model/clock.h"
#include "ui/chrome/widgets.h"
#include "ui/panels/compare_bar.h"
#include "ui/session/workspace.h"

#include <QLocale>

namespace sortscope {
namespace {

const QString unmeasuredText = QStringLiteral("…");
constexpr u32 fewestTimedKeys = 1 << 14;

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

QString processorOf(const BackendInfo& backend) {
    return backend.kind == BackendKind::Cuda ? "GPU" : "CPU";
}

/// The sums over passes 1 to `last`: the input is no launch. Each part is absent unless all of them have been measured.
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

std::optional<double> utilisationOf(const ViewData& data, Range passes) {
    return readClock(*data.outline, data.metrics, passes).value_or(ClockReading()).utilisation();
}

QString utilisationText(const ViewData& data, Range passes) {
    const std::optional<ClockReading> reading = readClock(*data.outline, data.metrics, passes);
    return reading ? qs(percentText(reading->utilisation())) : unmeasuredText;
}

u64 longestLaunch(std::span<const PassMetrics> metrics) {
    u64 longest = 0;
    for (const PassMetrics& pass : metrics)
        longest = std::max(longest, pass.counts ? pass.counts->span : 0);
    return longest;
}

QString ratioText(std::optional<double> first, std::optional<double> second) {
    if (!first || !second)
        return unmeasuredText;
    return *first > 0 ? QString::number(*second / *first, 'f', 2) + QChar(u'×') : QStringLiteral("–");
}

/// What is still unknown when all is measured will stay so: a program's log was full.
QList<QStringList> withLastingGaps(QList<QStringList> rows, const Session& session) {
    if (session.isMeasured())
        for (QStringList& cells : rows)
            std::ranges::replace(cells, unmeasuredText, QObject::tr("not known"));
    return rows;
}

void showCounters(FactTable* table, const Workspace& workspace) {
    const auto& data = workspace.session.data(Pane::Main);
    if (!data)
        return;
    if (!RunKeeper::isCounted(*data->outline))
        return table->setRows({});
    const u32 pass = lesser(workspace.mainPass(), data->outline->lastPass());
    const bool secret = workspace.player.withholdsOutcome();
    const PassMetrics total = totalUpTo(data->metrics, pass);
    const PassMetrics own = data->metrics[pass];

    QList<QStringList> rows = {{QObject::tr("Counters"), QObject::tr("This pass"), QObject::tr("So far")}};
    const auto addCount = [&](const QString& name, u64 Counts::*member, bool adds) {
        const QString sum = secret ? "?" : countText(total, member);
        rows.append({name, secret ? "?" : countText(own, member), adds ? sum : QString()});
    };
    addCount(QObject::tr("Comparisons"), &Counts::comparisons, true);
    addCount(QObject::tr("Swaps"), &Counts::swaps, true);
    addCount(QObject::tr("Moves"), &Counts::moves, true);
    addCount(QObject::tr("Global memory"), &Counts::globalBytes, true);
    addCount(QObject::tr("Active threads"), &Counts::activeThreads, false);
    addCount(QObject::tr("Work, modelled"), &Counts::work, true);
    addCount(QObject::tr("Span, modelled"), &Counts::span, true);
    rows.append({QObject::tr("Utilisation"), secret ? "?" : utilisationText(*data, {pass, pass + 1}),
                 secret ? "?" : utilisationText(*data, {1, pass + 1})});
    const std::optional<BackendInfo>& backend = data->outline->backend;
    if (backend)
        rows.append({QObject::tr("Kernel on %1").arg(processorOf(*backend)), measuredTime(own.kernelMs),
                     measuredTime(total.kernelMs)});
    if (backend && backend->kind == BackendKind::Cuda)
        rows.append({QObject::tr("Copy back"), measuredTime(own.copyMs), measuredTime(total.copyMs)});

    const auto& recorded = workspace.notebook.recorded();
    if (recorded && recorded->passes.size() == data->metrics.size() && !workspace.session.isOpening()) {
        const std::vector<PassMetrics> times = workspace.notebook.recordedMetrics();
        const PassMetrics sum = totalUpTo(times, pass);
        rows.append({QObject::tr("Recorded on %1").arg(processorOf(recorded->backend)),
                     measuredTime(times[pass].kernelMs), measuredTime(sum.kernelMs)});
        rows.append({"   " + qs(recorded->backend.device)});
    }
    // Nothing has run yet, and a time of 0 would read as a measured one.
    for (qsizetype line = 1; pass == 0 && line < rows.size(); ++line)
        std::fill(rows[line].begin() + 1, rows[line].end(), QStringLiteral("–"));
    table->setRows(withLastingGaps(rows, workspace.session));
}

void showTotals(FactTable* table, const Workspace& workspace) {
    const auto& left = workspace.session.data(Pane::Main);
    const auto& right = workspace.session.data(Pane::Rival);
    if (!left || !right || !RunKeeper::isCounted(*left->outline) || !workspace.session.outline(Pane::Rival))
        return;
    const u32 leftPasses = left->outline->lastPass();
    const u32 rightPasses = right->outline->lastPass();
    const PassMetrics first = totalUpTo(left->metrics, leftPasses);
    const PassMetrics second = totalUpTo(right->metrics, rightPasses);

    QList<QStringList> rows = {{QObject::tr("Whole run"), qs(left->outline->title), rivalTitle(workspace.session),
                                QObject::tr("Right ÷ left")}};
    const auto addCount = [&](const QString& name, u64 Counts::*member) {
        const auto value = [&](const PassMetrics& metrics) {
            return metrics.counts ? std::optional<double>((*metrics.counts).*member) : std::nullopt;
        };
        rows.append(
            {name, countText(first, member), countText(second, member), ratioText(value(first), value(second))});
    };
    // What decides the time on a GPU comes first.
    addCount(QObject::tr("Span, in modelled ticks"), &Counts::span);
    if (first.counts && second.counts) {
        const u64 leftLongest = longestLaunch(left->metrics);
        const u64 rightLongest = longestLaunch(right->metrics);
        rows.append({QObject::tr("Longest launch, in ticks"), grouped(leftLongest), grouped(rightLongest),
                     ratioText(leftLongest, rightLongest)});
    }
    if (left->outline->can.rerun && right->outline->can.rerun)
        rows.append({QObject::tr("Span as n grows"), qs(algorithmOf(*left->outline).depth),
                     qs(algorithmOf(*right->outline).depth), QString()});
    const Range leftRun{1, leftPasses + 1};
    const Range rightRun{1, rightPasses + 1};
    rows.append({QObject::tr("Utilisation, modelled"), utilisationText(*left, leftRun),
                 utilisationText(*right, rightRun),
                 ratioText(utilisationOf(*left, leftRun), utilisationOf(*right, rightRun))});
    addCount(QObject::tr("Work, in modelled ticks"), &Counts::work);
    rows.append(
        {QObject::tr("Launches"), grouped(leftPasses), grouped(rightPasses), ratioText(leftPasses, rightPasses)});
    addCount(QObject::tr("Comparisons"), &Counts::comparisons);
    addCount(QObject::tr("Global memory traffic"), &Counts::globalBytes);
    // A CPU's time follows the work and not the span, and on a few keys a GPU's only counts the launches.
    if (workspace.session.runsOn(BackendKind::Cuda) && right->outline->backend && left->outline->n >= fewestTimedKeys)
        rows.append({QObject::tr("Kernel time on the GPU"), measuredTime(first.kernelMs), measuredTime(second.kernelMs),
                     ratioText(first.kernelMs, second.kernelMs)});
    table->setRows(withLastingGaps(rows, workspace.session));
}

} // namespace

FactTable* makeCounters(Workspace& workspace) {
    auto* table = named(new FactTable(workspace.look, 88), "counters", QObject::tr("Counters"));
    const auto refresh = [table, &workspace] { showCounters(table, workspace); };
    QObject::connect(&workspace.player, &Player::moved, table, refresh);
    QObject::connect(&workspace.session, &Session::dataChanged, table, [refresh](Pane pane) {
        if (pane == Pane::Main)
            refresh();
    });
    QObject::connect(&workspace.notebook, &Notebook::changed, table, refresh);
    return table;
}

FactTable* makeComparisonTotals(Workspace& workspace) {
    auto* table = named(new FactTable(workspace.look, 210), "totals", QObject::tr("Totals of both runs"));
    const auto refresh = [table, &workspace] { showTotals(table, workspace); };
    QObject::connect(&workspace.session, &Session::metricsChanged, table, refresh);
    QObject::connect(&workspace.session, &Session::dataChanged, table, [refresh](Pane pane) {
        if (pane == Pane::Rival)
            refresh();
    });
    return table;
}

} // namespace sortscope
