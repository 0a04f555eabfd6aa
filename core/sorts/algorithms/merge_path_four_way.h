#pragma once

#include "core/sorts/kernels/copy.h"
#include "core/sorts/kernels/tile_sort.h"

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

/// The same with a block for each tile, and a warp for each run. They look far ahead at once, and so wait for memory
/// less often.
template <class Code>
struct PartitionFourRunsTogether : PartitionFourRuns<Code> {
    static constexpr u32 ways = FourWayLayout::ways;
    static constexpr u32 looks = lanesPerWarp;

    static LaunchShape gridFor(u32 tiles) { return {tiles, ways * looks, ways * looks * u32{sizeof(Item<Code>)}}; }

    DEVICE void operator()(auto& block) const {
        const auto ahead = sharedSamples<Code>(block, "keys ahead", ways * looks, block.id * this->layout.tile);
        auto rest = registers<Range>(block);
        auto mine = registers<Item<Code>>(block);
        auto passed = registers<u32>(block);
        block.withoutBarrier([&](auto& thread) { rest[thread] = this->layout.run(block.id, thread.id / looks); });

        for (u32 wanted = this->layout.diagonalOf(block.id); wanted > 0;) {
            const u32 stride = divideUp(wanted, looks);
            block.step({"Look ahead in each run, at keys {} apart", stride}, [&](auto& thread) {
                const u32 index = rest[thread].begin + (thread.id % looks + 1) * stride - 1;
                mine[thread] =
                    index < rest[thread].end ? thread.load(this->keys, index) : Item<Code>{paddingKey<Code>, none};
                thread.store(ahead, thread.id, mine[thread]);
            });
            // Up to the least of those keys, the other runs may each hide almost a stride. So these come before the
            // tile.
            const u32 safe = (wanted - (ways - 1) * (stride - 1)) / stride;
            block.step("Advance in the runs, past the least of those keys", [&](auto& thread) {
                const bool isPassed = mine[thread].origin != none && rankAmong(thread, ahead, mine[thread]) < safe;
                passed[thread] = u32{isPassed} << thread.id / looks * 8;
            });
            // A byte for each run.
            const u32 ofEachRun = block.exclusiveSum(passed);
            block.withoutBarrier(
                [&](auto& thread) { rest[thread].begin += (ofEachRun >> thread.id / looks * 8) % 256 * stride; });
            for (u32 run = 0; run < ways; ++run)
                wanted -= (ofEachRun >> run * 8) % 256 * stride;
        }
        block.step("Write how far each run has advanced", [&](auto& thread) {
            if (const u32 run = thread.id / looks; thread.id % looks == 0)
                thread.store(this->splits, this->splits.at(run, block.id),
                             rest[thread].begin - this->layout.run(block.id, run).begin);
        });
    }

    /// Among the keys of all four runs, by a binary search in each. Origins keep the order of a stable merge.
    static DEVICE u32 rankAmong(auto& thread, const Shared<Item<Code>>& ahead, Item<Code> item) {
        u32 rank = 0;
        UNROLL
        for (u32 run = 0; run < ways; ++run) {
            u32 before = 0;
            const auto isBefore = [&](u32 look) {
                const u32 other = run * looks + look;
                const Item<Code> rival = thread.load(ahead, other);
                return thread.compared(EventKind::Compare, ahead, thread.id, item, other, rival,
                                       sortsBefore(rival, item));
            };
            UNROLL
            for (u32 half = looks / 2; half > 0; half /= 2)
                before += isBefore(before + half - 1) ? half : 0;
            rank += before + isBefore(before);
        }
        return rank;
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

        block.step("Load the pieces of up to four runs into shared memory",
                   [&](auto& thread) { gatherCells<16>(thread, from, sourceIndex, tile, 0, count); });
        withTileCut(block, items, count, [&](auto cut) {
            const auto writeBack = [&](auto& thread) { held[thread].store(thread, tile, cut.cellsOf(thread)); };
            block.step("Merge the pieces in pairs, which makes two halves", [&](auto& thread) {
                held[thread].mergeEither(thread, tile, {0, start[1], start[2]}, {start[2], start[3], count},
                                         cut.cellsOf(thread));
            });
            block.step("Write the two halves back to the tile", writeBack);
            block.step("Merge the two halves", [&](auto& thread) {
                held[thread].merge(thread, tile, cut.share({0, start[2], count}, thread.id));
            });
            block.step("Write the merged tile back", writeBack);
        });
        block.step("Store the merged tile in the other buffer",
                   [&](auto& thread) { copyCells<8>(thread, tile, 0, to, offset, count); });
    }
};

} // namespace sortscope
