#include "ui/export/storyboard.h"

#include "ui/scene/marks.h"

#include <algorithm>

namespace sortscope {
namespace {

/// Beyond this many element-passes, counting for the captions would take longer than the export itself.
constexpr u64 countedForCaptions = u64{1} << 26;
constexpr QSizeF smallestScreen(800, 540);

double shrinkOf(QSize size) {
    return std::min({1.0, size.width() / smallestScreen.width(), size.height() / smallestScreen.height()});
}

} // namespace

Storyboard::Storyboard(const PictureRequest& request, const Progress& progress)
    : request_(request), progress_(progress) {
    // An HTML page sets the captions as text of its own.
    if (request.isFormat(PictureFormat::Html))
        request_.look.showCaption = false;
}

QSize Storyboard::screen() const {
    return request_.size / shrinkOf(request_.size);
}

Scene Storyboard::blankPage() const {
    const double scale = shrinkOf(request_.size);
    return {QSizeF(request_.size) / scale, scale, theme(request_.look.theme).background};
}

void Storyboard::report(u64 done, u64 total) {
    done_ = done;
    total_ = total;
    progress_.report(done, total);
}

Progress Storyboard::cancelOnly() const {
    return Progress([this](u64, u64) {
        progress_.report(done_, total_);
        return true;
    });
}

const ViewData& Storyboard::gather(Runs runs, const Lineup& lineup, std::size_t side, ViewRequest request,
                                   const std::optional<RecordedTimes>& recorded,
                                   std::shared_ptr<const ViewData>& data) const {
    Run& run = *runs[side];
    const Outline& outline = *run.outline();
    request.pass = side > 0 ? lineup.second(request.pass) : lesser(request.pass, outline.lastPass());
    request.range = visibleRange(request.range, outline);
    if (data && (data->outline != run.outline() || data->request.kind != request.kind))
        data.reset();
    if (data && data->request == request && !viewCompares(request.kind))
        return *data;
    if (u64{outline.length} * outline.lastPass() <= countedForCaptions)
        run.measurePass(request.pass, cancelOnly());
    data = gatherView(run, request, data.get(), cancelOnly());
    if (runs.size() > 1 && side == 0)
        data = besideRun(data, *runs[1], lineup.playedBySecond(request.pass), true, cancelOnly());
    if (recorded && recorded->passes.size() == data->metrics.size()) {
        auto timed = std::make_shared<ViewData>(*data);
        timed->recordedOn = recorded->backend;
        for (u32 each = 0; each < timed->metrics.size(); ++each) {
            timed->metrics[each].kernelMs = recorded->passes[each].kernelMs;
            timed->metrics[each].copyMs = recorded->passes[each].copyMs;
        }
        data = timed;
    }
    return *data;
}

ViewState Storyboard::stateAt(const ViewData& data, const Lineup& lineup, std::size_t side, Cursor cursor,
                              double phase) const {
    const bool holds =
        side > 0 ? cursor.step || lineup.playedBySecond(cursor.pass).empty() : data.request.pass < cursor.pass;
    ViewState state = request_.look;
    state.cursor = holds || side > 0 ? Cursor{data.request.pass} : data.frame ? settle(*data.frame, cursor) : cursor;
    state.phase = holds ? 1 : phase;
    return state;
}

void addInset(Scene& scene, Scene part, QPointF corner) {
    scene.add(Inset{corner, std::make_shared<const Scene>(std::move(part))});
}

PassBoard::PassBoard(Runs runs, const PictureRequest& request, const Progress& progress)
    : Storyboard(request, progress), runs_(runs), lineup_(lineUp(runs)),
      data_(viewCompares(request.view) ? 1 : runs.size()), panel_(panelIn(request.size)) {
    if (request.notes.empty() || !request.isFormat(PictureFormat::Pdf) || request.handout)
        return;
    QStringList notes;
    for (const auto& [pass, note] : request.notes)
        notes << qs(note);
    band_.emplace(notes, screen());
    panel_ = panelIn(screen() - QSize(0, band_->height()));
}

PassBoard::Panel PassBoard::panelIn(QSizeF whole) const {
    const QSizeF size(whole.width() / data_.size(), whole.height());
    // A slide is laid out as 1024 by 576 whatever its pixels, and a thumbnail shrinks rather than lose its parts.
    const double slide = std::min(size.width() / (data_.size() == 1 ? 1024 : 700), size.height() / 576);
    return {size, std::max(slide, std::min({1.0, size.width() / 480, size.height() / 270}))};
}

std::string PassBoard::title() const {
    const Outline& outline = *runs_.front()->outline();
    return outline.title + (outline.data().name.empty() ? "" : ": " + outline.data().name);
}

QString PassBoard::note(u32 page) const {
    const auto found = request().notes.find(cursors_[page].pass);
    return found == request().notes.end() ? QString() : qs(found->second);
}

const ViewData& PassBoard::dataFor(std::size_t run, u32 pass, Panel panel) {
    const PictureRequest& wanted = request();
    return gather(runs_, lineup_, run, {wanted.view, pass, wanted.range, panel.size, wanted.selected, panel.scale},
                  run == 0 ? wanted.recorded : wanted.recordedOfRival, data_[run]);
}

void PassBoard::addPages(Range passes, u32 most) {
    for (u32 pass = passes.begin; pass < passes.end; ++pass) {
        const Frame* frame = request().steps ? dataFor(0, pass, panel_).frame.get() : nullptr;
        if (frame && frame->after().summary && frame->steps.empty())
            throw InputError(
                "steps show single keys, and there are too many in view: zoom in, for example with --range 0-63");
        const auto steps = static_cast<u32>(frame ? frame->steps.size() : 0);
        for (u32 step = 0; step < steps; ++step)
            cursors_.push_back({pass, step});
        if (steps == 0)
            cursors_.push_back({pass});
        if (cursors_.size() > most)
            throw InputError("these passes have more than " + grouped(most).toStdString() +
                             " steps: choose fewer, for example with --passes " + std::to_string(passes.begin) + '-' +
                             std::to_string(greater(pass, passes.begin + 1) - 1));
    }
}

Scene PassBoard::scene(u32 page, double phase) {
    Scene drawn = picture(cursors_[page], phase, panel_);
    if (!band_)
        return drawn;
    Scene whole = blankPage();
    whole.title = drawn.title;
    whole.caption = drawn.caption;
    addInset(whole, std::move(drawn), {});
    band_->draw(whole, panel_.size.height(), note(page), theme(request().look.theme));
    return whole;
}

Scene PassBoard::handoutPicture(u32 page, QSizeF size) {
    // At twice the size, so that a summary has columns enough for a printer.
    Scene drawn =
        picture(cursors_[page], request().look.phase, {QSizeF(size.width() / data_.size(), size.height()) * 2, 2});
    drawn.scale = 1;
    return drawn;
}

Scene PassBoard::picture(Cursor cursor, double phase, Panel panel) {
    Scene whole;
    for (std::size_t run = 0; run < data_.size(); ++run) {
        const ViewData& data = dataFor(run, cursor.pass, panel);
        const ViewState state = stateAt(data, lineup_, run, cursor, phase);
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
