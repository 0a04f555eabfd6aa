#include "ui/panels/counters.h"

#include "ui/chrome/widgets.h"
#include "ui/export/totals.h"
#include "ui/session/lesson_scene.h"
#include "ui/session/workspace.h"

namespace sortscope {
namespace {

QString processorOf(const BackendInfo& backend) {
    return backend.kind == BackendKind::Cuda ? "GPU" : "CPU";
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
    const RunFigures run{{}, data->outline, data->metrics, workspace.notebook.recorded()};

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
    rows.append({QObject::tr("Utilisation, modelled"), secret ? "?" : utilisationText(run, {pass, pass + 1}),
                 secret ? "?" : utilisationText(run, {1, pass + 1})});
    const std::optional<BackendInfo>& backend = data->outline->backend;
    const bool isRecording = data->outline->isGpuRecording();
    if (isRecording)
        rows.resize(1);
    if (backend)
        rows.append({QObject::tr("Kernel on %1").arg(processorOf(*backend)), measuredTime(own.kernelMs),
                     measuredTime(total.kernelMs)});
    if (backend && backend->kind == BackendKind::Cuda && !isRecording)
        rows.append({QObject::tr("Copy back"), measuredTime(own.copyMs), measuredTime(total.copyMs)});

    const auto& recorded = workspace.notebook.recorded();
    if (recorded && recorded->passes.size() == data->metrics.size() && !workspace.session.isOpening()) {
        const std::vector<PassMetrics> times = run.recordedMetrics();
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
    if (const std::vector<RunFigures> runs = figuresOnScreen(workspace); runs.size() == 2)
        table->setRows(withLastingGaps(totalsOf(runs.front(), runs.back()), workspace.session));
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
    QObject::connect(&workspace.notebook, &Notebook::changed, table, refresh);
    QObject::connect(&workspace.session, &Session::dataChanged, table, [refresh](Pane pane) {
        if (pane == Pane::Rival)
            refresh();
    });
    return table;
}

} // namespace sortscope
