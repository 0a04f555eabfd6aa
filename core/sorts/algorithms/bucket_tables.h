#pragma once

#include "core/sorts/kernels/scan.h"

// The tables by which radix-msd and sample find their tasks, tiles and buckets.

namespace sortscope {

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
    /// Both tables have the first of these further rows, and `tiles` the second. It has the third if it is gathered.
    enum Row : u32 { FirstBlock = 2, Task, FirstPiece };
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

/// Where the keys of a stretch of one bucket lie. The stretch is cut into rows of 32.
struct KeySources {
    /// For each row, a bit for each key that starts a piece, and for the first.
    Shared<u32> marks;
    /// At those keys: how far they lie from their place in the stretch.
    Shared<u32> shifts;

    DEVICE u32 indexOf(auto& thread, u32 place) const {
        const u32 marksUpToHere = thread.load(marks, place / 32) & ((2U << place % 32) - 1);
        return place + thread.load(shifts, place / 32 * 32 + bitWidth(marksUpToHere) - 1);
    }
};

/// The buckets of a level that has only grouped its tiles. Each has a piece in every tile of its task.
struct BucketPieces {
    SplitQueue queue;
    /// 0 where there is no such level.
    u32 bucketsPerTask = 0;
    ScannedTable counts;
    Table starts;

    HOST_DEVICE bool exist() const { return bucketsPerTask > 0; }

    /// The cells of the tables that are one bucket's.
    struct Cells {
        u32 row;
        Range tiles;
        /// The sum of the row before them.
        u32 earlierTasks;
    };

    /// `reader` is a block or a thread.
    DEVICE Cells cellsOf(auto& reader, u32 bucket) const {
        const u32 task = bucket / bucketsPerTask;
        const u32 row = bucket % bucketsPerTask;
        const Range tiles = queue.blocksOf(reader, task, queue.tasks.rangeAt(reader, task));
        return {row, tiles, counts.sumBefore(reader, row, tiles.begin)};
    }

    /// The place in the bucket at which the piece of a tile begins.
    DEVICE u32 placeOf(auto& thread, const Cells& cells, u32 tile) const {
        return counts.sumBefore(thread, cells.row, tile) - cells.earlierTasks;
    }

    /// Looks up the pieces in `tiles` that hold these `places` of the bucket. The next tile that the block allocates
    /// takes over the result's shared memory, so it must not be written before the step after this.
    DEVICE KeySources locate(auto& block, const Cells& cells, Range tiles, Range places, u32 anchor) const {
        const u32 usedBytes = block.sharedBytes;
        const u32 rows = divideUp(places.size(), 32);
        const KeySources sources = {sharedCounters(block, "mark bits", rows, anchor),
                                    sharedCounters(block, "shifts", places.size(), anchor)};
        block.sharedBytes = usedBytes;
        block.step("Clear the marks", [&](auto& thread) {
            if (thread.id < rows)
                thread.store(sources.marks, thread.id, 0);
        });
        block.step("Look up the pieces of the bucket, and set a bit where each begins", [&](auto& thread) {
            for (u32 tile = tiles.begin + thread.id; tile < tiles.end; tile += block.threads) {
                const u32 begin = placeOf(thread, cells, tile);
                const u32 end = lesser(placeOf(thread, cells, tile + 1), places.end);
                const u32 shift = thread.load(starts, starts.at(cells.row, tile)) - begin + places.begin;
                DO_NOT_UNROLL
                for (u32 i = greater(begin, places.begin) - places.begin; places.begin + i < end; i = (i | 31) + 1) {
                    thread.store(sources.shifts, i, shift);
                    thread.increment(sources.marks, i / 32, 1U << i % 32);
                }
            }
        });
        return sources;
    }
};

} // namespace sortscope
