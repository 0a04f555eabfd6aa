#include "ui/code/seeker.h"

#include "ui/code/run_marks.h"

#include <algorithm>

namespace sortscope {
namespace {

/// So few cells that each shows its key.
constexpr u32 cellsAroundFinding = 32;
/// A picture of no more cells than this needs no zoom.
constexpr u32 legibleCells = 64;

Cursor cursorOfEvent(const Frame& frame, u32 event) {
    const u32 step = frame.events[event].step;
    return {frame.pass, step, event - frame.steps[step].events.begin};
}

/// The line's first event after `from`, or for a barrier the first step that it ends. With no `from`, in all the pass.
std::optional<Cursor> nextOnLine(const Frame& frame, SourceLine line, const std::optional<Cursor>& from) {
    if (from && !from->step)
        return std::nullopt;
    const std::vector<SourceLine>& sites = frame.outline->program->sites;
    const auto isOnLine = [&](const Event& event) { return sites[event.site] == line; };
    if (std::ranges::any_of(frame.events, isOnLine)) {
        const Range events = from ? frame.steps[*from->step].events : Range();
        const auto found =
            std::find_if(frame.events.begin() + (from && from->event ? events.begin + *from->event + 1 : events.end),
                         frame.events.end(), isOnLine);
        if (found == frame.events.end())
            return std::nullopt;
        return cursorOfEvent(frame, static_cast<u32>(found - frame.events.begin()));
    }
    for (u32 step = from ? *from->step + 1 : 0; step < frame.steps.size(); ++step)
        if (frame.steps[step].firstLine.file == line.file && frame.steps[step].lastLineNumber == line.number)
            return Cursor{frame.pass, step};
    return std::nullopt;
}

/// Where the line runs. For a line of the kernel that touches no memory, the nearest below it that does; but between
/// the kernel's own steps, a step in the helpers that it calls.
std::optional<Cursor> nextFromLine(const Frame& frame, SourceLine line, const std::optional<Cursor>& from) {
    if (!frame.info().origin || (from && !from->step))
        return std::nullopt;
    const PassInfo::Origin& launch = *frame.info().origin;
    if (!isInKernel(launch, line) || nextOnLine(frame, line, std::nullopt))
        return nextOnLine(frame, line, from);
    const auto below = std::ranges::lower_bound(launch.lines, line);
    const bool hasBelow = below != launch.lines.end() && isInKernel(launch, *below);
    const bool hasAbove = below != launch.lines.begin() && isInKernel(launch, below[-1]);
    const auto holdsLine = [&](const Step& step) {
        return isInKernel(launch, step.firstLine) && step.firstLine <= line && line.number <= step.lastLineNumber;
    };
    const auto isInHelpers = [&](const Step& step) { return !isInKernel(launch, step.firstLine); };
    if (hasBelow &&
        (!hasAbove || std::ranges::any_of(frame.steps, holdsLine) || std::ranges::none_of(frame.steps, isInHelpers)))
        return nextOnLine(frame, *below, from);
    for (u32 step = from ? *from->step + 1 : 0; step < frame.steps.size(); ++step)
        if (isInHelpers(frame.steps[step]) || holdsLine(frame.steps[step]))
            return Cursor{frame.pass, step};
    return std::nullopt;
}

const FindingMark* markOf(const Frame& frame, u32 finding) {
    const auto found = std::ranges::find(frame.findings, finding, &FindingMark::finding);
    return found == frame.findings.end() ? nullptr : &*found;
}

/// The index of the array that a finding's cell is drawn at, or else the first that its thread's block works on.
std::optional<std::int64_t> placeOfFinding(const Frame& frame, u32 finding) {
    const FindingMark* mark = markOf(frame, finding);
    if (mark && mark->buffer != none && !frame.buffers[mark->buffer].info.isAside())
        return frame.buffers[mark->buffer].info.anchor + mark->index;
    for (const Event& event : frame.events)
        if (const BufferInfo& buffer = frame.buffers[event.buffer].info;
            event.block == frame.outline->program->findings[finding].witness.block && !buffer.isAside())
            return buffer.anchor + event.index;
    return std::nullopt;
}

} // namespace

Seeker::Seeker(Workspace& workspace, ProgramRunner& runner) : workspace_(workspace), runner_(runner) {
    connect(&workspace.session, &Session::opened, this, &Seeker::runOpened);
    connect(&workspace.session, &Session::dataChanged, this, &Seeker::arrive);
}

bool Seeker::goToLine(SourceLine line) {
    Session& session = workspace_.session;
    if (session.isOpening())
        return true;
    const Outline& outline = *session.outline();
    const Cursor now = workspace_.settledCursor();
    if (const Frame* frame = session.frameOf(now.pass)) {
        if (const auto next = nextFromLine(*frame, line, now)) {
            workspace_.player.jump(*next);
            return true;
        }
    }
    for (u32 ahead = 0; ahead < outline.lastPass(); ++ahead) {
        const u32 pass = (now.pass + ahead) % outline.lastPass() + 1;
        const PassInfo::Origin& launch = *outline.passes[pass].origin;
        if (line == launch.launchLine || line == launch.firstLine) {
            workspace_.player.jump({pass});
            return true;
        }
        if (std::ranges::binary_search(launch.lines, line) || isInKernel(launch, line)) {
            if (const auto& data = session.data(Pane::Main); data && data->frame && data->frame->after().summary)
                session.setRange(windowAt(session.range().begin, cellsAroundFinding, outline.length));
            aimAt(pass, [line](const Frame& frame) { return nextFromLine(frame, line, std::nullopt); });
            return true;
        }
    }
    return false;
}

void Seeker::goToFinding(u32 number) {
    Session& session = workspace_.session;
    const ProgramRecording* recording = session.shownRecording();
    if (!recording || session.isChangingRun() || number >= recording->report.findings.size())
        return;
    finding_ = number;
    isVisited_ = true;
    emit findingChanged();
    emit findingVisited();
    const Finding& finding = session.outline()->program->findings[number];
    if (finding.pass == none) {
        const u32 pass = recording->report.findings[number].pass;
        KeyChoice choice = recording->choice;
        choice.sort = 1;
        while (*choice.sort < recording->sorts.size() && pass >= recording->passesOf(*choice.sort - 1).end)
            ++*choice.sort;
        if (choice != recording->choice)
            runner_.choose(choice, [this, number] { awaited_ = number; });
        return;
    }
    const auto go = [this, number, finding, outline = session.outline()](std::optional<std::int64_t> place) {
        Session& session = workspace_.session;
        if (session.outline() != outline)
            return;
        if (outline->length <= legibleCells) {
            session.setRange({0, none});
        } else if (place) {
            const u32 cells = greater(cellsAroundFinding, 2 * lesser(finding.cells, outline->length));
            // Aligned where it can be, so that it holds whole warps and tiles.
            const std::int64_t begin = finding.cells > 1 ? *place - cells / 4 : *place - *place % cells;
            session.setRange(windowAt(static_cast<double>(begin), cells, outline->length));
        }
        aimAt(finding.pass, [number](const Frame& frame) -> std::optional<Cursor> {
            const FindingMark* mark = markOf(frame, number);
            return mark && mark->event != none ? std::optional(cursorOfEvent(frame, mark->event)) : std::nullopt;
        });
    };
    // Which cell of the picture it is about shows only in a frame that has its block.
    const auto look = [go, number, pass = finding.pass, opener = session.run()](
                          const std::shared_ptr<Backend>& backend, const Progress& progress) -> Worker::Reply {
        const Frame frame =
            opener.open(backend, 0, progress)->frame(pass, {{0, cellsAroundFinding}}, Logging::InView, progress);
        return [go, place = placeOfFinding(frame, number)] { go(place); };
    };
    workspace_.jobs.run(tr("Going to the finding"), this, look, "the finding");
}

void Seeker::goToNeighbour(bool forwards) {
    const ProgramRecording* recording = workspace_.session.shownRecording();
    const auto count = static_cast<u32>(recording ? recording->report.findings.size() : 0);
    if (count == 0)
        workspace_.notify(tr("This run has no findings."));
    else if (!isVisited_)
        goToFinding(forwards ? 0 : count - 1);
    else
        goToFinding((finding_ + (forwards ? 1 : count - 1)) % count);
}

void Seeker::aimAt(u32 pass, Aim aim) {
    aim_ = std::move(aim);
    aimedPass_ = pass;
    workspace_.player.jump({pass});
    arrive();
}

void Seeker::arrive() {
    const Session& session = workspace_.session;
    if (workspace_.player.cursor() != Cursor{aimedPass_})
        aim_ = nullptr;
    const Frame* frame = session.frameOf(aimedPass_);
    if (!aim_ || !frame || !session.isCurrent(Pane::Main))
        return;
    if (const auto cursor = std::exchange(aim_, nullptr)(*frame))
        workspace_.player.jump(*cursor);
}

void Seeker::runOpened(bool isNew) {
    if (!isNew)
        return;
    aim_ = nullptr;
    const auto& report = workspace_.session.outline()->program;
    finding_ = report && report->hasErrors() ? 0 : none;
    isVisited_ = false;
    emit findingChanged();
    if (awaited_ != none)
        goToFinding(std::exchange(awaited_, none));
}

} // namespace sortscope
