#include "ui/views/array/stage.h"

#include "core/model/replay.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>
#include <unordered_map>
#include <unordered_set>

namespace sortscope {
namespace {

class StageBuilder {
public:
    StageBuilder(const Frame& frame, Cursor cursor) : frame_(frame), view_(frame.after().range) {
        if (frame.steps.empty())
            cursor = {cursor.pass};
        stage_.moment = momentAt(frame, cursor);
        const Range range = stage_.moment.events;
        now_ = stage_.moment.played.subspan(range.begin, range.size());
        soFar_ = stage_.moment.played.first(range.end);
    }

    Stage build() && {
        findEvent();
        findTick();
        findCopy();
        markLiveCells();
        findMoves();
        findComparators();
        findShuffles();
        findUsedBuffers();
        findBuckets();
        findCuts();
        for (const u32 pivot : stage_.moment.pivots)
            stage_.pivots.push_back(soFar_[pivot]);
        stage_.owners = findOwners(frame_, stage_.moment);
        return std::move(stage_);
    }

private:
    bool holdsElements(u32 buffer) const { return !frame_.buffers[buffer].info.isAside(); }
    bool inView(Place place) const { return view_.contains(stage_.column(place)); }
    u32 threadOf(const auto& record) const { return record.block * frame_.info().launch.threads + record.thread; }

    void mark(Place place, u8 fate) {
        const Range window = stage_.moment.buffers[place.buffer].after.range;
        if (window.contains(place.index) && place.index - window.begin < stage_.fates[place.buffer].size())
            stage_.fates[place.buffer][place.index - window.begin] |= fate;
    }

    /// A thread may compare a key that it holds in a register, after its cell has been overwritten.
    void forgetStaleCell(Event& event) const {
        const Row& row = stage_.moment.buffers[event.buffer].after;
        const auto isStale = [&](u32 index, u32 element) {
            return row.range.contains(index) && !row.values.empty() && row.values[index - row.range.begin] != element;
        };
        if (event.kind != EventKind::Compare || event.other == none || !frame_.outline->program)
            return;
        if (isStale(event.other, event.otherValue))
            event.other = none;
        else if (isStale(event.index, event.value))
            event.index = std::exchange(event.other, none);
    }

    void findEvent() {
        stage_.block = frame_.blocks.empty()                    ? none
                       : frame_.isInThreadOrder || now_.empty() ? frame_.blocks.front()
                                                                : now_.front().block;
        if (!stage_.moment.cursor.event || now_.empty())
            return;
        const Event& event = now_.back();
        stage_.event = event;
        forgetStaleCell(*stage_.event);
        stage_.block = event.block;
        for (auto earlier = soFar_.rbegin() + 1; earlier != soFar_.rend(); ++earlier) {
            if (earlier->thread != event.thread || earlier->block != event.block || earlier->step != event.step ||
                (earlier->kind != EventKind::Search && earlier->kind != EventKind::Load))
                break;
            if (earlier->kind == EventKind::Search)
                stage_.earlierProbes.push_back(*earlier);
        }
    }

    void findTick() {
        const Cursor& cursor = stage_.moment.cursor;
        if (!cursor.tick)
            return;
        for (Event event : now_) {
            forgetStaleCell(event);
            stage_.tickEvents.push_back(event);
        }
        for (const Event& later : stage_.moment.played.subspan(soFar_.size()))
            if (later.kind == EventKind::Search && later.step == cursor.step)
                searching_.insert(threadOf(later));
    }

    void markLiveCells() {
        for (u32 buffer = 0; buffer < frame_.buffers.size(); ++buffer)
            stage_.fates.emplace_back(holdsElements(buffer) ? stage_.moment.buffers[buffer].after.values.size() : 0);
        std::unordered_map<u32, Place> latest;
        for (const Move& move : copied_)
            latest[move.origin] = move.from;
        const auto replay = [&](std::span<const Event> events) {
            for (const Event& event : stage_.insidePass() ? events : events.first(0)) {
                if (event.kind == EventKind::Store && holdsElements(event.buffer)) {
                    latest[event.value] = {event.buffer, event.index};
                } else if (frame_.outline->program && exchanges(event) && holdsElements(event.buffer)) {
                    latest[event.value] = {event.buffer, event.other};
                    latest[event.otherValue] = {event.buffer, event.index};
                }
            }
        };
        replay(soFar_.first(soFar_.size() - now_.size()));
        markLive(Stage::LiveBefore, &BufferState::before, frame_.source, latest);
        replay(now_);
        if (!stage_.insidePass())
            latest.clear();
        markLive(Stage::LiveAfter, &BufferState::after, stage_.insidePass() ? frame_.source : frame_.target, latest);
    }

