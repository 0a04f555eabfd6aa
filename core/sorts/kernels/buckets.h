#pragma once

#include "core/sorts/kernels/block.h"

// Counting a tile's elements by bucket, and scattering them stably: the two halves of a radix sort's digit and of a
// multi-pivot partition. `Buckets` has `count`, `bits`, `comparisons`, and operator()(key), which gives the bucket.

namespace sortscope {

/// The block counts its tile into column block.id of `counts`. `visit` sees each element as it goes by.
template <u32 PerThread, class Code, class Buckets>
DEVICE void countBuckets(auto& block, const Items<Code>& items, Range tile, const Buckets& buckets, const Table& counts,
                         auto visit) {
    const auto counters = sharedCounters(block, "counters", buckets.count, tile.begin);
    block.step("Clear the block's counters", [&](auto& thread) {
        if (thread.id < buckets.count)
            thread.store(counters, thread.id, 0);
    });
    block.step("Find each key's bucket and count it", [&](auto& thread) {
        Item<Code> mine[PerThread] = {};
        UNROLL
        for (u32 k = 0; k < PerThread; ++k)
            if (const u32 i = tile.begin + thread.id + k * block.threads; i < tile.end)
                mine[k] = thread.load(items, i);
        UNROLL
        for (u32 k = 0; k < PerThread; ++k) {
            if (const u32 i = tile.begin + thread.id + k * block.threads; i < tile.end) {
                const u32 bucket = buckets(mine[k].key);
                thread.classified(items, i, mine[k], bucket, Buckets::comparisons);
                thread.increment(counters, bucket);
                visit(thread, i, mine[k]);
            }
        }
    });
    block.step("Write the block's counts to the table", [&](auto& thread) {
        if (thread.id < buckets.count)
            thread.store(counts, counts.at(thread.id, block.id), thread.load(counters, thread.id));
    });
}

template <class Code>
HOST_DEVICE u32 scatterSharedBytes(u32 tile, u32 threads, u32 buckets) {
    return tile * sizeof(Item<Code>) + (divideUp(threads, lanesPerWarp) + 1) * buckets * sizeof(u32);
}

/// The block moves its tile to the buckets, keeping the order within each. Thread b holds in `destinations` where the
/// tile's first element of bucket b goes. The tile is grouped in shared memory first, so that the stores coalesce.
template <u32 PerThread, class Code, class Buckets>
DEVICE void scatterToBuckets(auto& block, const Items<Code>& from, const Items<Code>& to, Range tile,
                             const Buckets& buckets, auto& destinations) {
    const u32 warps = divideUp(block.threads, lanesPerWarp);
    const auto grouped = sharedTile<Code>(block, "grouped tile", tile.size(), tile.begin);
    const auto counters = sharedCounters(block, "warp counters", buckets.count, tile.begin, warps);
    const auto shifts = sharedCounters(block, "bucket shifts", buckets.count, tile.begin);

    struct Held {
        Item<Code> item[PerThread];
        u32 rank[PerThread];
    };
    auto held = registers<Held>(block);
    // Each warp takes a stretch of the tile, a row of lanes at a time, so that tickets are drawn in the input's order.
    const u32 rows = divideUp(tile.size(), block.threads);
    const u32 lanes = lesser(block.threads, lanesPerWarp);
    const auto counterRow = [&](auto& thread) { return thread.id / lanesPerWarp * buckets.count; };
    const auto indexOf = [&](auto& thread, u32 k) {
        return tile.begin + (thread.id / lanesPerWarp * rows + k) * lanes + thread.id % lanesPerWarp;
    };
    const auto holds = [&](auto& thread, u32 k) { return k < rows && indexOf(thread, k) < tile.end; };

    block.step("Load the tile into registers and clear the counters", [&](auto& thread) {
        UNROLL
        for (u32 k = 0; k < PerThread; ++k)
            held[thread].item[k] = holds(thread, k) ? thread.load(from, indexOf(thread, k)) : Item<Code>{};
        for (u32 i = thread.id; i < warps * buckets.count; i += block.threads)
            thread.store(counters, i, 0);
    });

    UNROLL
    for (u32 k = 0; k < PerThread; ++k) {
        if (k < rows) {
            block.warpByWarp([&](auto& thread) {
                const u32 bucket = buckets(held[thread].item[k].key);
                if (holds(thread, k))
                    thread.classified(from, indexOf(thread, k), held[thread].item[k], bucket, Buckets::comparisons);
                held[thread].rank[k] =
                    thread.template takeTicket<Buckets::bits>(counters, counterRow(thread), bucket, holds(thread, k));
            });
        }
    }
    block.barrier("Rank each key among its warp's keys of the same bucket");

    auto start = registers<u32>(block);
    block.withoutBarrier([&](auto& thread) {
        start[thread] = 0;
        for (u32 warp = 0; thread.id < buckets.count && warp < warps; ++warp)
            start[thread] += thread.load(counters, warp * buckets.count + thread.id);
    });
    block.exclusiveSum(start);
    block.step("Scan the counters, to find where each bucket starts in the tile", [&](auto& thread) {
        if (thread.id >= buckets.count)
            return;
        thread.store(shifts, thread.id, destinations[thread] - start[thread]);
        for (u32 warp = 0; warp < warps; ++warp) {
            const u32 count = thread.load(counters, warp * buckets.count + thread.id);
            thread.store(counters, warp * buckets.count + thread.id, start[thread]);
            start[thread] += count;
        }
    });

    block.step("Group the tile by bucket in shared memory", [&](auto& thread) {
        UNROLL
        for (u32 k = 0; k < PerThread; ++k) {
            if (holds(thread, k)) {
                const Item<Code> item = held[thread].item[k];
                const u32 groupStart = thread.load(counters, counterRow(thread) + buckets(item.key));
                thread.store(grouped, groupStart + held[thread].rank[k], item);
            }
        }
    });

    block.step("Write each group to its place in the output", [&](auto& thread) {
        UNROLL
        for (u32 k = 0; k < PerThread; ++k) {
            if (const u32 i = thread.id + k * block.threads; i < tile.size()) {
                const Item<Code> item = thread.load(grouped, i);
                thread.store(to, i + thread.load(shifts, buckets(item.key)), item);
            }
        }
    });
}

} // namespace sortscope
