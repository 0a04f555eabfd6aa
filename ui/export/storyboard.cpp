#include "ui/export/storyboard.h"

#include "ui/scene/marks.h"

#include <algorithm>

namespace sortscope {
namespace {

/// Beyond this many element-passes, counting for the captions would take longer than the export itself.
constexpr u64 countedForCaptions = u64{1} << 26;

/// The panel that fills the request's size with that many runs side by side.
Storyboard::Panel panelFor(const PictureRequest& request, std::size_t runs) {
    const QSizeF size(static_cast<double>(request.size.width()) / runs, request.size.height());
    // A slide is laid out as 1024 by 576 whatever its pixels, and a thumbnail shrinks rather than lose its parts.
    const double slide = std::min(size.width() / (runs == 1 ? 1024 : 700), size.height() / 576);
    return {size, std::max(slide, std::min({1.0, size.width() / 480, size.height() / 270}))};
}

std::size_t panelsOf(Runs runs, const PictureRequest& request) {
    return viewCompares(request.view) ? 1 : runs.size();
}

} // namespace

Storyboard::Storyboard(Runs runs, const PictureRequest& request, const Progress& progress)
    : runs_(runs), request_(request), progress_(progress), panel_(panelFor(request, panelsOf(runs, request))),
      lineup_(runs.size() > 1 ? Lineup(*runs[0], *runs[1]) : Lineup()), data_(panelsOf(runs, request)) {}

void Storyboard::report(u64 done, u64 total) {
    done_ = done;
    total_ = total;
    progress_.report(done, total);
}

const ViewData& Storyboard::dataFor(std::size_t index, u32 pass) {
    Run& run = *runs_[index];
    std::shared_ptr<const ViewData>& data = data_[index];
    pass = index > 0 ? lineup_.second(pass) : lesser(pass, run.outline()->lastPass());
    if (data && data->request.pass == pass && data->request.size == panel_.size)
        return *data;
    const Progress cancelOnly([this](u64, u64) {
        progress_.report(done_, total_);
        return true;
    });
    if (u64{run.outline()->length} * run.outline()->lastPass() <= countedForCaptions)
        run.measure(pass, cancelOnly);
    data = gatherView(run, {request_.view, pass, request_.range, panel_.size, request_.selected, panel_.scale},
                      data.get(), cancelOnly);
    if (runs_.size() > data_.size())
        data = besideRun(data, *runs_[1], lineup_.playedBySecond(pass), true, cancelOnly);
    if (index == 0 && request_.recorded && request_.recorded->passes.size() == data->metrics.size()) {
        auto timed = std::make_shared<ViewData>(*data);
        timed->recordedOn = request_.recorded->backend;
        for (u32 each = 0; each < timed->metrics.size(); ++each) {
            timed->metrics[each].kernelMs = request_.recorded->passes[each].kernelMs;
            timed->metrics[each].copyMs = request_.recorded->passes[each].copyMs;
        }
        data = timed;
    }
    return *data;
}

std::vector<Cursor> Storyboard::cursors(Range passes, u32 most) {
    std::vector<Cursor> all;
    for (u32 pass = passes.begin; pass < passes.end; ++pass) {
        const Frame* frame = request_.steps ? dataFor(0, pass).frame.get() : nullptr;
        if (frame && frame->after().summary && frame->steps.empty())
            throw InputError(
                "steps show single keys, and there are too many in view: zoom in, for example with --range 0-63");
        const auto steps = static_cast<u32>(frame ? frame->steps.size() : 0);
        for (u32 step = 0; step < steps; ++step)
            all.push_back({pass, step});
        if (steps == 0)
            all.push_back({pass});
        if (all.size() > most)
            throw InputError("these passes have more than " + grouped(most).toStdString() +
                             " steps: choose fewer, for example with --passes " + std::to_string(passes.begin) + '-' +
                             std::to_string(greater(pass, passes.begin + 1) - 1));
    }
    return all;
}

Scene Storyboard::scene(Cursor cursor, double phase) {
    Scene whole;
    for (std::size_t run = 0; run < data_.size(); ++run) {
        const ViewData& data = dataFor(run, cursor.pass);
        ViewState state = request_.look;
        const bool holding =
            run > 0 ? cursor.step || lineup_.playedBySecond(cursor.pass).empty() : data.request.pass < cursor.pass;
        state.cursor = holding || run > 0 ? Cursor{data.request.pass} : cursor;
        state.phase = holding ? 1 : phase;
        Scene part = buildScene(data, state);
        if (run == 0) {
            whole = std::move(part);
            continue;
        }
        const double x = whole.size.width();
        whole.place(part, {x, 0});
        addLine(whole, {x, 8}, {x, whole.size.height() - 8}, {theme(state.theme).rule, 1});
        whole.size.rwidth() += part.size.width();
        whole.title += " | " + part.title;
        whole.caption += " | " + part.caption;
    }
    return whole;
}

} // namespace sortscope
