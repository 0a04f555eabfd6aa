#include "core/model/moment.h"

#include "core/model/replay.h"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <unordered_set>

namespace sortscope {
namespace {

u32* cellAt(const BufferInfo& buffer, Row& row, u32 index) {
    const u32 column = index % buffer.length;
    if (row.values.empty() || !row.range.contains(column))
        return nullptr;
    return &row.values[std::size_t{index / buffer.length} * row.range.size() + column - row.range.begin];
}

/// Follows elements through the events: where each was first seen in `range`, and where it was last put.
std::vector<Move> movesByEvents(const Frame& frame, std::span<const Event> played, Range range) {
    std::unordered_map<u32, Place> lastSeen;
    std::unordered_map<u32, Move> journeys;
    std::vector<u32> order;
    for (u32 i = 0; i < range.end; ++i) {
        const Event& event = played[i];
        if (frame.buffers[event.buffer].info.isAside())
            continue;
        const auto seen = [&](u32 origin, Place place) {
            lastSeen[origin] = place;
            if (i >= range.begin)
                journeys.try_emplace(origin, Move{origin, place, place});
        };
        const auto put = [&](u32 origin, Place place) {
            if (i >= range.begin) {
                // An element that nobody loaded is a new copy of a key, or an index that was just made up for the key
                // at that index. What else a user's program makes up comes from nowhere.
                const OddElement* odd = frame.outline->odd(origin);
                const auto known = lastSeen.find(odd && !lastSeen.contains(origin) ? odd->copyOf : origin);
                const bool isMadeUp = frame.outline->program && origin >= frame.outline->n;
                const bool isUnseen = isMadeUp || frame.eventWindow;
                const Place from =
                    known != lastSeen.end() ? known->second : Place{frame.source, isUnseen ? none : origin};
                Move& move = journeys.try_emplace(origin, Move{origin, from}).first->second;
                if (move.thread == none)
                    order.push_back(origin);
                move = {origin, move.from, place, event.block, event.thread};
            }
            lastSeen[origin] = place;
        };
        const Place here = {event.buffer, event.index};
        const Place there = {event.buffer, event.other};
        if (event.kind == EventKind::Load) {
            seen(event.value, here);
        } else if (event.kind == EventKind::Store) {
            put(event.value, here);
        } else if (event.kind == EventKind::Comparator || event.kind == EventKind::Swap) {
            seen(event.value, here);
            seen(event.otherValue, there);
            if (exchanges(event)) {
                put(event.value, there);
                put(event.otherValue, here);
            }
        }
    }
    std::vector<Move> moves;
    for (const u32 origin : order)
        if (const Move& move = journeys[origin]; move.from != move.to)
            moves.push_back(move);
    return moves;
}

/// Matches the two windows by origin. The events supply the ends that lie outside them.
std::vector<Move> movesOfPass(const Frame& frame) {
    const Row& before = frame.before();
    const Row& after = frame.after();
    std::unordered_map<u32, Move> moves;
    const auto moveOf = [&](u32 origin) -> Move& {
        return moves.try_emplace(origin, Move{origin, {frame.source, none}, {frame.target, none}}).first->second;
    };
    for (u32 i = 0; i < before.values.size(); ++i)
        moveOf(before.values[i]).from.index = before.range.begin + i;
    for (u32 i = 0; i < after.values.size(); ++i)
        moveOf(after.values[i]).to.index = after.range.begin + i;
    // A new copy sets out from its key. A key that a recording loses, or a value that it makes up, goes nowhere.
    for (auto& [element, move] : moves)
        if (const OddElement* odd = frame.outline->odd(element);
            odd && move.from.index == none && moves.contains(odd->copyOf))
            move.from = moves.at(odd->copyOf).from;
    if (frame.info().shape == PassShape::Unknown)
        std::erase_if(
            moves, [](const auto& entry) { return entry.second.from.index == none || entry.second.to.index == none; });

    for (const Event& event : frame.events) {
        const BufferInfo& buffer = frame.buffers[event.buffer].info;
        if (buffer.space != MemorySpace::Global || buffer.isAside())
            continue;
        const auto found = moves.find(event.value);
        if (found == moves.end())
            continue;
        Move& move = found->second;
        if (event.kind == EventKind::Load && move.from.index == none && !before.range.contains(event.index) &&
            buffer.content == frame.buffers[frame.source].info.content)
            move.from.index = event.index;
        const bool leavesView = !after.range.contains(move.to.index) && !after.range.contains(event.index);
        if (event.kind == EventKind::Store && event.buffer == frame.target &&
            (event.index == move.to.index || leavesView))
            move = {move.origin, move.from, {frame.target, event.index}, event.block, event.thread};
    }

    // A user's program may leave a cell of the target as it was, with the key that belongs there.
    const auto wasThere = [&](const Move& move) {
        const Row& old = frame.buffers[frame.target].before;
        return frame.outline->program && !frame.events.empty() && frame.info().shape != PassShape::Unknown &&
               move.thread == none && old.range.contains(move.to.index) && !old.values.empty() &&
               old.values[move.to.index - old.range.begin] == move.origin;
    };
    std::vector<Move> changed;
    for (const auto& [origin, move] : moves)
        if (move.from != move.to && !wasThere(move))
            changed.push_back(move);
    std::ranges::sort(changed, {}, [](const Move& move) { return std::pair(move.to.index, move.from.index); });
    return changed;
}

void applyEvents(std::span<const Event> events, std::vector<BufferState>& buffers) {
    for (const Event& event : events)
        applyEvent(event, buffers[event.buffer].info, buffers[event.buffer].after);
}

std::vector<BufferState> buffersAround(const Frame& frame, std::span<const Event> played, Range events) {
    std::vector<BufferState> buffers;
    buffers.reserve(frame.buffers.size());
    for (const BufferState& buffer : frame.buffers)
        buffers.push_back({buffer.info, {}, buffer.before});
    // The new chunks form with the last event, or at once in a buffer that is being filled.
    const auto formChunks = [&] {
        buffers[frame.target].after.chunks = frame.after().chunks;
        buffers[frame.target].after.chunkCount = frame.after().chunkCount;
    };
    if (frame.source != frame.target)
        formChunks();
    applyEvents(played.first(events.begin), buffers);
    for (BufferState& buffer : buffers)
        buffer.before = buffer.after;
    applyEvents(played.subspan(events.begin, events.size()), buffers);
    if (events.end == frame.events.size())
        formChunks();
    return buffers;
}

} // namespace

void applyEvent(const Event& event, const BufferInfo& buffer, Row& row) {
    const auto set = [&](u32 index, u32 value) {
        if (u32* cell = cellAt(buffer, row, index))
            *cell = event.kind == EventKind::Add ? *cell + value : value;
    };
    if (event.kind == EventKind::Store || event.kind == EventKind::Add) {
        set(event.index, event.value);
    } else if (exchanges(event)) {
        set(event.index, event.otherValue);
        set(event.other, event.value);
    }
}

void listTicks(Frame& frame) {
    for (Step& step : frame.steps) {
        std::vector<bool> hasEvents;
        for (const Event& event : std::span(frame.events).subspan(step.events.begin, step.events.size())) {
            if (event.tick >= hasEvents.size())
                hasEvents.resize(2 * std::size_t{event.tick} + 1);
            hasEvents[event.tick] = true;
        }
        for (u32 tick = 0; tick < hasEvents.size(); ++tick)
            if (hasEvents[tick])
                step.ticks.push_back(tick);
    }
}

Cursor settle(const Frame& frame, Cursor cursor) {
    if (!cursor.step || frame.steps.empty())
        return {cursor.pass};
    Cursor settled{cursor.pass, lesser(*cursor.step, static_cast<u32>(frame.steps.size()) - 1)};
    const Step& step = frame.steps[*settled.step];
    if (cursor.event && !step.events.empty())
        settled.event = lesser(*cursor.event, step.events.size() - 1);
    else if (cursor.tick && !step.ticks.empty())
        settled.tick = *std::ranges::lower_bound(step.ticks, lesser(*cursor.tick, step.ticks.back()));
    return settled;
}

std::vector<u32> eventsAt(const Frame& frame, Cursor cursor) {
    cursor = settle(frame, cursor);
    const Range all = cursor.step ? frame.steps[*cursor.step].events : Range{0, static_cast<u32>(frame.events.size())};
    if (cursor.event)
        return {all.begin + *cursor.event};
    std::vector<u32> numbers;
    for (u32 number = all.begin; number < all.end; ++number)
        if (!cursor.tick || frame.events[number].tick == *cursor.tick)
            numbers.push_back(number);
    return numbers;
}

std::vector<SourceLine> linesAt(const Frame& frame, Cursor cursor) {
    std::set<SourceLine> lines;
    for (const u32 number : frame.outline->program ? eventsAt(frame, cursor) : std::vector<u32>())
        if (const SourceLine line = frame.lineOf(frame.events[number]); line.isKnown())
            lines.insert(line);
    return {lines.begin(), lines.end()};
}

Moment momentAt(const Frame& frame, Cursor cursor) {
    cursor.pass = frame.pass;
    cursor = settle(frame, cursor);
    Moment moment{.cursor = cursor, .played = frame.events};
    if (!cursor.step) {
        moment.events = {0, static_cast<u32>(frame.events.size())};
        moment.buffers = frame.buffers;
        moment.moves = movesOfPass(frame);
    } else {
        const Range step = moment.events = frame.steps[*cursor.step].events;
        if (cursor.event)
            moment.events = {step.begin + *cursor.event, step.begin + *cursor.event + 1};
        if (cursor.tick) {
            std::vector<Event> events = frame.events;
            const std::span ofStep = std::span(events).subspan(step.begin, step.size());
            std::ranges::stable_sort(ofStep, {}, &Event::tick);
            const auto startOf = [&](u32 tick) {
                return step.begin +
                       static_cast<u32>(std::ranges::lower_bound(ofStep, tick, {}, &Event::tick) - ofStep.begin());
            };
            moment.events = {startOf(*cursor.tick), startOf(*cursor.tick + 1)};
            moment.reordered = std::make_shared<const std::vector<Event>>(std::move(events));
            moment.played = *moment.reordered;
        }
        moment.buffers = buffersAround(frame, moment.played, moment.events);
        moment.moves = movesByEvents(frame, moment.played, moment.events);
    }
    for (u32 i = 0; i < moment.events.end; ++i)
        if (moment.played[i].kind == EventKind::Pivot)
            moment.pivots.push_back(i);
    return moment;
}

std::vector<u32> arrayAfter(const Frame& frame, const Moment& moment) {
    if (moment.events.end == frame.events.size())
        return frame.after().values;
    const Row& source = moment.buffers[frame.source].after;
    std::vector<u32> origins = source.values;
    // A block that has written its tile out is done with it.
    std::unordered_set<u32> hasStored;
    for (const Event& event : moment.played.first(moment.events.end))
        if (event.kind == EventKind::Store && event.buffer == frame.target)
            hasStored.insert(event.block);
    for (const BufferState& tile : moment.buffers) {
        if (tile.info.space != MemorySpace::Shared || tile.info.content != Content::Elements ||
            hasStored.contains(tile.info.block))
            continue;
        for (u32 i = 0; i < tile.after.values.size(); ++i)
            if (tile.after.values[i] != none && source.range.contains(tile.info.anchor + i) && !origins.empty())
                origins[tile.info.anchor + i - source.range.begin] = tile.after.values[i];
    }
    // Tiles that are gathered from all over the array stand for it only once every block has filled its own.
    const auto distinct = [](const std::vector<u32>& all) { return std::unordered_set(all.begin(), all.end()).size(); };
    return distinct(origins) < distinct(source.values) ? source.values : origins;
}

} // namespace sortscope
