#pragma once

#include "core/sorts/algorithms/merge_path_tile.h"
#include "core/sorts/kernels/copy.h"

// Merge path over four runs at once, so that two levels cost one trip through global memory.

namespace sortscope {

/// Where an output tile lies in the merge of four runs of `width`.
struct FourWayLayout {
    static constexpr u32 ways = 4;
    u32 n;
    u32 tile;
    u32 width;

    DEVICE u32 diagonalOf(u32 index) const { return index % (ways * width / tile) * tile; }

    DEVICE Range run(u32 index, u32 r) const {
        const u32 begin = index * tile - diagonalOf(index) + r * width;
        return {lesser(begin, n), lesser(begin + width, n)};
    }
};

/// One thread for each output tile finds how many keys of each run come before that tile.
template <class Code>
struct PartitionFourRuns {
    static constexpr auto name = "partitionFourRuns";
    static constexpr u32 ways = FourWayLayout::ways;
    Items<Code> keys;
    Table splits;
    FourWayLayout layout;

    DEVICE void operator()(auto& block) const {
        block.step("Advance in the runs to the tile's first key", [&](auto& thread) {
            const u32 tile = thread.global;
            if (tile >= splits.length)
                return;
            Range rest[ways];
            UNROLL
            for (u32 r = 0; r < ways; ++r)
                rest[r] = layout.run(tile, r);

            // Look a quarter of the way ahead in each run. The least of those keys has fewer than `wanted` keys before
            // it, so its run can skip that far.
            for (u32 wanted = layout.diagonalOf(tile); wanted > 0;) {
                const u32 skip = divideUp(wanted, ways);
                Item<Code> ahead[ways];
                UNROLL
                for (u32 r = 0; r < ways; ++r)
                    ahead[r] = skip <= rest[r].size() ? thread.load(keys, rest[r].begin + skip - 1) : Item<Code>{};
                u32 leastAt = none;
                Item<Code> least = {};
                UNROLL
                for (u32 r = 0; r < ways; ++r) {
                    const u32 at = rest[r].begin + skip - 1;
                    if (skip <= rest[r].size() &&
                        (leastAt == none || thread.compared(EventKind::Minimum, keys, at, ahead[r], leastAt, least,
                                                            ahead[r].key < least.key))) {
                        leastAt = at;
                        least = ahead[r];
                    }
                }
                UNROLL
                for (Range& run : rest)
                    run.begin += run.contains(leastAt) ? skip : 0;
                wanted -= skip;
            }
            UNROLL
            for (u32 r = 0; r < ways; ++r)
                thread.store(splits, splits.at(r, tile), rest[r].begin - layout.run(tile, r).begin);
        });
    }
};

/// Each block merges the four pieces that make up its output tile, in two rounds.
template <class Code>
struct MergeFourPieces {
    static constexpr auto name = "mergeFourPieces";
    static constexpr u32 ways = FourWayLayout::ways;
    static constexpr u32 maxThreads = 512;
    static constexpr u32 minResidentBlocks = sizeof(Code) == 4 ? 2 : 1;
    Items<Code> from;
    Items<Code> to;
    Table splits;
    FourWayLayout layout;
    u32 items;

    DEVICE void operator()(auto& block) const {
        // Piece r lies at start[r] in the tile, and shift[r] further on in the array.
        u32 start[ways + 1] = {};
        u32 shift[ways];
        const bool endsMerge = block.id + 1 == splits.length || layout.diagonalOf(block.id + 1) == 0;
        UNROLL
        for (u32 r = 0; r < ways; ++r) {
            const Range run = layout.run(block.id, r);
            const u32 before = block.load(splits, splits.at(r, block.id));
            const u32 after = endsMerge ? run.size() : block.load(splits, splits.at(r, block.id + 1));
            start[r + 1] = start[r] + after - before;
            shift[r] = run.begin + before - start[r];
        }
        const auto sourceIndex = [&](u32 i) {
            return i + (i < start[2] ? (i < start[1] ? shift[0] : shift[1]) : (i < start[3] ? shift[2] : shift[3]));
        };
        const u32 count = start[ways];
        const u32 offset = block.id * layout.tile;
        const auto tile = sharedTile<Code>(block, "tile", count, offset);
        auto held = registers<HeldItems<Code>>(block);
        const auto writeBack = [&](auto& thread) { held[thread].store(thread, tile, cellsOf(thread, items, count)); };

        block.step("Load the pieces of up to four runs into shared memory",
                   [&](auto& thread) { gatherCells<16>(thread, from, sourceIndex, tile, 0, count); });
        block.step("Merge the pieces in pairs, which makes two halves", [&](auto& thread) {
            held[thread].mergeEither(thread, tile, {0, start[1], start[2]}, {start[2], start[3], count},
                                     cellsOf(thread, items, count));
        });
        block.step("Write the two halves back to the tile", writeBack);
        block.step("Merge the two halves", [&](auto& thread) {
            held[thread].merge(thread, tile, shareOf({0, start[2], count}, thread.id, items));
        });
        block.step("Write the merged tile back", writeBack);
        block.step("Store the merged tile in the other buffer",
                   [&](auto& thread) { copyCells<8>(thread, tile, 0, to, offset, count); });
    }
};

} // namespace sortscope
