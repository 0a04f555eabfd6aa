#pragma once

#include "core/sorts/kernels/buckets.h"
#include "core/sorts/kernels/scan.h"

// The kernels that split ranges into buckets, for radix-msd and sample. A `Rule` has the number of buckets in `count`,
// and bucketsOf(block, tile) gives the `Buckets` of that tile's task.

namespace sortscope {

template <class Code>
inline constexpr u32 splitKeysPerThread = sizeof(Code) == 4 ? 14 : 10;

/// A table with a range of the array in each column.
struct RangeTable : Table {
    enum Row : u32 { Begin, End };

    /// `reader` is a block or a thread.
    DEVICE Range rangeAt(auto& reader, u32 column) const {
        return {cellAt(reader, Begin, column), cellAt(reader, End, column)};
    }
    DEVICE u32 cellAt(auto& reader, u32 row, u32 column) const { return reader.load(*this, at(row, column)); }
    DEVICE void put(auto& thread, u32 column, Range range) const {
        thread.store(*this, at(Begin, column), range.begin);
        thread.store(*this, at(End, column), range.end);
    }
};

/// The third row of a table of buckets: 1 for those that are to be split again.
inline constexpr u32 splitAgainRow = 2;

/// The ranges that one level splits. A long one is shared among several blocks, a tile to each.
struct SplitQueue {
    /// Both tables have the first of these further rows, and `tiles` the second too.
    enum Row : u32 { FirstBlock = 2, Task };
    RangeTable tasks;
    RangeTable tiles;
    u32 tileLength;

    struct Tile {
        Range range;
        u32 task;
    };

    DEVICE Tile tileOf(auto& block) const {
        return {tiles.rangeAt(block, block.id), tiles.cellAt(block, Task, block.id)};
    }

    DEVICE Range blocksOf(auto& block, u32 task, Range range) const {
        const u32 first = tasks.cellAt(block, FirstBlock, task);
        return {first, first + divideUp(range.size(), tileLength)};
    }
};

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

/// One block makes the next level's tasks of the buckets that are to be split again.
struct QueueTasks {
    static constexpr auto name = "queueTasks";
    static constexpr u32 maxThreads = 1024;
    RangeTable buckets;
    SplitQueue next;

    DEVICE void operator()(auto& block) const {
        const u32 share = divideUp(buckets.length, block.threads);
        auto task = registers<u32>(block);
        auto firstBlock = registers<u32>(block);
        const auto forEachNewTask = [&](auto& thread, auto visit) {
            for (u32 i = thread.id * share; i < lesser((thread.id + 1) * share, buckets.length); ++i) {
                if (buckets.cellAt(thread, splitAgainRow, i)) {
                    const Range range = buckets.rangeAt(thread, i);
                    visit(range);
                    ++task[thread];
                    firstBlock[thread] += divideUp(range.size(), next.tileLength);
                }
            }
        };
        block.step("Count the new tasks and their blocks", [&](auto& thread) {
            task[thread] = firstBlock[thread] = 0;
            forEachNewTask(thread, [](Range) {});
        });
        block.exclusiveSum(task);
        block.exclusiveSum(firstBlock);
        block.step("List the new tasks", [&](auto& thread) {
            forEachNewTask(thread, [&](Range range) {
                next.tasks.put(thread, task[thread], range);
                thread.store(next.tasks, next.tasks.at(SplitQueue::FirstBlock, task[thread]), firstBlock[thread]);
            });
        });
    }
};

/// A thread for each tile finds its task. Spare tiles stay empty.
struct AssignTiles {
    static constexpr auto name = "assignTiles";
    SplitQueue next;

    DEVICE void operator()(auto& block) const {
        block.step("Search for each block's task, and cut out its tile", [&](auto& thread) {
            if (thread.global < next.tiles.length)
                assign(thread, thread.global);
        });
    }

    DEVICE void assign(auto& thread, u32 tile) const {
        u32 task = 0;
        u32 first = 0;
        for (u32 past = next.tasks.length; past - task > 1;) {
            const u32 middle = (task + past) / 2;
            if (const u32 itsFirst = next.tasks.cellAt(thread, SplitQueue::FirstBlock, middle); itsFirst <= tile) {
                task = middle;
                first = itsFirst;
            } else {
                past = middle;
            }
        }
        const Range range = next.tasks.rangeAt(thread, task);
        const u32 begin = lesser(range.begin + (tile - first) * next.tileLength, range.end);
        next.tiles.put(thread, tile, {begin, lesser(begin + next.tileLength, range.end)});
        thread.store(next.tiles, next.tiles.at(SplitQueue::FirstBlock, tile), first);
        thread.store(next.tiles, next.tiles.at(SplitQueue::Task, tile), task);
    }
};

} // namespace sortscope
