#include "core/recorded/play/chunks.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace sortscope {
namespace {

Range spanOfBoth(Range a, Range b) {
    return a.empty() ? b : b.empty() ? a : Range{lesser(a.begin, b.begin), greater(a.end, b.end)};
}

Range columnsTouched(const Playback& playback, u32 pass) {
    const KeyTrail& trail = *playback.trail;
    Range touched;
    const auto touch = [&](u32 array, u32 offset) {
        const u32 cell = offset / trail.fieldOf(array).stride;
        if (const u32 region = trail.regionOf(array, cell); region != none) {
            const u32 column = cell - trail.regions()[region].firstCell;
            touched = spanOfBoth(touched, {column, column + 1});
        }
    };
    for (const Access& access : accessesOf(playback.capture, playback.launchOf(pass)))
        if (access.touchesMemory() && !(access.flags & Access::Missed))
            touch(access.array, access.offset);
    for (const Stretch& change : playback.capture.launches[playback.launchOf(pass) - 1].changes) {
        touch(change.array, change.offset);
        touch(change.array, change.offset + static_cast<u32>(change.bytes.size()) - 1);
    }
    return touched;
}

/// The ascending stretches, if they are longer than chance makes them. Otherwise one open chunk.
std::vector<Chunk> naturalRuns(std::span<const u64> ranks) {
    constexpr u32 leastMeanLength = 8;
    const auto length = static_cast<u32>(ranks.size());
    std::vector<Chunk> chunks;
    for (u32 begin = 0; begin < length; begin = chunks.back().range.end) {
        if (chunks.size() >= length / leastMeanLength)
            return {{{0, length}}};
        const auto end = static_cast<u32>(std::is_sorted_until(ranks.begin() + begin, ranks.end()) - ranks.begin());
        chunks.push_back({{begin, end}, ChunkRole::Forward});
    }
    return chunks;
}

} // namespace

std::vector<Chunk> sortedRuns(const Playback& playback, std::span<const u32> cells) {
    std::vector<u64> ranks(std::ranges::find(cells, none) - cells.begin());
    std::ranges::transform(cells.first(ranks.size()), ranks.begin(),
                           [&](u32 element) { return playback.namer->rankOf(element); });
    return sortedRuns(playback, std::move(ranks));
}

std::vector<Chunk> sortedRuns(const Playback& playback, std::vector<u64> ranks) {
    const Outline& outline = *playback.outline;
    const auto length = static_cast<u32>(ranks.size());
    if (outline.spec.descending)
        std::ranges::transform(ranks, ranks.begin(), std::bit_not());
    u32 width = 0;
    for (u32 index = 1; index < length && width != 1; ++index)
        if (ranks[index] < ranks[index - 1])
            width = std::gcd(width, index);
    const auto alternates = [&](u32 run) {
        for (u32 index = 1; index < length; ++index)
            if (index % run != 0 &&
                (index / run % 2 == 0 ? ranks[index] < ranks[index - 1] : ranks[index] > ranks[index - 1]))
                return false;
        return true;
    };
    bool isAlternating = false;
    for (u32 run = std::bit_floor(greater(length, 2) - 1); run > width && width > 0; run /= 2)
        if (alternates(run))
            width = run, isAlternating = true;
    if (!playback.capture.device.empty() && !isAlternating && width > 0 && length == outline.length &&
        (width == 1 || width > length / 2))
        return naturalRuns(ranks);
    if (width == 1 || length < outline.n || (!isAlternating && width > length / 2 && !std::has_single_bit(width)))
        return {{{0, outline.length}}};
    width = width == 0 ? outline.length : width;
    std::vector<Chunk> chunks;
    for (u32 begin = 0; begin < outline.length; begin += width)
        chunks.push_back({{begin, lesser(begin + width, outline.length)},
                          isAlternating && chunks.size() % 2 == 1 ? ChunkRole::Reverse : ChunkRole::Forward});
    return chunks;
}

TaskTree launchTree(const Playback& playback) {
    const u32 passes = playback.passes.size();
    const auto launchOf = [&](u32 pass) -> const CapturedLaunch& {
        return playback.capture.launches[playback.launchOf(pass) - 1];
    };
    // By pass. The rest of a launch that has waited counts as its child here, and joins its task below.
    std::vector<u32> parents(passes + 1);
    std::vector<bool> isInTree(passes + 1);
    for (u32 pass = 1; pass <= passes; ++pass)
        if (const u32 parent = launchOf(pass).parent; playback.passes.contains(parent))
            isInTree[pass] = isInTree[parents[pass] = parent + 1 - playback.passes.begin] = true;
    std::vector<Range> ranges(passes + 1);
    for (u32 pass = passes; pass > 0; --pass)
        if (isInTree[pass]) {
            ranges[pass] = spanOfBoth(ranges[pass], columnsTouched(playback, pass));
            ranges[parents[pass]] = spanOfBoth(ranges[parents[pass]], ranges[pass]);
        }
    TaskTree tree;
    std::vector<u32> taskOf(passes + 1, none);
    for (u32 pass = 1; pass <= passes; ++pass) {
        const u32 parent = taskOf[parents[pass]];
        if (launchOf(pass).resumesParent && parent != none) {
            tree.queues[taskOf[pass] = parent].passes.end = pass + 1;
        } else if (isInTree[pass]) {
            taskOf[pass] = static_cast<u32>(tree.tasks.size());
            tree.tasks.push_back({ranges[pass], parent, taskOf[pass]});
            tree.queues.push_back({parent == none ? 0 : tree.queues[parent].depth + 1,
                                   launchOf(pass).kernel,
                                   parents[pass],
                                   {pass, pass + 1},
                                   1});
        }
    }
    return tree;
}

TaskTree tasksInView(const TaskTree& whole, const Viewport& viewport, u32 length) {
    const Range view = clampedRange(viewport, length);
    TaskTree tree{whole.queues};
    std::vector<u32> places(whole.tasks.size(), none);
    for (u32 number = 0; number < whole.tasks.size(); ++number) {
        const Task& task = whole.tasks[number];
        if (!task.range.overlaps(view))
            continue;
        if (u64{task.range.size()} * viewport.columns < view.size()) {
            ++tree.queues[task.queue].folded;
            continue;
        }
        places[number] = static_cast<u32>(tree.tasks.size());
        tree.tasks.push_back({task.range, task.parent == none ? none : places[task.parent], task.queue});
    }
    return tree;
}

} // namespace sortscope
