#pragma once

#include "core/sorts/algorithms/bucket_tables.h"
#include "core/sorts/kernels/buckets.h"

// The kernels that split ranges into buckets, for radix-msd and sample. A `Rule` has the number of buckets in `count`,
// and bucketsOf(block, tile) gives the `Buckets` of that tile's task.

namespace sortscope {

template <class Code>
inline constexpr u32 splitKeysPerThread = sizeof(Code) == 4 ? 14 : 10;

/// Each block counts the buckets of its tile. If there is an `aside`, it copies the tile there for the scatter.
template <class Code, class Rule>
struct CountTile {
    static constexpr auto name = "countTile";
    static constexpr u32 minResidentBlocks = 4;
    Items<Code> keys;
    Items<Code> aside;
    SplitQueue queue;
    Rule rule;
    Table counts;

    DEVICE void operator()(auto& block) const {
        const SplitQueue::Tile tile = queue.tileOf(block);
        const auto copyAside = [&](auto& thread, Offset index, Item<Code> item) {
            if (aside.length > 0)
                thread.store(aside, index, item);
        };
        countBuckets<splitKeysPerThread<Code>>(block, keys, tile.range, rule.bucketsOf(block, tile), counts, copyAside);
    }
};

/// In place of a count and a scatter, each block puts its tile in the order of the buckets. If the level before did
/// the same, the block first gathers the tile from its `pieces`.
template <class Code, class Rule>
struct GroupTile {
    static constexpr auto name = "groupTile";
    static constexpr u32 minResidentBlocks = sizeof(Code) == 4 ? 4 : 3;
    Items<Code> from;
    Items<Code> to;
    BucketPieces pieces;
    SplitQueue queue;
    Rule rule;
    Table counts;
    Table starts;

    DEVICE KeySources locate(auto& block, SplitQueue::Tile tile) const {
        const u32 firstPiece = queue.tiles.cellAt(block, SplitQueue::FirstPiece, block.id);
        const u32 nextTile = lesser(block.id + 1, queue.tiles.length - 1);
        const u32 sharedPiece = queue.tiles.cellAt(block, SplitQueue::FirstPiece, nextTile);
        const Range task = queue.tasks.rangeAt(block, tile.task);
        const BucketPieces::Cells cells = pieces.cellsOf(block, tile.task);
        const u32 pastPieces = tile.range.end < task.end ? sharedPiece + 1 : cells.tiles.end;
        return pieces.locate(block, cells, {firstPiece, pastPieces},
                             {tile.range.begin - task.begin, tile.range.end - task.begin}, tile.range.begin);
    }

    DEVICE void operator()(auto& block) const {
        constexpr u32 perThread = splitKeysPerThread<Code>;
        const SplitQueue::Tile tile = queue.tileOf(block);
        const auto buckets = rule.bucketsOf(block, tile);
        const KeySources sources = pieces.exist() ? locate(block, tile) : KeySources();
        const auto sourceOf = [&](auto& thread, Offset place) {
            return pieces.exist() ? sources.indexOf(thread, place) : tile.range.begin + place;
        };
        const auto writePiece = [&](auto& thread, Range piece) {
            thread.store(counts, counts.at(thread.id, block.id), piece.size());
            thread.store(starts, starts.at(thread.id, block.id), tile.range.begin + piece.begin);
        };
        withTileShape<perThread>(block, tile.range, buckets, [&](auto shape) {
            const auto grouped = roomForGroups<perThread, Code>(block, tile.range, shape, buckets);
            groupByBucket<perThread>(
                block, from, sourceOf, shape, buckets, grouped, [](auto&) {}, writePiece);
            block.step("Write the grouped tile to the output", [&](auto& thread) {
                forEachGroupedKey<perThread>(thread, shape, grouped, [&](u32 i, Item<Code> item) {
                    thread.store(to, tile.range.begin + i, item);
                });
            });
        });
    }
};

/// A block for each task, and a thread for each of its buckets, finds where that bucket will lie.
template <class Rule>
struct PlaceBuckets {
    static constexpr auto name = "placeBuckets";
    SplitQueue queue;
    Rule rule;
    ScannedTable counts;
    /// A bucket of this many keys is split again.
    u32 tooMany;
    RangeTable buckets;
    /// For each task: its buckets that are split again, and the blocks that those will need.
    Table demand;

    DEVICE void operator()(auto& block) const {
        const Range task = queue.tasks.rangeAt(block, block.id);
        const Range blocks = queue.blocksOf(block, block.id, task);
        const bool mayDiffer = rule.leavesKeysThatDiffer(block, block.id);
        auto length = registers<u32>(block);
        auto before = registers<u32>(block);
        block.step("Find each bucket's length from the sums", [&](auto& thread) {
            const u32 earlierTasks = counts.sumBefore(thread, thread.id, blocks.begin);
            before[thread] = length[thread] = counts.sumBefore(thread, thread.id, blocks.end) - earlierTasks;
        });
        block.exclusiveSum(before);

        auto newTasks = registers<u32>(block);
        auto newBlocks = registers<u32>(block);
        block.step("Each bucket begins where those before it end", [&](auto& thread) {
            const u32 begin = task.begin + before[thread];
            const bool isLong = mayDiffer && length[thread] >= tooMany;
            buckets.put(thread, thread.global, {begin, begin + length[thread]});
            thread.store(buckets, buckets.at(splitAgainRow, thread.global), isLong);
            newTasks[thread] = isLong;
            newBlocks[thread] = isLong ? divideUp(length[thread], queue.tileLength) : 0;
        });
        const u32 tasksNeeded = block.exclusiveSum(newTasks);
        const u32 blocksNeeded = block.exclusiveSum(newBlocks);
        block.step("Count the buckets that must be split again", [&](auto& thread) {
            if (thread.id < 2)
                thread.store(demand, demand.at(thread.id, block.id), thread.id == 0 ? tasksNeeded : blocksNeeded);
        });
    }
};

/// A key goes to its bucket, behind the keys of that bucket that came before it.
template <class Code, class Rule>
struct ScatterTile {
    static constexpr auto name = "scatterTile";
    static constexpr u32 minResidentBlocks = sizeof(Code) == 4 ? 4 : 3;
    Items<Code> from;
    Items<Code> to;
    SplitQueue queue;
    Rule rule;
    Table offsets;
    RangeTable buckets;

    DEVICE void operator()(auto& block) const {
        const SplitQueue::Tile tile = queue.tileOf(block);
        const u32 firstBlock = queue.tiles.cellAt(block, SplitQueue::FirstBlock, block.id);
        if (tile.range.empty())
            return;
        const auto destinationOf = [&](auto& thread) {
            const u32 begin = buckets.cellAt(thread, RangeTable::Begin, tile.task * rule.count + thread.id);
            const u32 earlierTasks = thread.load(offsets, offsets.at(thread.id, firstBlock));
            return begin + thread.load(offsets, offsets.at(thread.id, block.id)) - earlierTasks;
        };
        scatterToBuckets<splitKeysPerThread<Code>>(block, from, to, tile.range, rule.bucketsOf(block, tile),
                                                   destinationOf);
    }
};

} // namespace sortscope
