#include "core/model/caption.h"

#include "core/base/text.h"
#include "core/model/replay.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace sortscope {
namespace {

std::string passOutcome(const Outline& outline, const PassInfo& pass, const Counts& counts) {
    switch (pass.shape) {
    case PassShape::Input:
        return outline.n < 2          ? ""
               : counts.descents == 0 ? "they are already in order"
                                      : withNumbers(counts.descents == 1 ? "{} pair of neighbours is out of order"
                                                                         : "{} pairs of neighbours are out of order",
                                                    {counts.descents});
    case PassShape::Layer:
        return counts.comparisons == 0 ? "nothing is compared"
                                       : withNumbers("{} of {} swapped", {counts.swaps, counts.comparisons});
    case PassShape::Layers: return withNumbers("{} of {} comparator{s} swapped", {counts.swaps, counts.comparisons});
    case PassShape::Merge:
    case PassShape::Split:
        return withNumbers("{} thread{s} made {} comparison{s}", {counts.activeThreads, counts.comparisons});
    case PassShape::Partition:
        return withNumbers("{} comparison{s} and {} swap{s}", {counts.comparisons, counts.swaps});
    case PassShape::Count:
        return withNumbers(pass.launch.blocks == 1 ? "{} block wrote its counts to the table"
                                                   : "{} blocks wrote their counts to the table",
                           {pass.launch.blocks});
    case PassShape::Scatter: return withNumbers("{} key{s} written", {counts.moves});
    case PassShape::Scan:
    case PassShape::Prepare:
    case PassShape::Unknown: break;
    }
    return {};
}

std::string stepOutcome(std::span<const Event> events) {
    const auto count = [&](std::initializer_list<EventKind> kinds) -> u64 {
        return std::ranges::count_if(
            events, [&](const Event& event) { return std::ranges::find(kinds, event.kind) != kinds.end(); });
    };
    const u64 swaps = std::ranges::count_if(events, exchanges);
    if (const u64 comparators = count({EventKind::Comparator}))
        return withNumbers("{} of {} swapped", {swaps, comparators});
    if (const u64 comparisons = count({EventKind::Merge, EventKind::Search, EventKind::Minimum, EventKind::ScanUp,
                                       EventKind::ScanDown, EventKind::Compare}))
        return withNumbers(swaps > 0 ? "{} comparison{s} and {} swap{s}" : "{} comparison{s}", {comparisons, swaps});
    if (const u64 classified = count({EventKind::Classify}))
        return withNumbers("{} key{s} looked at", {classified});
    if (const u64 shuffles = count({EventKind::Shuffle}))
        return withNumbers("{} lane{s} took part", {shuffles});
    const u64 loads = count({EventKind::Load});
    const u64 stores = count({EventKind::Store});
    if (loads > 0 && stores > 0)
        return withNumbers("{} load{s} and {} store{s}", {loads, stores});
    return loads + stores == 0 ? "" : withNumbers(loads > 0 ? "{} load{s}" : "{} store{s}", {loads + stores});
}

class EventNarrator {
public:
    EventNarrator(const Frame& frame, const Event& event)
        : frame_(frame), event_(event), buffer_(frame.buffers[event.buffer].info) {}

