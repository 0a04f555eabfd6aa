#pragma once

#include "core/sorts/kernels/merging.h"

// Merging inside a tile of shared memory, a few keys to a thread.

namespace sortscope {

/// What one thread holds of a tile. Its loops are unrolled, so that the items stay in registers.
template <class Code, u32 Capacity = 16>
struct HeldItems {
    static constexpr u32 capacity = Capacity;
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
        DO_NOT_UNROLL
        for (u32 phase = 0; phase < mine.size(); phase += 2) {
            UNROLL
            for (u32 k = 0; k < capacity - 1; k += 2)
                order(k);
            if (phase + 1 < mine.size()) {
                UNROLL
                for (u32 k = 1; k < capacity - 1; k += 2)
                    order(k);
            }
        }
    }
};

/// A tile of `count` cells, cut into `items` for each thread.
struct TileCut {
    u32 items;
    u32 count;

    DEVICE Range cellsOf(const auto& thread) const {
        return {lesser(thread.id * items, count), lesser((thread.id + 1) * items, count)};
    }
    DEVICE MergeShare share(RunPair runs, u32 part) const { return shareOf(runs, part, items); }
};

/// The same where no thread has fewer.
template <u32 Items>
struct FullTileCut {
    static constexpr u32 items = Items;
    u32 count;

    static DEVICE Range cellsOf(const auto& thread) { return {thread.id * items, thread.id * items + items}; }
    static DEVICE MergeShare share(RunPair runs, u32 part) { return {runs, part * items, items}; }
};

/// An odd number of items keeps neighbouring threads in different banks. Fewer make a block end sooner, which counts
/// while there are too few blocks to fill the card.
inline constexpr u32 fewItems = 11;
inline constexpr u32 manyItems = 15;

/// Calls `work` with the block's TileCut. The usual ones have copies of their own, without bounds checks.
template <class BlockType>
DEVICE void withTileCut(BlockType& block, u32 items, u32 count, auto work) {
    if constexpr (BlockType::isTuned) {
        if (items == fewItems && count == block.threads * items)
            return work(FullTileCut<fewItems>{count});
        if (items == manyItems && count == block.threads * items)
            return work(FullTileCut<manyItems>{count});
    }
    work(TileCut{items, count});
}

/// The block merge sorts a tile of shared memory, until its runs are as long as `longestRun`. Equal keys keep their
/// order.
template <u32 Capacity, class Code>
DEVICE void sortInSharedMemory(auto& block, const Shared<Item<Code>>& tile, auto cut, u32 longestRun) {
    auto held = registers<HeldItems<Code, Capacity>>(block);
    block.step({"Each thread sorts up to {} key{s} in registers", cut.items}, [&](auto& thread) {
        held[thread].sort(thread, tile, cut.cellsOf(thread));
        held[thread].store(thread, tile, cut.cellsOf(thread));
    });
    for (u32 team = 2; team / 2 * cut.items < longestRun; team *= 2) {
        const u32 width = team / 2 * cut.items;
        block.step({"Teams of {} threads merge runs of up to {} into registers", team, width}, [&](auto& thread) {
            const u32 member = thread.id & (team - 1);
            const RunPair runs = runsAt((thread.id - member) * cut.items, width, cut.count);
            held[thread].merge(thread, tile, cut.share(runs, member));
        });
        block.step({"Write the runs of up to {} back to the tile", 2 * width},
                   [&](auto& thread) { held[thread].store(thread, tile, cut.cellsOf(thread)); });
    }
}

} // namespace sortscope
