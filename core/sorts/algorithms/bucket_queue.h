#pragma once

#include "core/sorts/algorithms/bucket_tables.h"

// The kernels that turn the buckets of one level into the tasks and tiles of the next.

namespace sortscope {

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
    BucketPieces pieces;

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
        if (pieces.exist())
            thread.store(next.tiles, next.tiles.at(SplitQueue::FirstPiece, tile),
                         pieceAt(thread, pieces.cellsOf(thread, task), begin - range.begin));
    }

    DEVICE u32 pieceAt(auto& thread, const BucketPieces::Cells& cells, u32 place) const {
        Range tiles = cells.tiles;
        while (tiles.size() > 1) {
            const u32 middle = (tiles.begin + tiles.end) / 2;
            (pieces.placeOf(thread, cells, middle) <= place ? tiles.begin : tiles.end) = middle;
        }
        return tiles.begin;
    }
};

} // namespace sortscope
