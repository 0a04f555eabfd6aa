#include "ui/session/run_keeper.h"

#include <QDeadlineTimer>

#include <algorithm>

namespace sortscope {
namespace {

constexpr u64 smallRunCells = 1 << 18;
constexpr u32 longestCheapTrail = 64;
constexpr u32 longestCheaplyFollowed = 1 << 16;
constexpr int measuringSliceMs = 400;

/// Whether a run keeps all that this view asks of it.
bool isKept(ViewKind kind) {
    return kind == ViewKind::Array || kind == ViewKind::Cells || kind == ViewKind::Dots || kind == ViewKind::Passes ||
           kind == ViewKind::Source;
}

/// The first launch that has no counts yet, or `none`.
u32 firstUnmeasured(const Run& run) {
    const auto& metrics = run.metrics();
    const auto found = std::find_if(metrics.begin() + 1, metrics.end(), [](const auto& pass) { return !pass.counts; });
    return found == metrics.end() ? none : static_cast<u32>(found - metrics.begin());
}

void measureUntil(Run& run, QDeadlineTimer deadline, const Progress& progress) {
    // Growing batches suit both 65,536 tiny passes and 300 that take a second each.
    for (u32 batch = 1, pass = firstUnmeasured(run); pass != none && !deadline.hasExpired(); batch *= 2) {
        run.measure(lesser(pass + batch - 1, run.outline()->lastPass()), progress);
        pass = firstUnmeasured(run);
    }
}

} // namespace

void RunKeeper::changeBackend(BackendFactory factory) {
    main_.reset();
    rival_.reset();
    backend_.reset();
    factory_ = std::move(factory);
}

void RunKeeper::open(const RunOpener& main, u32 serial, const std::optional<RunOpener>& rival, u64 memoryBudget,
                     const Progress& progress) {
    // The old runs go first, so that their memory serves the new ones.
    if (std::exchange(serial_, serial) != serial)
        main_.reset();
    rival_.reset();
    previous_ = {};
    prepared_ = {};
    if (!backend_)
        backend_ = factory_();
    const u64 share = rival ? memoryBudget / 2 : memoryBudget;
    const auto start = [&](const RunOpener& opener) {
        auto run = opener.open(backend_, share, progress);
        if (isSmall(*run->outline()))
            run->measure(none, progress);
        return run;
    };
    if (main_)
        main_->setMemoryBudget(share);
    else
        main_ = start(main);
    if (rival)
        rival_ = start(*rival);
    lineup_ = rival_ ? Lineup(*main_, *rival_, progress) : Lineup(main_->outline()->lastPass());
}

std::shared_ptr<const Outline> RunKeeper::outline(Pane pane) const {
    return runOf(pane) ? runOf(pane)->outline() : nullptr;
}

std::vector<Run*> RunKeeper::runs() const {
    std::vector<Run*> runs = {main_.get(), rival_.get()};
    std::erase(runs, nullptr);
    return runs;
}

bool RunKeeper::isSmall(const Outline& outline) {
    return u64{outline.length} * outline.passes.size() <= smallRunCells;
}

u32 RunKeeper::passOf(Pane pane, u32 cursorPass) const {
    return pane == Pane::Rival ? lineup_.second(cursorPass) : lesser(cursorPass, main_->outline()->lastPass());
}

PaneData RunKeeper::gather(const PaneRequests& requests, const Progress& progress) {
    PaneData data;
    for (const Pane pane : allPanes) {
        Run* run = runOf(pane);
        auto request = requests[pane];
        if (!run || !request || !viewApplies(request->kind, *run->outline()))
            continue;
        const u32 pass = request->pass;
        request->pass = passOf(pane, pass);
        request->countsLater = true;
        const bool sameView = previous_[pane] && previous_[pane]->request.kind == request->kind;
        data[pane] = previous_[pane] = gatherView(*run, *request, sameView ? previous_[pane].get() : nullptr, progress);
        if (pane == Pane::Rival)
            data[pane] = besideRun(data[pane], *main_, {}, false, progress);
        else if (rival_)
            data[pane] = besideRun(data[pane], *rival_, lineup_.playedBySecond(pass), pane == Pane::Second, progress);
    }
    return data;
}

Trail RunKeeper::follow(u32 origin, u32 pass, const Progress& progress) {
    const Outline& outline = *main_->outline();
    pass = lesser(pass, outline.lastPass());
    // Inside a pass, the path ends with the one before.
    const u32 history = lesser(pass, outline.length <= longestCheaplyFollowed ? longestCheapTrail : 1);
    Trail trail = {{0, origin}};
    for (u32 each = pass - history; each <= pass; ++each)
        trail[each] = main_->locate(each, origin, progress);
    return trail;
}

bool RunKeeper::prepareSome(PaneRequests requests, const Progress& progress) {
    u32 end = 0;
    for (const Pane pane : allPanes) {
        const Run* run = runOf(pane);
        std::optional<ViewRequest>& request = requests[pane];
        if (request && run && run->outline()->can.rerun && !isSmall(*run->outline()) && isKept(request->kind)) {
            request->pass = 0;
            end = greater(end, run->outline()->lastPass() + 1);
        } else {
            request.reset();
        }
    }
    if (std::exchange(prepared_, requests) != requests)
        preparedPasses_ = 0;
    // Where the pictures cannot all be kept, going to the end at least lays the checkpoints.
    if (end > mostPreparedPasses && preparedPasses_ < end) {
        for (Run* run : runs())
            run->row(run->outline()->lastPass(), {{0, 1}}, progress);
        preparedPasses_ = end;
    }

    const QDeadlineTimer deadline(measuringSliceMs);
    for (PaneData data; preparedPasses_ < end && !deadline.hasExpired(); ++preparedPasses_) {
        progress.report(preparedPasses_, end);
        for (const Pane pane : allPanes) {
            if (std::optional<ViewRequest> request = requests[pane]) {
                request->pass = preparedPasses_;
                data[pane] = gatherView(*runOf(pane), *request, data[pane].get(), progress);
            }
        }
    }
    return preparedPasses_ >= end;
}

Measured RunKeeper::measureSome(u32 pass, const Progress& progress) {
    Measured measured{.complete = true};
    for (const Pane pane : {Pane::Main, Pane::Rival}) {
        Run* run = runOf(pane);
        if (!run || !isCounted(*run->outline()))
            continue;
        const u32 shown = passOf(pane, pass);
        // What a program's log lacks will never be counted.
        const bool isLogged = run->outline()->program != nullptr;
        if (isLogged)
            run->measure(none, progress);
        else if (shown > 0 && !run->metrics()[shown].counts)
            run->measurePass(shown, progress);
        else
            measureUntil(*run, QDeadlineTimer(measuringSliceMs), progress);
        (pane == Pane::Main ? measured.main : measured.rival) = run->metrics();
        measured.complete = measured.complete && (isLogged || firstUnmeasured(*run) == none);
    }
    return measured;
}

} // namespace sortscope
