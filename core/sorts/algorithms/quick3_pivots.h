#pragma once

#include "core/sorts/kernels/buckets.h"
#include "core/sorts/kernels/comparator.h"
#include "core/sorts/kernels/scan.h"

// The kernels that take quick3's tasks one depth further: count, scatter and enqueue, with a scan after the first two.

namespace sortscope {

/// Three pivots make seven buckets: < p1, = p1, between, = p2, between, = p3, > p3. The odd ones are final.
template <class Code>
struct ThreePivots {
    static constexpr u32 count = 7;
    static constexpr u32 bits = 3;
    static constexpr u32 comparisons = 3;
    Item<Code> p1;
    Item<Code> p2;
    Item<Code> p3;

    /// A task's first, middle and last keys, in order.
    DEVICE ThreePivots(auto& block, const Items<Code>& items, Range task) {
        const u32 middle = task.begin + task.size() / 2;
        p1 = block.load(items, task.begin);
        p2 = block.load(items, middle);
        p3 = block.load(items, task.end - 1);
        block.withoutBarrier([&](auto& thread) {
            if (thread.id == 0) {
                thread.chosePivot(items, task.begin, p1);
                thread.chosePivot(items, middle, p2);
                thread.chosePivot(items, task.end - 1, p3);
            }
        });
        swapIf(p1.key > p2.key, p1, p2);
        swapIf(p2.key > p3.key, p2, p3);
        swapIf(p1.key > p2.key, p1, p2);
    }

    /// A key that equals a repeated pivot goes with the first of them.
    DEVICE u32 operator()(Code key) const {
        return 2 * ((key > p1.key) + (key > p2.key) + (key > p3.key)) +
               ((key == p1.key) | (key == p2.key) | (key == p3.key));
    }
};

/// The tasks of one depth. A long task is shared among several blocks, a tile to each.
struct PartitionQueue {
    enum Row : u32 { Begin, End, FirstBlock };
    static constexpr u32 keysPerThread = 8;
    Table tasks;
    /// The task that each block works on.
    Table owners;
    u32 tile;

    struct Assignment {
        u32 task;
        Range range;
        Range blocks;
        Range tile;
    };

    DEVICE Assignment assignmentOf(auto& block) const {
        const u32 task = block.load(owners, block.id);
        const Range range = {block.load(tasks, tasks.at(Begin, task)), block.load(tasks, tasks.at(End, task))};
        const u32 firstBlock = block.load(tasks, tasks.at(FirstBlock, task));
        const u32 begin = range.begin + (block.id - firstBlock) * tile;
        return {task,
                range,
                {firstBlock, firstBlock + divideUp(range.size(), tile)},
                {begin, lesser(begin + tile, range.end)}};
    }
};

/// Where a bucket goes next, by its length.
struct Dispatch {
    /// The rows of the demand table. `Blocks` is what the `Partition` tasks will need.
    enum Queue : u32 { Network, Brute, Partition, Blocks, Nowhere };
    u32 network;
    u32 brute;
    u32 nextTile;

    DEVICE Queue queueFor(u32 length) const {
        return length < 2 ? Nowhere : length <= network ? Network : length <= brute ? Brute : Partition;
    }
};

/// Counts each tile's seven buckets. It copies the keys aside as it reads them, so that the scatter can write in place.
template <class Code>
struct CountPivotBuckets {
    static constexpr auto name = "countPivotBuckets";
    Items<Code> items;
    Items<Code> aside;
    PartitionQueue queue;
    Table counts;

    DEVICE void operator()(auto& block) const {
        const auto mine = queue.assignmentOf(block);
        const ThreePivots<Code> pivots(block, items, mine.range);
        const auto copyAside = [&](auto& thread, u32 index, Item<Code> item) { thread.store(aside, index, item); };
        countBuckets<PartitionQueue::keysPerThread>(block, items, mine.tile, pivots, counts, copyAside);
    }
};

template <class Code>
struct ScatterPivotBuckets {
    static constexpr auto name = "scatterPivotBuckets";
    static constexpr u32 minResidentBlocks = sizeof(Code) == 4 ? 6 : 4;
    static constexpr u32 bucketCount = ThreePivots<Code>::count;
    Items<Code> aside;
    Items<Code> items;
    PartitionQueue queue;
    ScannedTable counts;
    /// For each task: where its buckets start, and how many entries it will add to each queue.
    Table starts;
    Table demand;
    Dispatch dispatch;

