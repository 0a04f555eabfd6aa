#pragma once

#include "core/sorts/kernels/block.h"

// Counting a tile's elements by bucket, and scattering them stably: the two halves of a radix sort's digit and of a
// multi-pivot partition. `Buckets` has `count`, `bits`, `comparisons`, and operator()(key), which gives the bucket. One
// that `searches` in memory has `prepare` and `search` in place of that.

namespace sortscope {

/// The block for which `Buckets` that have `fewestTunedBits` are tuned.
inline constexpr u32 bucketThreads = 256;

/// A digit of a radix that is a power of two. A few votes too many do no harm, so narrow digits share tuned code.
template <u32 FewestTunedBits>
struct BinaryDigit {
    static constexpr u32 fewestTunedBits = FewestTunedBits;
    static constexpr u32 comparisons = 0;
    u32 count;
    u32 shift;
    u32 bits = FewestTunedBits;

    template <class Code>
    DEVICE u32 operator()(Code code) const {
        return static_cast<u32>(code >> shift) & (count - 1);
    }
};

template <u32 Bits>
struct FullTile {
    static constexpr bool isFull = true;
    static constexpr u32 bits = Bits;
};

struct AnyTile {
    static constexpr bool isFull = false;
    u32 bits;
};

/// Calls `work` with a FullTile where it can, since that needs no bounds checks and has loops of known lengths.
template <u32 PerThread, u32 Bits = mostBucketBits, class BlockType, class Buckets>
DEVICE void withTileShape(BlockType& block, Range tile, const Buckets& buckets, auto work) {
    if constexpr (BlockType::isTuned && requires { requires Bits >= Buckets::fewestTunedBits; }) {
        if (block.threads == bucketThreads && tile.size() == bucketThreads * PerThread && buckets.bits == Bits) {
            block.threads = bucketThreads;
            work(FullTile<Bits>{});
        } else {
            withTileShape<PerThread, Bits - 1>(block, tile, buckets, work);
        }
    } else {
        work(AnyTile{buckets.bits});
    }
}

template <class Buckets>
concept Searches = requires {
    Buckets::searches;
};

template <class Buckets>
DEVICE void prepareBuckets([[maybe_unused]] auto& thread, [[maybe_unused]] const Buckets& buckets) {
    if constexpr (Searches<Buckets>)
        buckets.prepare(thread);
}

/// Finds the buckets of the items that a thread `holds`. The others get 0.
template <u32 PerThread, class Code, class Buckets>
DEVICE void findBuckets([[maybe_unused]] auto& thread, const Buckets& buckets, [[maybe_unused]] u32 bits, auto holds,
                        const Item<Code> (&items)[PerThread], u32 (&found)[PerThread]) {
    if constexpr (Searches<Buckets>) {
        buckets.search(thread, bits, holds, items, found);
    } else {
        UNROLL
        for (u32 k = 0; k < PerThread; ++k)
            found[k] = holds(k) ? buckets(items[k].key) : 0;
    }
}

/// The block counts its tile into column block.id of `counts`. `visit` sees each element as it goes by.
template <u32 PerThread, class Code, class Buckets>
DEVICE void countBuckets(auto& block, const Items<Code>& items, Range tile, const Buckets& buckets, const Table& counts,
                         auto visit) {
    const auto counters = sharedCounters(block, "counters", buckets.count, tile.begin);
    block.step("Clear the block's counters", [&](auto& thread) {
        if (thread.id < buckets.count)
            thread.store(counters, thread.id, 0);
        prepareBuckets(thread, buckets);
    });
    withTileShape<PerThread>(block, tile, buckets, [&](auto shape) {
        block.step("Find each key's bucket and count it", [&](auto& thread) {
            const auto holds = [&](u32 k) { return shape.isFull || thread.id + k * block.threads < tile.size(); };
            const auto forEachKey = [&](auto work) {
                UNROLL
                for (u32 k = 0; k < PerThread; ++k)
                    if (holds(k))
                        work(k, Offset{tile.begin + thread.id, k * block.threads});
            };
            Item<Code> mine[PerThread] = {};
            u32 bucket[PerThread];
            forEachKey([&](u32 k, Offset i) { mine[k] = thread.load(items, i); });
            findBuckets(thread, buckets, shape.bits, holds, mine, bucket);
            forEachKey([&](u32 k, Offset i) {
                thread.classified(items, i, mine[k], bucket[k], buckets.comparisons);
                thread.increment(counters, bucket[k]);
                visit(thread, i, mine[k]);
            });
        });
    });
    block.step("Write the block's counts to the table", [&](auto& thread) {
        if (thread.id < buckets.count)
            thread.store(counts, counts.at(thread.id, block.id), thread.load(counters, thread.id));
    });
}

template <class Code>
HOST_DEVICE u32 scatterSharedBytes(u32 tile, u32 threads, u32 buckets, bool searches = false) {
    const u32 numbers = (divideUp(threads, lanesPerWarp) + 1) * buckets + (searches ? tile : 0);
    return tile * sizeof(Item<Code>) + numbers * sizeof(u32);
}

/// A tile in shared memory, in the order of its buckets.
template <class Code>
struct GroupedTile {
    u32 size;
    Shared<Item<Code>> keys;
    Shared<u32> counters;
    /// The keys' buckets, where they took a search, which is not worth doing twice.
    Shared<u32> kept;
};

template <u32 PerThread, class Code, class Buckets>
DEVICE GroupedTile<Code> roomForGroups(auto& block, Range tile, auto shape, const Buckets& buckets) {
    const u32 size = shape.isFull ? PerThread * block.threads : tile.size();
    return {size, sharedTile<Code>(block, "grouped tile", size, tile.begin),
            sharedCounters(block, "warp counters", buckets.count, tile.begin, divideUp(block.threads, lanesPerWarp)),
            sharedCounters(block, "buckets of the tile", Searches<Buckets> ? size : 0, tile.begin)};
}

/// The block fills `grouped`, keeping the order within each bucket. Key i of the tile is at `sourceOf(thread, i)`.
/// Thread b calls `whileLoading(thread)`, and later `onGroup(thread, range)` with the place of bucket b in the tile.
template <u32 PerThread, class Code, class Buckets>
DEVICE void groupByBucket(auto& block, const Items<Code>& from, auto sourceOf, auto shape, const Buckets& buckets,
                          const GroupedTile<Code>& grouped, auto whileLoading, auto onGroup) {
    const u32 warps = divideUp(block.threads, lanesPerWarp);
    const Shared<u32>& counters = grouped.counters;
    struct Held {
        Item<Code> item[PerThread];
        /// The bucket in the low byte, and above it the key's rank among its warp's keys of that bucket.
        u32 place[PerThread];
        /// Only the probe asks.
        u32 source[PerThread];
    };
    auto held = registers<Held>(block);
    // Each warp takes a stretch of the tile, a row of lanes at a time, so that tickets are drawn in the input's order.
    const u32 rows = divideUp(grouped.size, block.threads);
    const u32 lanes = lesser(block.threads, lanesPerWarp);
    const auto counterRow = [&](auto& thread) { return thread.id / lanesPerWarp * buckets.count; };
    const auto placeOf = [&](auto& thread, u32 k) {
        return Offset{thread.id / lanesPerWarp * rows * lanes + thread.id % lanesPerWarp, k * lanes};
    };
    const auto holds = [&](auto& thread, u32 k) {
        return shape.isFull || (k < rows && placeOf(thread, k) < grouped.size);
    };

    block.step("Load the tile into registers and clear the counters", [&](auto& thread) {
        UNROLL
        for (u32 k = 0; k < PerThread; ++k) {
            held[thread].item[k] = {};
            if (holds(thread, k)) {
                const auto source = sourceOf(thread, placeOf(thread, k));
                held[thread].item[k] = thread.load(from, source);
                held[thread].source[k] = source;
            }
        }
        for (u32 i = thread.id; i < warps * buckets.count; i += block.threads)
            thread.store(counters, i, 0);
        prepareBuckets(thread, buckets);
        if (thread.id < buckets.count)
            whileLoading(thread);
    });

    block.withoutBarrier([&](auto& thread) {
        const auto isHeld = [&](u32 k) { return holds(thread, k); };
        findBuckets(thread, buckets, shape.bits, isHeld, held[thread].item, held[thread].place);
    });
    UNROLL
    for (u32 k = 0; k < PerThread; ++k) {
        if (k < rows) {
            block.warpByWarp([&](auto& thread) {
                const u32 bucket = held[thread].place[k];
                if (holds(thread, k))
                    thread.classified(from, held[thread].source[k], held[thread].item[k], bucket, buckets.comparisons);
                held[thread].place[k] +=
                    256 * thread.takeTicket(counters, counterRow(thread), bucket, shape.bits, holds(thread, k));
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
        const u32 begin = start[thread];
        for (u32 warp = 0; warp < warps; ++warp) {
            const u32 count = thread.load(counters, warp * buckets.count + thread.id);
            thread.store(counters, warp * buckets.count + thread.id, start[thread]);
            start[thread] += count;
        }
        onGroup(thread, Range{begin, start[thread]});
    });

    block.step("Group the tile by bucket in shared memory", [&](auto& thread) {
        UNROLL
        for (u32 k = 0; k < PerThread; ++k) {
            if (holds(thread, k)) {
                const u32 place = held[thread].place[k];
                const u32 slot = thread.load(counters, counterRow(thread) + place % 256) + place / 256;
                thread.store(grouped.keys, slot, held[thread].item[k]);
                if constexpr (Searches<Buckets>)
                    thread.store(grouped.kept, slot, place % 256);
            }
        }
    });
}

template <u32 PerThread>
DEVICE void forEachGroupedKey(auto& thread, auto shape, const auto& grouped, auto visit) {
    UNROLL
    for (u32 k = 0; k < PerThread; ++k)
        if (const u32 i = thread.id + k * thread.blockThreads; shape.isFull || i < grouped.size)
            visit(i, thread.load(grouped.keys, i));
}

/// The block moves its tile to the buckets, keeping the order within each. The tile is grouped in shared memory first,
/// so that the stores coalesce. Thread b gets from `destinationOf(thread)` where the first key of bucket b goes.
template <u32 PerThread, class Code, class Buckets>
DEVICE void scatterToBuckets(auto& block, const Items<Code>& from, const Items<Code>& to, Range tile,
                             const Buckets& buckets, auto destinationOf) {
    withTileShape<PerThread>(block, tile, buckets, [&](auto shape) {
        const GroupedTile<Code> grouped = roomForGroups<PerThread, Code>(block, tile, shape, buckets);
        const auto shifts = sharedCounters(block, "bucket shifts", buckets.count, tile.begin);
        auto destination = registers<u32>(block);
        groupByBucket<PerThread>(
            block, from,
            [&](auto&, Offset place) {
                return Offset{tile.begin + place.base, place.constant};
            },
            shape, buckets, grouped, [&](auto& thread) { destination[thread] = destinationOf(thread); },
            [&](auto& thread, Range group) { thread.store(shifts, thread.id, destination[thread] - group.begin); });
        block.step("Write each group to its place in the output", [&](auto& thread) {
            forEachGroupedKey<PerThread>(thread, shape, grouped, [&](u32 i, Item<Code> item) {
                u32 bucket = 0;
                if constexpr (Searches<Buckets>)
                    bucket = thread.load(grouped.kept, i);
                else
                    bucket = buckets(item.key);
                thread.store(to, i + thread.load(shifts, bucket), item);
            });
        });
    });
}

} // namespace sortscope
