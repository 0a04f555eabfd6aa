#include "ui/views/view.h"

#include "ui/views/common/chrome.h"
#include "ui/views/common/gather.h"
#include "ui/views/common/keys.h"

#include <algorithm>

namespace sortscope {
namespace {

/// Up to this many element-passes, counting them for the caption takes no time worth deferring.
constexpr u64 promptlyCounted = 1 << 19;

GatheredContent gatherContent(const Gathering& gathering) {
    switch (gathering.data.request.kind) {
    case ViewKind::Array:
    case ViewKind::Cells:
    case ViewKind::Dots: return gatherArray(gathering);
    case ViewKind::Passes: return gatherPasses(gathering);
    case ViewKind::Network: return gathering.outline().can.showWires ? gatherWires(gathering) : gatherPaths(gathering);
    case ViewKind::Tasks: return gatherTasks(gathering);
    case ViewKind::Threads: return gatherThreads(gathering);
    case ViewKind::Metrics: return gatherMetrics(gathering);
    case ViewKind::Source: return gatherSource(gathering);
    case ViewKind::Schedule: return gatherSchedule(gathering);
    }
    return nullptr;
}

Caption captionOf(const ViewData& data, const Cursor& cursor) {
    const std::optional<Counts>& counts = data.metrics[cursor.pass].counts;
    return data.frame ? captionAt(*data.frame, cursor, counts) : passCaption(*data.outline, cursor.pass, counts);
}

} // namespace

std::span<const ViewInfo> views() {
    static constexpr std::array<ViewInfo, 10> all = {{{ViewKind::Array, "array", "Array"},
                                                      {ViewKind::Cells, "cells", "Cells"},
                                                      {ViewKind::Dots, "dots", "Dots"},
                                                      {ViewKind::Passes, "passes", "All passes"},
                                                      {ViewKind::Network, "network", "Network"},
                                                      {ViewKind::Tasks, "tasks", "Tasks"},
                                                      {ViewKind::Threads, "threads", "Threads"},
                                                      {ViewKind::Metrics, "metrics", "Metrics"},
                                                      {ViewKind::Source, "source", "Source"},
                                                      {ViewKind::Schedule, "schedule", "Schedule"}}};
    return all;
}

const ViewInfo& viewInfo(ViewKind kind) {
    return views()[static_cast<std::size_t>(kind)];
}

ViewKind parseView(std::string_view name) {
    std::string names;
    for (const ViewInfo& view : views()) {
        if (view.name == name)
            return view.kind;
        names += (names.empty() ? "" : ", ") + std::string(view.name);
    }
    throw InputError("there is no view '" + std::string(name) + "'; the views are " + names);
}

bool viewApplies(ViewKind kind, const Outline& outline) {
    switch (kind) {
    case ViewKind::Tasks: return outline.can.showTasks;
    case ViewKind::Threads:
    case ViewKind::Schedule: return outline.can.step;
    case ViewKind::Passes:
    case ViewKind::Network: return outline.length > 0 || !outline.program;
    case ViewKind::Metrics: return outline.backend || outline.program;
    case ViewKind::Source: return outline.source != nullptr;
    default: return true;
    }
}

std::shared_ptr<const ViewData> gatherView(Run& run, const ViewRequest& request, const ViewData* previous,
                                           const Progress& progress) {
    auto data = std::make_shared<ViewData>();
    data->outline = run.outline();
    if (previous && previous->outline != data->outline)
        previous = nullptr;
    data->request = request;
    data->request.pass = lesser(request.pass, data->outline->lastPass());
    data->request.range = visibleRange(request.range, *data->outline);
    if (request.selected >= data->outline->length)
        data->request.selected = none;
    data->labels = previous ? previous->labels : std::make_shared<KeyLabels>(data->outline);
    if (u64{data->outline->length} * data->request.pass <= promptlyCounted)
        run.measure(data->request.pass, progress);
    data->content = gatherContent({run, *data, previous, progress});
    data->metrics = run.metrics();
    return data;
}

std::shared_ptr<const ViewData> besideRun(std::shared_ptr<const ViewData> data, Run& other, Range passes, bool isDrawn,
                                          const Progress& progress) {
    if (!viewCompares(data->request.kind) || !viewApplies(data->request.kind, *other.outline()))
        return data;
    if (!data->request.countsLater || other.outline()->program)
        other.measure(none, progress);
    auto both = std::make_shared<ViewData>(*data);
    both->other = {other.outline(), other.metrics(), passes, isDrawn};
    return both;
}

Scene buildScene(const ViewData& data, const ViewState& wanted) {
    ViewState state = wanted;
    state.cursor.pass = data.request.pass;
    state.phase = data.request.pass == 0 ? 1 : std::clamp(state.phase, 0.0, 1.0);

    Scene scene;
    scene.scale = data.request.textScale;
    scene.size = data.request.size / scene.scale;
    scene.background = theme(state.theme).background;
    const Caption caption = captionOf(data, state.cursor);
    scene.title = qs(caption.title);
    scene.caption = qs(state.phase > pairsShownPhase ? caption.sentence() : caption.intent + ".");
    if (scene.size.width() < 120 || scene.size.height() < 60)
        return scene;

    const double side = scene.size.width() >= 900 ? 20 : scene.size.width() >= 480 ? 14 : 8;
    const double top = scene.size.height() >= 480 ? 14 : 8;
    Sheet sheet{.scene = scene,
                .data = data,
                .state = state,
                .outline = *data.outline,
                .labels = *data.labels,
                .theme = theme(state.theme),
                .beats = Beats::at(state.phase),
                .area = QRectF({}, scene.size).adjusted(side, top, -side, -top),
                .finding = findingAt(data, state.cursor)};
    if (state.showCaption && sheet.area.height() >= 150)
        drawCaption(sheet, caption);
    const bool withLegend = state.showLegend && sheet.area.height() >= 130 && data.request.kind != ViewKind::Source;
    const QRectF legendBand = withLegend ? takeBottom(sheet.area, legendHeight, top * 0.6) : QRectF();
    const QRectF findingBand = takeFindingBand(sheet);
    if (data.outline->length > 0 || data.request.kind == ViewKind::Source ||
        (data.outline->program && viewApplies(data.request.kind, *data.outline)))
        data.content->draw(sheet);
    else
        sheet.notice(data.outline->program ? "No keys were found. The Array view shows the program's arrays as tables."
                                           : "There are no keys, so there is nothing to sort.");
    drawFindingBand(sheet, findingBand);
    if (withLegend)
        drawLegend(sheet, legendBand);
    return scene;
}

} // namespace sortscope
