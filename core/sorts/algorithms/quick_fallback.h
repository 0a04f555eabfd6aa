#pragma once

#include "core/sorts/kernels/copy.h"
#include "core/sorts/kernels/merging.h"
#include "core/sorts/plan/planner.h"

// What keeps the quicksorts from going quadratic: ranges that are still long at the depth limit are merge sorted.

namespace sortscope {

template <class Code>
struct CopyArray {
    static constexpr auto name = "copyArray";
    static constexpr u32 perThread = 4;
    Items<Code> from;
    Items<Code> to;

    DEVICE void operator()(auto& block) const {
        const u32 offset = block.id * block.threads * perThread;
        const u32 count = lesser(block.threads * perThread, from.length - offset);
        block.step("Copy the array to the other buffer",
                   [&](auto& thread) { copyCells<perThread>(thread, from, offset, to, offset, count); });
    }
};

/// Each range is cut into shares of `share` elements. The threads of range r start at thread ranges[FirstThread][r].
struct RangeSharing {
    enum Row : u32 { Begin, End, FirstThread };
    Table ranges;
    u32 width;
    u32 share;

    DEVICE MergeShare shareFor(auto& thread) const {
        u32 range = 0;
        for (u32 past = ranges.length; past - range > 1;) {
            const u32 middle = (range + past) / 2;
            (thread.load(ranges, ranges.at(FirstThread, middle)) <= thread.global ? range : past) = middle;
        }
        const u32 member = thread.global - thread.load(ranges, ranges.at(FirstThread, range));
        const u32 part = member % (2 * width / share);
        const u32 begin = thread.load(ranges, ranges.at(Begin, range)) + (member - part) * share;
        return shareOf(runsAt(begin, width, thread.load(ranges, ranges.at(End, range))), part, share);
    }
};

/// Sorts each of the ranges. The array ends up in `from`.
template <class Code>
void mergeSortRanges(Planner& planner, Items<Code>& from, Items<Code>& to, const std::vector<Range>& ranges,
                     TaskQueue queue) {
    const u32 n = planner.n();
    const std::string group = "past max-depth";
    queue.sorter = "merge";
    queue.passes.begin = planner.nextPass();
    const LaunchShape copyGrid = gridOf(divideUp(n, CopyArray<Code>::perThread));
    planner.launch(CopyArray<Code>{from, to}, copyGrid,
                   {.shape = PassShape::Prepare,
                    .group = group,
                    .detail = "copy",
                    .purpose = withNumbers("With {} range{s} left at the depth limit, merge sort takes over, and first "
                                           "copies the array to the other buffer",
                                           {ranges.size()}),
                    .uses = {from.id, to.id},
                    .blocks = blocksOver(evenRanges(n, copyGrid.threads * CopyArray<Code>::perThread))});

    u32 longest = 0;
    for (const Range range : ranges)
        longest = greater(longest, range.size());
    for (u32 width = 1; width < longest; width *= 2) {
        const u32 share = lesser(2 * width, longestShare<Code>(n));
        const Pieces shares = piecesOf(ranges, share);
        const Table table =
            planner.table("ranges", {"begin", "end", "first thread"}, "range", rangeCells(ranges, shares.first));
        const LaunchShape grid = gridOf(shares.list.count);
        planner.launch(MergeRuns<Code, RangeSharing>{from, to, {table, width, share}}, grid,
                       {.shape = PassShape::Merge,
                        .group = group,
                        .detail = labelWith("chunks of {}", {2 * width}),
                        .purpose = withNumbers("Runs of up to {} are merged in pairs within each range that is left, "
                                               "and any run with no partner is copied",
                                               {width}),
                        .uses = {from.id, to.id, table.id},
                        .array = to.id,
                        .chunks = Chunking::among(n, {{piecesOf(ranges, 2 * width).list, ChunkRole::Forward}}),
                        .blocks = blocksOfThreads(grid.threads, shares.list)});
        std::swap(from, to);
    }
    queue.passes.end = planner.nextPass();
    planner.queue(std::move(queue), listedRanges(ranges));
}

inline std::string mergeFallbackRule(const Settings& settings) {
    return withNumbers("Whatever is still unsorted at depth {} is merge sorted, bottom-up.",
                       {settings.at("max-depth")});
}

} // namespace sortscope