    void markLive(Stage::Fate fate, Row BufferState::*side, u32 home, const std::unordered_map<u32, Place>& latest) {
        const bool throughIndices = frame_.buffers[frame_.target].info.content == Content::Indices;
        for (u32 buffer = 0; buffer < frame_.buffers.size(); ++buffer) {
            const BufferState& state = stage_.moment.buffers[buffer];
            const Row& row = state.*side;
            // Keys that are read through indices never move, and so never go stale.
            const bool permanent = throughIndices && state.info.content == Content::Elements;
            for (u32 cell = 0; cell < row.values.size() && holdsElements(buffer); ++cell) {
                const Place place{buffer, row.range.begin + cell};
                const auto stored = latest.find(row.values[cell]);
                const bool isLatest = stored == latest.end() ? buffer == home : stored->second.buffer == buffer;
                // The target still holds what an earlier pass left, which may include the same element. A user's
                // program also copies keys within a buffer.
                const bool isLeftOver = ((buffer == frame_.target && buffer != stage_.readFrom) ||
                                         (frame_.outline->program && frame_.outline->can.tellTiesApart)) &&
                                        stored != latest.end() && stored->second != place;
                if (permanent || (isLatest && !isLeftOver)) {
                    mark(place, fate);
                    noteLevel(place, row.values[cell]);
                }
            }
        }
    }

    void noteLevel(Place place, u32 origin) {
        if (origin >= frame_.outline->n || !inView(place))
            return;
        // These pass over a NaN.
        stage_.leastLevel = std::fmin(stage_.leastLevel, frame_.outline->level(origin));
        stage_.greatestLevel = std::fmax(stage_.greatestLevel, frame_.outline->level(origin));
    }

    /// A pass that leaves the array in its buffer may still read it from a copy in another, or make that copy.
    void findCopy() {
        stage_.readFrom = frame_.source;
        stage_.writtenTo = frame_.target;
        if (frame_.source != frame_.target)
            return;
        std::unordered_map<u32, Place> loadedFrom;
        std::vector<Move> moves;
        for (const Event& event : frame_.events) {
            if (!holdsElements(event.buffer) || frame_.buffers[event.buffer].info.space != MemorySpace::Global)
                continue;
            if (event.kind == EventKind::Load && event.buffer == frame_.source &&
                frame_.info().shape != PassShape::Count)
                return;
            if (event.kind == EventKind::Load)
                loadedFrom[event.value] = {event.buffer, event.index};
            else if (event.kind == EventKind::Store && loadedFrom.contains(event.value))
                moves.push_back({event.value, loadedFrom[event.value], {event.buffer, event.index}});
        }
        copied_ = std::move(moves);
        if (copied_.empty())
            return;
        stage_.readFrom = copied_.front().from.buffer;
        if (stage_.readFrom == frame_.source)
            stage_.writtenTo = copied_.front().to.buffer;
    }

    void findMoves() {
        for (const Move& move : copied_.empty() || stage_.insidePass() ? stage_.moment.moves : copied_) {
            if (move.origin == none || (!inView(move.from) && !inView(move.to)))
                continue;
            stage_.moves.push_back(move);
            mark(move.to, Stage::Filled);
            if (stage_.leavesItsCell(move))
                mark(move.from, Stage::Vacated);
        }
        // Tall bars come first, so that short ones pass in front of them.
        const Outline& outline = *frame_.outline;
        std::ranges::stable_sort(stage_.moves, std::greater(), [&](const Move& move) {
            const float level = outline.isPadding(move.origin) ? 2 : outline.level(move.origin);
            return std::isnan(level) ? 2 : level;
        });
    }

