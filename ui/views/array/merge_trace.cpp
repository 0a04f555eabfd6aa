#include "ui/views/array/merge_trace.h"

#include "ui/views/array/parts.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

namespace sortscope {
namespace {

constexpr u32 longestKnownMerge = 8192;

const MergeSplit* chooseMerge(const Frame& frame, const Moment& moment, u32 followed) {
    const auto load = std::ranges::find_if(frame.events, [&](const Event& event) {
        return event.value == followed && event.kind == EventKind::Load && !frame.buffers[event.buffer].info.isAside();
    });
    const u32 step = moment.cursor.step.value_or(none);
    const Event* actor = moment.cursor.event && !moment.events.empty() ? &eventsSoFar(moment).back() : nullptr;
    const u32 block = actor ? actor->block : load != frame.events.end() ? load->block : none;
    const u32 index = load != frame.events.end() ? load->index : none;
    const auto rank = [&](const MergeSplit& split) {
        const bool isGlobal = frame.buffers[split.buffer].info.space == MemorySpace::Global;
        return std::tuple(split.step, split.block == block, actor && split.thread == actor->thread,
                          isGlobal && Range{split.left.begin, split.right.end}.contains(index));
    };
    const MergeSplit* chosen = nullptr;
    for (const MergeSplit& split : frame.splits)
        if (split.step <= step && !split.left.empty() && !split.right.empty() &&
            !frame.buffers[split.buffer].info.isAside() && (!chosen || rank(split) > rank(*chosen)))
            chosen = &split;
    return chosen;
}

/// What the two runs hold when their step begins.
std::vector<u32> keysOfRuns(const Frame& frame, const MergeSplit& merge) {
    std::vector<u32> origins(merge.left.size() + merge.right.size(), none);
    const auto put = [&](u32 index, u32 origin) {
        if (merge.left.contains(index))
            origins[index - merge.left.begin] = origin;
        else if (merge.right.contains(index))
            origins[merge.left.size() + index - merge.right.begin] = origin;
    };
    const Row& row = frame.buffers[merge.buffer].before;
    for (u32 cell = 0; cell < row.values.size(); ++cell)
        put(row.range.begin + cell, row.values[cell]);
    for (const Event& event : std::span(frame.events).first(frame.steps[merge.step].events.end))
        if (event.buffer == merge.buffer &&
            event.kind == (event.step < merge.step ? EventKind::Store : EventKind::Load))
            put(event.index, event.value);
    return origins;
}

bool sortsBefore(const RunSpec& spec, u32 a, u32 b) {
    const auto compare = [&](const auto& keys) {
        if (std::isnan(static_cast<double>(keys[b])))
            return !std::isnan(static_cast<double>(keys[a]));
        return spec.descending ? keys[a] > keys[b] : keys[a] < keys[b];
    };
    return std::visit(compare, spec.data->keys);
}

/// The searches find only points on it. The left run wins ties, as it does in them.
std::vector<MergeTrace::Point> pathThrough(const RunSpec& spec, const MergeTrace& trace) {
    std::vector<MergeTrace::Point> path(1);
    const u32 lefts = trace.left.size();
    for (MergeTrace::Point at; at.diagonal() < trace.total(); path.push_back(at)) {
        const bool takesRight =
            at.left == lefts || (at.right < trace.right.size() &&
                                 sortsBefore(spec, trace.origins[lefts + at.right], trace.origins[at.left]));
        ++(takesRight ? at.right : at.left);
    }
    return path;
}

} // namespace

std::optional<MergeTrace> traceMerge(const Frame& frame, const Moment& moment, u32 followed) {
    const MergeSplit* merge = chooseMerge(frame, moment, followed);
    if (!merge)
        return std::nullopt;
    MergeTrace trace{merge->buffer, merge->left, merge->right};
    std::map<std::pair<u32, u32>, u32> shareOfThread;
    for (const MergeSplit& split : frame.splits) {
        if (split.step != merge->step || split.buffer != merge->buffer || split.left != merge->left ||
            split.right != merge->right)
            continue;
        const u32 diagonal = split.fromLeft + split.fromRight;
        shareOfThread[{split.block, split.thread}] = static_cast<u32>(trace.shares.size());
        trace.shares.push_back({split.block, split.thread, diagonal, diagonal - lesser(diagonal, trace.right.size()),
                                lesser(diagonal, trace.left.size())});
    }

    const auto shareOf = [&](const Event& event) {
        const auto found = event.step == merge->step && event.buffer == merge->buffer
                               ? shareOfThread.find({event.block, event.thread})
                               : shareOfThread.end();
        return found == shareOfThread.end() ? none : found->second;
    };
    const auto isOnGrid = [&](const Event& event) {
        return trace.left.contains(event.index) && trace.right.contains(event.other) && shareOf(event) != none;
    };
    // Those still to come are all that a thread does, less what it has done.
    std::vector<u32> merges(trace.shares.size());
    for (const Event& event : frame.events)
        if (event.kind == EventKind::Merge && isOnGrid(event))
            ++merges[shareOf(event)];
    for (const Event& event : eventsSoFar(moment)) {
        if ((event.kind != EventKind::Search && event.kind != EventKind::Merge) || !isOnGrid(event))
            continue;
        MergeTrace::Share& share = trace.shares[shareOf(event)];
        if (event.kind == EventKind::Merge) {
            ++share.merged;
            continue;
        }
        const MergeTrace::Point cell{event.index - trace.left.begin, event.other - trace.right.begin};
        share.probes.push_back(cell);
        (event.outcome ? share.low : share.high) = cell.left + event.outcome;
    }
    for (std::size_t share = 0; share < merges.size(); ++share)
        trace.shares[share].goesOn = trace.shares[share].merged < merges[share];
    for (const Event& event : eventsInHand(moment))
        if (const u32 share = shareOf(event); trace.current == none && share != none &&
                                              (!trace.shares[share].isFound() || event.kind == EventKind::Search))
            trace.current = share;

    if (trace.total() <= longestKnownMerge && !frame.after().summary)
        trace.origins = keysOfRuns(frame, *merge);
    if (!trace.origins.empty() && std::ranges::max(trace.origins) < frame.outline->n)
        trace.path = pathThrough(frame.outline->spec, trace);
    return trace;
}

} // namespace sortscope