    DEVICE void operator()(auto& block) const {
        const auto mine = queue.assignmentOf(block);
        const ThreePivots<Code> pivots(block, aside, mine.range);

        // Thread b finds the length of the task's bucket b, and how much of it the task's earlier blocks fill.
        auto length = registers<u32>(block);
        auto start = registers<u32>(block);
        auto destination = registers<u32>(block);
        block.withoutBarrier([&](auto& thread) {
            length[thread] = 0;
            destination[thread] = 0;
            if (thread.id < bucketCount) {
                const u32 earlierTasks = counts.sumBefore(thread, thread.id, mine.blocks.begin);
                length[thread] = counts.sumBefore(thread, thread.id, mine.blocks.end) - earlierTasks;
                destination[thread] = counts.sumBefore(thread, thread.id, block.id) - earlierTasks;
            }
            start[thread] = length[thread];
        });
        block.exclusiveSum(start);
        block.withoutBarrier([&](auto& thread) {
            start[thread] += mine.range.begin;
            destination[thread] += start[thread];
        });

        scatterToBuckets<PartitionQueue::keysPerThread>(block, aside, items, mine.tile, pivots,
                                                        [&](auto& thread) { return destination[thread]; });
        if (block.id != mine.blocks.begin)
            return;

        const auto lengths = sharedCounters(block, "bucket lengths", bucketCount, mine.tile.begin);
        block.step("The task's first block notes where the buckets start", [&](auto& thread) {
            if (thread.id < bucketCount) {
                thread.store(starts, starts.at(thread.id, mine.task), start[thread]);
                thread.store(lengths, thread.id, length[thread]);
            }
        });
        block.step("It counts the entries that the task will add to each queue", [&](auto& thread) {
            if (thread.id > Dispatch::Blocks)
                return;
            u32 entries = 0;
            for (u32 bucket = 0; bucket < bucketCount; bucket += 2) {
                const u32 keys = thread.load(lengths, bucket);
                if (thread.id == Dispatch::Blocks)
                    entries += dispatch.queueFor(keys) == Dispatch::Partition ? divideUp(keys, dispatch.nextTile) : 0;
                else
                    entries += dispatch.queueFor(keys) == thread.id;
            }
            thread.store(demand, demand.at(thread.id, mine.task), entries);
        });
    }
};

/// A team of threads for each task puts its unfinished buckets in the queues, at the slots that the scan gave it.
struct EnqueueBuckets {
    static constexpr auto name = "enqueueBuckets";
    Table tasks;
    Table starts;
    Table queueSlots;
    Dispatch dispatch;
    Table networkLeaves;
    Table bruteLeaves;
    PartitionQueue next;
    /// A long bucket needs many blocks, whose owners the team writes together.
    u32 team;

    DEVICE void operator()(auto& block) const {
        block.step("Put each unfinished bucket in the queue for its length", [&](auto& thread) {
            const u32 task = thread.global / team;
            const u32 member = thread.global % team;
            if (task >= tasks.length)
                return;
            const auto slot = [&](Dispatch::Queue queue) {
                return thread.load(queueSlots, queueSlots.at(queue, task));
            };
            u32 networkSlot = slot(Dispatch::Network);
            u32 bruteSlot = slot(Dispatch::Brute);
            u32 taskSlot = slot(Dispatch::Partition);
            u32 blockSlot = slot(Dispatch::Blocks);
            const auto put = [&](const Table& queue, u32 column, Range range) {
                if (member == 0) {
                    thread.store(queue, queue.at(PartitionQueue::Begin, column), range.begin);
                    thread.store(queue, queue.at(PartitionQueue::End, column), range.end);
                }
            };
            for (u32 bucket = 0; bucket < 7; bucket += 2) {
                const Range range = {thread.load(starts, starts.at(bucket, task)),
                                     bucket < 6 ? thread.load(starts, starts.at(bucket + 1, task))
                                                : thread.load(tasks, tasks.at(PartitionQueue::End, task))};
                const Dispatch::Queue queue = dispatch.queueFor(range.size());
                if (queue == Dispatch::Network)
                    put(networkLeaves, networkSlot++, range);
                if (queue == Dispatch::Brute)
                    put(bruteLeaves, bruteSlot++, range);
                if (queue == Dispatch::Partition) {
                    put(next.tasks, taskSlot, range);
                    if (member == 0)
                        thread.store(next.tasks, next.tasks.at(PartitionQueue::FirstBlock, taskSlot), blockSlot);
                    const u32 blocks = divideUp(range.size(), next.tile);
                    for (u32 i = member; i < blocks; i += team)
                        thread.store(next.owners, blockSlot + i, taskSlot);
                    blockSlot += blocks;
                    ++taskSlot;
                }
            }
        });
    }
};

} // namespace sortscope
