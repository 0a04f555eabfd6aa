#include "ui/session/session.h"

#include <algorithm>

namespace sortscope {
namespace {

/// A job this young may finish although it was overtaken, so that a drag shows pictures all along its way.
constexpr int overtakeGraceMs = 50;
constexpr int idlePauseMs = 200;

bool anyOf(const PaneRequests& requests) {
    return requests != PaneRequests{};
}

/// The other panes may need every pass, so in a large run the main pictures do not wait for them.
PaneRequests mostUrgent(PaneRequests requests, const Outline& outline) {
    if (!RunKeeper::isSmall(outline) && (requests[Pane::Main] || requests[Pane::Rival])) {
        requests[Pane::Second].reset();
        requests[Pane::Listing].reset();
    } else if (!RunKeeper::isSmall(outline) && requests[Pane::Listing]) {
        requests[Pane::Second].reset();
    }
    return requests;
}

} // namespace

RunSpec Contender::on(RunSpec spec) const {
    spec.algorithm = algorithm;
    spec.settings = settings;
    spec.network.reset();
    return spec;
}

Session::Session(BackendFactory backend, u64 memoryBudget) : memoryBudget_(memoryBudget) {
    keeper_.changeBackend(std::move(backend));
    for (QTimer* timer : {&scheduleTimer_, &overtakeTimer_, &idleTimer_})
        timer->setSingleShot(true);
    connect(&scheduleTimer_, &QTimer::timeout, this, &Session::schedule);
    connect(&idleTimer_, &QTimer::timeout, this, &Session::startMeasuring);
    connect(&overtakeTimer_, &QTimer::timeout, this, [this] {
        abandon();
        schedule();
    });
}

void Session::open(RunOpener run, u32 pass) {
    const RunSpec& spec = run.spec;
    if (!run.program)
        resolveSettings(spec);
    if (!wanted_.run.spec.data || spec.data->size() != wanted_.run.spec.data->size()) {
        range_ = {0, none};
        selected_ = none;
    }
    if (run.reference)
        wanted_.rival = Contender{spec.algorithm, spec.settings, run.reference};
    else if (wanted_.rival && (wanted_.rival->reference || (run.program && spec.data->size() == 0)))
        wanted_.rival.reset();
    wanted_.run = std::move(run);
    wanted_.serial = ++lastSerial_;
    if (wanted_.rival && !wanted_.rival->reference) {
        try {
            resolveSettings(wanted_.rival->on(wanted_.run.spec));
        } catch (const InputError& error) {
            wanted_.rival.reset();
            emit failed(tr("The comparison has ended: %1").arg(qs(error.what())));
        }
    }
    pass_ = pass;
    newRun_ = true;
    reopen();
}

void Session::compareWith(std::optional<Contender> rival) {
    if (rival && !rival->reference)
        resolveSettings(rival->on(wanted_.run.spec));
    wanted_.rival = std::move(rival);
    reopen();
}

void Session::changeBackend(BackendFactory backend) {
    abandon();
    worker_.post([this, backend = std::move(backend)](const Progress&) {
        keeper_.changeBackend(backend);
        return Worker::Reply();
    });
    if (wanted_.run.spec.data)
        reopen();
}

void Session::setPass(u32 pass) {
    if (std::exchange(pass_, pass) != pass)
        wishChanged();
}

Range Session::range() const {
    return outline() ? visibleRange(range_, *outline()) : Range{};
}

void Session::setRange(Range range) {
    if (outline() && range.begin == 0 && range.end >= outline()->length)
        range.end = none;
    if (std::exchange(range_, range) == range)
        return;
    wishChanged();
    emit rangeChanged();
}

void Session::select(u32 origin) {
    if (wanted_.run.spec.data && origin >= wanted_.run.spec.data->size())
        origin = none;
    if (std::exchange(selected_, origin) == origin)
        return;
    trail_.clear();
    followedPass_ = none;
    wishChanged();
    emit selectionChanged();
}

void Session::setShape(Pane pane, const std::optional<PaneShape>& shape) {
    const auto before = request(pane);
    shapes_[pane] = shape;
    if (request(pane) != before)
        wishChanged();
}

void Session::cancel() {
    if (!awaited() || !outline())
        return;
    const JobKind cancelled = kind_;
    abandon();
    if (cancelled == JobKind::Open)
        returnToShown();
    else
        settleForShown();
    schedule();
}

void Session::holdMeasuring(bool hold) {
    holdMeasuring_ = hold;
    if (kind_ == JobKind::Measure)
        abandon();
    scheduleTimer_.start(0);
}

std::shared_ptr<JobState> Session::borrow(std::function<Worker::Reply(std::span<Run* const>, const Progress&)> job,
                                          Worker::Failed failed) {
    if (kind_ == JobKind::Measure)
        abandon();
    scheduleTimer_.start(0);
    return worker_.post(
        [this, job = std::move(job)](const Progress& progress) {
            const std::vector<Run*> runs = keeper_.runs();
            if (runs.empty())
                throw Error("the run is still opening");
            return job(runs, progress);
        },
        std::move(failed));
}

const Frame* Session::frameOf(u32 pass) const {
    const auto& shown = data_[Pane::Main];
    return shown && shown->request.pass == pass ? shown->frame.get() : nullptr;
}

std::vector<RunOpener> Session::shownRuns() const {
    std::vector<RunOpener> runs = {shown_.run};
    if (shown_.rival)
        runs.push_back(shown_.rival->beside(shown_.run.spec));
    return runs;
}

const std::shared_ptr<const Outline>& Session::timelineOutline() const {
    return outline(lastPass() > outline()->lastPass() ? Pane::Rival : Pane::Main);
}

bool Session::isCurrent(Pane pane) const {
    return !mustOpen_ && (!request(pane) || served_[pane] == request(pane));
}

bool Session::isSettled() const {
    return !mustOpen_ && !anyOf(lacking()) && !lacksTrail();
}

std::optional<ViewRequest> Session::request(Pane pane) const {
    const auto& shape = shapes_[pane];
    if (!shape || (pane == Pane::Rival && !wanted_.rival))
        return std::nullopt;
    return ViewRequest{.kind = shape->kind,
                       .pass = pass_,
                       .range = range_,
                       .size = shape->size,
                       .selected = selected_,
                       .textScale = shape->textScale};
}

PaneRequests Session::lacking() const {
    PaneRequests requests;
    for (const Pane pane : allPanes) {
        if (!isCurrent(pane))
            requests[pane] = request(pane);
    }
    return requests;
}

bool Session::lacksTrail() const {
    return selected_ != none && followedPass_ != pass_;
}

void Session::reopen() {
    abandon();
    stalled_ = false;
    mustOpen_ = true;
    scheduleTimer_.start(0);
}

void Session::wishChanged() {
    idleTimer_.stop();
    if (job_ && kind_ == JobKind::Measure)
        abandon();
    if (!job_)
        scheduleTimer_.start(0);
    else if (kind_ != JobKind::Open && !overtakeTimer_.isActive())
        overtakeTimer_.start(static_cast<int>(std::max<qint64>(0, overtakeGraceMs - job_->age.elapsed())));
}

void Session::abandon() {
    overtakeTimer_.stop();
    idleTimer_.stop();
    if (job_)
        std::exchange(job_, nullptr)->cancelled = true;
}

void Session::schedule() {
    if (job_ || stalled_ || !wanted_.run.spec.data)
        return;
    if (mustOpen_) {
        startOpening();
    } else if (anyOf(lacking())) {
        startGathering(mostUrgent(lacking(), *outline()));
    } else if (lacksTrail()) {
        startFollowing();
    } else if (outline() && !measured_ && !holdMeasuring_) {
        idleTimer_.start(kind_ == JobKind::Measure || RunKeeper::isSmall(*outline()) ? 0 : idlePauseMs);
    }
    emit awaitedChanged();
}

void Session::start(JobKind kind, Worker::Job job) {
    const auto conclude = [this](const Worker::Reply& reply) {
        job_.reset();
        overtakeTimer_.stop();
        reply();
        schedule();
    };
    kind_ = kind;
    job_ = worker_.post(
        [conclude, job = std::move(job)](const Progress& progress) -> Worker::Reply {
            return [conclude, reply = job(progress)] { conclude(reply); };
        },
        [this, conclude](const Failure& failure) { conclude([&] { fail(failure); }); });
}

void Session::fail(const Failure& failure) {
    if (failure.onDevice) {
        stalled_ = true;
        emit deviceFailed(failure.message);
        return;
    }
    switch (kind_) {
    case JobKind::Open:
        // If the run on screen cannot open again either, there is nothing left to go back to.
        stalled_ = !outline() || (!newRun_ && !wanted_.rival);
        if (!stalled_) {
            shown_.rival.reset();
            returnToShown();
        }
        break;
    case JobKind::Gather:
    case JobKind::Follow: settleForShown(); break;
    case JobKind::Measure: measured_ = true; break;
    }
    emit failed(failure.message);
}

void Session::returnToShown() {
    wanted_ = shown_;
    reopen();
    if (const auto& shown = data_[Pane::Main])
        selected_ = shown->request.selected;
    settleForShown();
    if (std::exchange(newRun_, false))
        emit runWithdrawn();
}

void Session::settleForShown() {
    if (const auto& shown = data_[Pane::Main]; shown && !isCurrent(Pane::Main)) {
        pass_ = shown->request.pass;
        setRange(shown->request.range);
        emit passWithdrawn();
    }
    // The other panes keep what they have until the next wish, or they would start the same slow work again.
    for (const Pane pane : allPanes)
        served_[pane] = request(pane);
    followedPass_ = pass_;
}

void Session::startOpening() {
    start(JobKind::Open, [this, runs = wanted_, requests = lacking()](const Progress& progress) -> Worker::Reply {
        const auto rival = runs.rival ? std::optional(runs.rival->beside(runs.run.spec)) : std::nullopt;
        keeper_.open(runs.run, runs.serial, rival, memoryBudget_, progress);
        PerPane<std::shared_ptr<const Outline>> outlines;
        for (const Pane pane : allPanes)
            outlines[pane] = keeper_.outline(pane);
        const PaneRequests asked = mostUrgent(requests, *outlines[Pane::Main]);
        return [this, outlines, lineup = keeper_.lineup(), asked, data = keeper_.gather(asked, progress)] {
            finishOpening(outlines, lineup, asked, data);
        };
    });
}

void Session::finishOpening(const PerPane<std::shared_ptr<const Outline>>& outlines, const Lineup& lineup,
                            const PaneRequests& asked, const PaneData& data) {
    shown_ = wanted_;
    outlines_ = outlines;
    lineup_ = lineup;
    served_ = asked;
    data_ = data;
    trail_.clear();
    followedPass_ = none;
    mustOpen_ = false;
    measured_ = false;
    pass_ = lesser(pass_, lastPass());
    if (range_.end != none && range_.end > outline()->length)
        range_ = {0, none};
    emit opened(std::exchange(newRun_, false));
    for (const Pane pane : allPanes)
        emit dataChanged(pane);
    emit metricsChanged();
    emit selectionChanged();
    emit rangeChanged();
}

void Session::startGathering(const PaneRequests& asked) {
    start(JobKind::Gather, [this, asked](const Progress& progress) -> Worker::Reply {
        return [this, asked, data = keeper_.gather(asked, progress)] {
            for (const Pane pane : allPanes) {
                // Another zoom or size gives idle time other pictures to prepare.
                if (asked[pane] && !RunKeeper::isSmall(*outline())) {
                    ViewRequest before = served_[pane].value_or(ViewRequest());
                    before.pass = asked[pane]->pass;
                    measured_ = measured_ && before == asked[pane];
                }
                if (asked[pane]) {
                    served_[pane] = asked[pane];
                    data_[pane] = data[pane];
                }
            }
            for (const Pane pane : allPanes) {
                if (asked[pane])
                    emit dataChanged(pane);
            }
        };
    });
}

void Session::startFollowing() {
    start(JobKind::Follow, [this, origin = selected_, pass = pass_](const Progress& progress) -> Worker::Reply {
        return [this, origin, pass, trail = keeper_.follow(origin, pass, progress)] {
            if (origin != selected_)
                return;
            trail_.insert(trail.begin(), trail.end());
            followedPass_ = pass;
            emit selectionChanged();
        };
    });
}

void Session::startMeasuring() {
    if (job_ || stalled_ || holdMeasuring_)
        return;
    PaneRequests requests;
    for (const Pane pane : allPanes)
        requests[pane] = request(pane);
    start(JobKind::Measure, [this, requests, pass = pass_](const Progress& progress) -> Worker::Reply {
        if (!keeper_.prepareSome(requests, progress))
            return [] {};
        return [this, measured = keeper_.measureSome(pass, progress)] { takeMetrics(measured); };
    });
}

void Session::takeMetrics(const Measured& measured) {
    measured_ = measured.complete;
    for (const Pane pane : {Pane::Main, Pane::Rival, Pane::Second}) {
        if (!data_[pane] || !RunKeeper::isCounted(*outline(pane)) ||
            (pane == Pane::Second && data_[pane]->request.kind != ViewKind::Schedule))
            continue;
        auto updated = std::make_shared<ViewData>(*data_[pane]);
        updated->metrics = pane == Pane::Rival ? measured.rival : measured.main;
        if (updated->other)
            updated->other->metrics = pane == Pane::Rival ? measured.main : measured.rival;
        data_[pane] = std::move(updated);
        emit dataChanged(pane);
    }
    emit metricsChanged();
}

} // namespace sortscope