    /// The intent, without its subject, and the outcome.
    std::pair<std::string, std::string> tell() const {
        const std::string a = value(event_.value);
        const std::string b = value(event_.otherValue);
        const bool yes = event_.outcome;
        switch (event_.kind) {
        case EventKind::Load: return {fmt::format("loads {} from {}", a, cell(event_.index)), ""};
        case EventKind::Store:
            return {buffer_.isRegisters ? fmt::format("now holds {} in its register", a)
                                        : fmt::format("stores {} to {}", a, cell(event_.index)),
                    ""};
        case EventKind::Add: return {fmt::format("adds {} to {}", a, cell(event_.index)), ""};
        case EventKind::Comparator: return {fmt::format("compares {} and {}", a, b), yes ? "they swap" : "they stay"};
        case EventKind::Swap: return {fmt::format("swaps {} and {}", a, b), ""};
        case EventKind::Merge:
            return {fmt::format("compares the heads {} and {}", a, b),
                    "it takes " + (yes ? b + " from the right" : a + " from the left")};
        case EventKind::Search:
            return {fmt::format("probes {} at {} against {}", a, cell(event_.index), b),
                    yes ? "the search goes on to the right" : "the search goes on to the left"};
        case EventKind::Minimum:
            return {fmt::format("compares {} with {}, the best so far", a, b), yes ? a + " takes over" : b + " holds"};
        case EventKind::Pivot: return {fmt::format("takes {} at {} as a pivot", a, cell(event_.index)), ""};
        case EventKind::ScanUp:
            return {fmt::format("compares {} at the left cursor with the pivot {}", a, b),
                    yes ? "the cursor moves on" : "the cursor stops"};
        case EventKind::ScanDown:
            return {fmt::format("compares {} at the right cursor with the pivot {}", a, b),
                    yes ? "the cursor moves on" : "the cursor stops"};
        case EventKind::Classify:
            return {fmt::format("looks at {}", a), "its bucket is " + frame_.info().bucketName(event_.other)};
        case EventKind::Compare: return {fmt::format("compares {} and {}", a, b), ""};
        case EventKind::Shuffle:
            return {fmt::format("offers {} in a shuffle", a),
                    fmt::format("it gets {} from thread {}", b, event_.other)};
        case EventKind::StrayLoad:
        case EventKind::StrayStore:
            return {fmt::format("{} {}[{}]", event_.kind == EventKind::StrayLoad ? "loads from" : "stores to",
                                buffer_.name, static_cast<std::int32_t>(event_.index)),
                    "there is no such cell"};
        }
        return {};
    }

private:
    std::string value(u32 reported) const {
        if (reported == none)
            return "nothing";
        if (buffer_.content == Content::Table)
            return buffer_.texts || frame_.outline->program ? buffer_.tableText(reported) : std::to_string(reported);
        const std::string key = frame_.outline->isPadding(reported) ? "padding" : frame_.outline->text(reported);
        return buffer_.content == Content::Indices ? fmt::format("index {} ({})", reported, key) : key;
    }

    std::string cell(u32 index) const {
        if (buffer_.rows() == 1)
            return fmt::format("{}[{}]", buffer_.name, index);
        return fmt::format("{}[{}][{}]", buffer_.name, buffer_.rowNames[index / buffer_.length],
                           index % buffer_.length);
    }

