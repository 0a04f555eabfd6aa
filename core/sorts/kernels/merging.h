#pragma once

#include "core/sorts/kernels/comparator.h"

namespace sortscope {

/// Two neighbouring sorted runs: [begin, middle) and [middle, end).
struct RunPair {
    u32 begin;
    u32 middle;
    u32 end;

    HOST_DEVICE Range left() const { return {begin, middle}; }
    HOST_DEVICE Range right() const { return {middle, end}; }
};

/// The runs of `width` that become the chunk at `begin`, cut off at `limit`.
HOST_DEVICE RunPair runsAt(u32 begin, u32 width, u32 limit) {
    return {lesser(begin, limit), lesser(begin + width, limit), lesser(begin + 2 * width, limit)};
}

/// The co-rank is how many of the first `diagonal` elements of the merge come from the left run. It lies from the begin
/// of this range up to and including its end.
DEVICE Range coRankBounds(RunPair runs, u32 diagonal) {
    return {diagonal - lesser(diagonal, runs.right().size()), lesser(diagonal, runs.left().size())};
}

/// One look at that cross-diagonal of the merge grid. The left run wins ties, which keeps the merge stable.
DEVICE bool coRankExceeds(auto& thread, const auto& items, RunPair runs, u32 diagonal, u32 guess) {
    const u32 i = runs.begin + guess;
    const u32 j = runs.middle + diagonal - 1 - guess;
    const auto a = thread.load(items, i);
    const auto b = thread.load(items, j);
    return thread.compared(EventKind::Search, items, i, a, j, b, a.key <= b.key);
}

/// Finds the co-rank by binary search.
DEVICE u32 coRank(auto& thread, const auto& items, RunPair runs, u32 diagonal) {
    auto [low, high] = coRankBounds(runs, diagonal);
    while (low < high) {
        const u32 middle = (low + high) / 2;
        const bool takesLeft = coRankExceeds(thread, items, runs, diagonal, middle);
        low = takesLeft ? middle + 1 : low;
        high = takesLeft ? high : middle;
    }
    thread.foundSplit(items, runs.left(), runs.right(), low, diagonal - low);
    return low;
}

/// One thread's walk along the merge path.
template <class Buffer>
class MergeCursor {
public:
    using Cell = typename Buffer::Cell;

    /// Starts after the first `diagonal` elements of the merge.
    DEVICE MergeCursor(auto& thread, const Buffer& items, RunPair runs, u32 diagonal) : items_(items) {
        const u32 fromLeft = coRank(thread, items, runs, diagonal);
        moveTo(thread, runs, fromLeft, diagonal - fromLeft);
    }

    DEVICE void moveTo(auto& thread, RunPair runs, u32 fromLeft, u32 fromRight) {
        runs_ = runs;
        i_ = runs.begin + fromLeft;
        j_ = runs.middle + fromRight;
        if (i_ < runs.middle)
            left_ = thread.load(items_, i_);
        if (j_ < runs.end)
            right_ = thread.load(items_, j_);
    }

    /// Takes the lesser of the two heads, and loads the element behind it.
    DEVICE Cell next(auto& thread) {
        const bool hasLeft = i_ < runs_.middle;
        const bool hasRight = j_ < runs_.end;
        const bool rightIsLess = right_.key < left_.key;
        if (hasLeft && hasRight)
            thread.compared(EventKind::Merge, items_, i_, left_, j_, right_, rightIsLess);
        const bool takesRight = (!hasLeft) | (hasRight & rightIsLess);

        Cell taken = left_;
        Cell waiting = right_;
        swapIf(takesRight, taken, waiting);
        i_ += !takesRight;
        j_ += takesRight;
        const u32 behind = takesRight ? j_ : i_;
        left_ = behind < (takesRight ? runs_.end : runs_.middle) ? thread.load(items_, behind) : taken;
        right_ = waiting;
        swapIf(takesRight, left_, right_);
        return taken;
    }

private:
    Buffer items_;
    RunPair runs_;
    u32 i_;
    u32 j_;
    Cell left_{};
    Cell right_{};
};

/// The part of a merge that one thread does: `count` elements, after the first `diagonal`.
struct MergeShare {
    RunPair runs;
    u32 diagonal;
    u32 count;
};

/// Share number `part` of a merge that is cut into shares of `length`.
HOST_DEVICE MergeShare shareOf(RunPair runs, u32 part, u32 length) {
    const u32 total = runs.end - runs.begin;
    const u32 diagonal = lesser(part * length, total);
    return {runs, diagonal, lesser(length, total - diagonal)};
}

/// Merges pairs of runs from one buffer into the other. `Sharing` gives each thread its share.
template <class Code, class Sharing>
struct MergeRuns {
    static constexpr auto name = "mergeRuns";
    Items<Code> from;
    Items<Code> to;
    Sharing sharing;

    DEVICE void operator()(auto& block) const {
        block.step("Each thread merges its share of two runs, or copies a run that has no partner", [&](auto& thread) {
            const MergeShare share = sharing.shareFor(thread);
            if (share.count == 0)
                return;
            MergeCursor<Items<Code>> cursor(thread, from, share.runs, share.diagonal);
            for (u32 k = 0; k < share.count; ++k)
                thread.store(to, share.runs.begin + share.diagonal + k, cursor.next(thread));
        });
    }
};

/// The longest merge that one thread does alone. Small arrays keep one thread to a chunk, so that students see the
/// threads halve; in a large one that would leave a single thread to merge everything.
template <class Code>
u32 longestShare(u32 n) {
    if (n <= 1024)
        return 1024;
    // Shorter shares search more, but once a GPU is full of threads, long ones push each other out of its cache.
    return n <= 1 << 21 ? 32 : 64 / sizeof(Item<Code>);
}

} // namespace sortscope
