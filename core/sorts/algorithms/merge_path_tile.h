#pragma once

#include "core/sorts/kernels/merging.h"

// Merging inside a tile of shared memory, a few keys to a thread.

namespace sortscope {

/// What one thread holds of a tile. Its loops are unrolled, so that the items stay in registers.
template <class Code>
struct HeldItems {
    static constexpr u32 capacity = 16;
    Item<Code> item[capacity];

    DEVICE void merge(auto& thread, const Shared<Item<Code>>& tile, MergeShare share) {
        if (share.count == 0)
            return;
        MergeCursor<Shared<Item<Code>>> cursor(thread, tile, share.runs, share.diagonal);
        UNROLL
        for (u32 k = 0; k < capacity; ++k)
            if (k < share.count)
                item[k] = cursor.next(thread);
    }

    /// The thread's cells of two merges that lie side by side. One thread may finish the first and begin the second.
    DEVICE void mergeEither(auto& thread, const Shared<Item<Code>>& tile, RunPair first, RunPair second, Range mine) {
        if (mine.empty())
            return;
        const RunPair runs = mine.begin < first.end ? first : second;
        MergeCursor<Shared<Item<Code>>> cursor(thread, tile, runs, mine.begin - runs.begin);
        UNROLL
        for (u32 k = 0; k < capacity; ++k) {
            if (k < mine.size()) {
                if (k > 0 && mine.begin + k == first.end)
                    cursor.moveTo(thread, second, 0, 0);
                item[k] = cursor.next(thread);
            }
        }
    }

    DEVICE void store(auto& thread, const Shared<Item<Code>>& tile, Range mine) const {
        UNROLL
        for (u32 k = 0; k < capacity; ++k)
            if (k < mine.size())
                thread.store(tile, mine.begin + k, item[k]);
    }

    /// Odd-even transposition, which is stable and needs no indexing by variables.
    DEVICE void sort(auto& thread, const Shared<Item<Code>>& tile, Range mine) {
        UNROLL
        for (u32 k = 0; k < capacity; ++k)
            item[k] = k < mine.size() ? thread.load(tile, mine.begin + k) : Item<Code>{paddingKey<Code>, none};
        const auto order = [&](u32 k) {
            const bool swaps = item[k].key > item[k + 1].key;
            if (k + 1 < mine.size())
                thread.compared(EventKind::Comparator, tile, mine.begin + k, item[k], mine.begin + k + 1, item[k + 1],
                                swaps);
            swapIf(swaps, item[k], item[k + 1]);
        };
        for (u32 phase = 0; phase < mine.size(); ++phase) {
            if (phase % 2 == 0) {
                UNROLL
                for (u32 k = 0; k < capacity; k += 2)
                    order(k);
            } else {
                UNROLL
                for (u32 k = 1; k < capacity - 1; k += 2)
                    order(k);
            }
        }
    }
};

/// The `items` cells of a tile of `count` that belong to a thread.
DEVICE Range cellsOf(const auto& thread, u32 items, u32 count) {
    return {lesser(thread.id * items, count), lesser((thread.id + 1) * items, count)};
}

} // namespace sortscope