    const Frame& frame_;
    const Event& event_;
    const BufferInfo& buffer_;
};

std::string subjectOf(const Frame& frame, const Event& event) {
    const bool namesBlock = frame.info().launch.blocks > 1;
    if (event.isBroadcast && frame.info().launch.threads > 1)
        return namesBlock ? withNumbers("Every thread of block {} ", {event.block}) : "Every thread ";
    return withNumbers(namesBlock ? "Thread {} of block {} " : "Thread {} ", {event.thread, event.block});
}

/// The verb of an access, for one thread and for several, and the word before its buffer. Empty for any other event.
std::array<std::string_view, 3> accessWords(EventKind kind) {
    switch (kind) {
    case EventKind::Load:
    case EventKind::StrayLoad: return {"loads", "load", "from"};
    case EventKind::Store:
    case EventKind::StrayStore: return {"stores", "store", "to"};
    case EventKind::Add: return {"adds", "add", "to"};
    case EventKind::Shuffle: return {"shuffles", "shuffle", ""};
    default: return {};
    }
}

std::string joinedWithAnd(const std::vector<std::string>& parts) {
    return parts.size() == 1 ? parts.front()
                             : fmt::format("{} and {}", fmt::join(parts.begin(), parts.end() - 1, ", "), parts.back());
}

/// The intent and the outcome of a tick in which several threads act.
std::pair<std::string, std::string> tellOfThreads(const Frame& frame, std::span<const Event> events) {
    std::map<std::pair<EventKind, std::string>, u64> deeds;
    std::set<std::pair<u32, u32>> threads;
    std::vector<Event> verdicts;
    u64 busy = 0;
    for (const Event& event : events) {
        if (accessWords(event.kind)[0].empty()) {
            verdicts.push_back(event);
        } else if (threads.emplace(event.block, event.thread).second) {
            const u32 count = event.isBroadcast ? frame.info().launch.threads : 1;
            deeds[{event.kind, frame.buffers[event.buffer].info.name}] += count;
            busy += count;
        }
    }
    std::vector<std::string> parts;
    for (const auto& [deed, count] : deeds) {
        const auto words = accessWords(deed.first);
        parts.push_back(withNumbers(parts.empty() ? "{} thread{s} " : "{} ", {count}) + std::string(words[count > 1]) +
                        (deed.first == EventKind::Shuffle ? "" : fmt::format(" {} {}", words[2], deed.second)));
    }
    std::string intent = parts.empty() ? "The threads work in their registers" : "At once, " + joinedWithAnd(parts);
    // Outside a window, threads act unseen.
    const u64 idle = frame.eventWindow ? 0 : frame.blocks.size() * frame.info().launch.threads - busy;
    if (idle > 0 && busy > 0)
        intent += withNumbers(idle == 1 ? ", while {} waits" : ", while {} wait", {idle});
    return {intent, stepOutcome(verdicts)};
}

std::pair<std::string, std::string> tellOfTick(const Frame& frame, std::span<const Event> events) {
    const auto isByAnother = [&](const Event& event) {
        return event.block != events.front().block || event.thread != events.front().thread;
    };
    if (events.size() > 3 || std::ranges::any_of(events, isByAnother))
        return tellOfThreads(frame, events);
    std::vector<std::string> deeds;
    std::string outcome;
    for (const Event& event : events) {
        auto [deed, result] = EventNarrator(frame, event).tell();
        deeds.push_back(std::move(deed));
        outcome = result.empty() ? outcome : result;
    }
    return {subjectOf(frame, events.front()) + joinedWithAnd(deeds), outcome};
}

/// What a count leaves out.
std::string scopeOf(const Frame& frame) {
    return frame.eventWindow ? " among the keys in view"
           : frame.blocks.size() < frame.info().launch.blocks
               ? withNumbers(" in the {} block{s} in view", {frame.blocks.size()})
               : "";
}

Caption tickCaption(const Frame& frame, u32 stepIndex, u32 tick) {
    const Step& step = frame.steps[stepIndex];
    const Cursor cursor{frame.pass, stepIndex, std::nullopt, tick};
    std::vector<Event> events;
    for (const u32 number : eventsAt(frame, cursor))
        events.push_back(frame.events[number]);
    std::vector<u32> lines;
    for (const SourceLine line : linesAt(frame, cursor))
        lines.push_back(line.number);
    auto [intent, outcome] = tellOfTick(frame, events);
    if (events.size() > 3)
        intent += scopeOf(frame);
    if (step.holdsThreadsBack)
        intent += " (threads that share a cell take turns, in the order in which they ran)";
    std::string title = withNumbers("Pass {}, step {}, modelled tick {}", {frame.pass, stepIndex + 1, tick + 1});
    if (!frame.eventWindow)
        title += withNumbers(" of {}", {step.ticks.back() + 1});
    if (!lines.empty() && lines.size() <= 3)
        title += fmt::format(": line{} {}", lines.size() > 1 ? "s" : "", fmt::join(lines, ", "));
    return {title, intent, outcome};
}

} // namespace

Caption passCaption(const Outline& outline, u32 pass, const std::optional<Counts>& counts) {
    const PassInfo& info = outline.passes[pass];
    return {outline.passNoun + withNumbers(" {} of {}: ", {pass, outline.lastPass()}) + info.label(), info.purpose,
            counts ? passOutcome(outline, info, *counts) : ""};
}

Caption captionAt(const Frame& frame, Cursor cursor, const std::optional<Counts>& counts) {
    cursor = settle(frame, cursor);
    if (!cursor.step)
        return passCaption(*frame.outline, frame.pass, counts);
    if (cursor.tick)
        return tickCaption(frame, *cursor.step, *cursor.tick);
    const std::size_t stepIndex = *cursor.step;
    const Step& step = frame.steps[stepIndex];
    const std::span events = std::span(frame.events).subspan(step.events.begin, step.events.size());
    if (!cursor.event) {
        std::string outcome = stepOutcome(events);
        if (!outcome.empty())
            outcome += scopeOf(frame);
        return {withNumbers("Pass {}, step {} of {}: ", {frame.pass, stepIndex + 1, frame.steps.size()}) +
                    frame.info().label(),
                step.title, outcome};
    }
    const std::size_t eventIndex = *cursor.event;
    const Event& event = events[eventIndex];
    auto [intent, outcome] = EventNarrator(frame, event).tell();
    const SourceLine line = frame.lineOf(event);
    return {
        withNumbers("Pass {}, step {}, event {} of {}", {frame.pass, stepIndex + 1, eventIndex + 1, events.size()}) +
            (line.isKnown() ? fmt::format(": line {}", line.number) : ""),
        subjectOf(frame, event) + intent, std::move(outcome)};
}

} // namespace sortscope