    void findComparators() {
        std::unordered_set<u32> used;
        for (const Event& event : now_) {
            const Place first{event.buffer, event.index};
            const Place last{event.buffer, event.other};
            if (event.kind != EventKind::Comparator || (!inView(first) && !inView(last)))
                continue;
            const bool drawn = stage_.insidePass() || frame_.buffers[event.buffer].info.space == MemorySpace::Global;
            if (!drawn || !used.insert(stage_.column(first)).second || !used.insert(stage_.column(last)).second) {
                stage_.comparators.clear();
                return;
            }
            stage_.comparators.push_back(event);
        }
    }

    void findShuffles() {
        for (const Event& event : now_)
            if (event.kind == EventKind::Shuffle && stage_.insidePass() && !stage_.event &&
                holdsElements(event.buffer) && event.index != event.other && inView({event.buffer, event.index}))
                stage_.shuffles.push_back(event);
    }

    void findUsedBuffers() {
        stage_.isUsed.resize(frame_.buffers.size());
        stage_.isUsed[frame_.source] = stage_.isUsed[frame_.target] = true;
        for (const Event& event : frame_.events)
            stage_.isUsed[event.buffer] = true;
    }

    void findBuckets() {
        std::map<u32, Event> byOrigin;
        for (const Event& event : soFar_)
            if (event.kind == EventKind::Classify && inView({event.buffer, event.index}))
                byOrigin[event.value] = event;
        std::map<std::pair<u32, u32>, u32> labelled;
        for (const auto& [origin, event] : byOrigin)
            labelled[{event.buffer, event.index}] = origin;
        // Once other keys take those cells, the labels would seem to be theirs.
        const auto displaces = [&](const Event& event) {
            const auto cell =
                event.kind == EventKind::Store ? labelled.find({event.buffer, event.index}) : labelled.end();
            return cell != labelled.end() && cell->second != event.value;
        };
        if (labelled.empty() || std::ranges::any_of(soFar_, displaces))
            return;
        for (const auto& [origin, event] : byOrigin)
            stage_.buckets.push_back(event);
    }

    /// Whether the search for a split has ended by now.
    bool isFound(const MergeSplit& split) const {
        if (const Cursor& cursor = stage_.moment.cursor; cursor.tick)
            return split.step < cursor.step || (split.step == cursor.step && !searching_.contains(threadOf(split)));
        const auto who = [](const auto& record) { return std::tuple(record.step, record.block, record.thread); };
        if (!stage_.event || who(split) != who(*stage_.event))
            return !stage_.event || who(split) < who(*stage_.event);
        for (const Event& later : std::span(frame_.events).subspan(soFar_.size()))
            if (who(later) != who(split) || later.kind == EventKind::Search)
                return who(later) != who(split);
        return true;
    }

    void findCuts() {
        for (const MergeSplit& split : frame_.splits) {
            if (frame_.info().shape != PassShape::Split || !isFound(split))
                continue;
            for (const auto& [run, taken] :
                 {std::pair(split.left, split.fromLeft), std::pair(split.right, split.fromRight)})
                if (const Place cut{split.buffer, run.begin + taken};
                    split.fromLeft + split.fromRight > 0 && inView(cut))
                    stage_.cuts.push_back(cut);
        }
    }

    const Frame& frame_;
    Range view_;
    Stage stage_;
    /// The moves of a whole pass that reads from a copy or makes one; else empty.
    std::vector<Move> copied_;
    /// The events of the moment, and all those of the pass up to its end.
    std::span<const Event> now_;
    std::span<const Event> soFar_;
    /// At a tick: the threads whose binary search goes on.
    std::unordered_set<u32> searching_;
};

} // namespace

bool Stage::leavesItsCell(const Move& move) const {
    const BufferState& buffer = moment.buffers[move.from.buffer];
    const u32 cell = move.from.index - buffer.before.range.begin;
    return move.from.buffer == move.to.buffer && cell < buffer.before.values.size() &&
           buffer.before.values[cell] == move.origin && buffer.after.values[cell] != move.origin;
}

Stage stageAt(const Frame& frame, Cursor cursor) {
    return StageBuilder(frame, cursor).build();
}

} // namespace sortscope
