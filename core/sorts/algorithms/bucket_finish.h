#pragma once

#include "core/sorts/algorithms/bucket_tables.h"
#include "core/sorts/kernels/copy.h"
#include "core/sorts/kernels/tile_sort.h"
#include "core/sorts/plan/planner.h"

// The last trip of radix-msd and sample: a block sorts a bucket in shared memory.

namespace sortscope {

/// The bucket's range of keys is cut into about as many bins as it has keys. They are grouped by bin, and then each is
/// compared only with the few in its own bin.
template <class Code, u32 PerThread, bool Gathers = false>
struct FinishBuckets {
    using Gathering = FinishBuckets<Code, PerThread, true>;
    static constexpr auto name = "finishBuckets";
    static constexpr u32 maxThreads = sizeof(Code) == 4 ? 512 : 256;
    static constexpr u32 minResidentBlocks = sizeof(Code) == 8 && PerThread <= 9 ? 4 : 3;
    static constexpr u32 capacity = maxThreads * PerThread;
    /// With more keys than this in a bin, a merge sort is quicker.
    static constexpr u32 crowd = 32;
    Items<Code> keys;
    RangeTable buckets;
    u32 longest;
    u32 binBits;
    /// Of the bins' counters, for each thread. It is odd, so that they meet no bank conflicts, and leaves a cell after
    /// the last bin to mark its end.
    u32 binShare;
    /// If it `Gathers`, the buckets come from there.
    Items<Code> grouped = {};
    BucketPieces pieces = {};

    static u32 threadsFor(u32 longest) {
        return paddedLength(greater(lesser(longest, lanesPerWarp), divideUp(longest, PerThread)));
    }
    /// With one bin, a key would be shifted by all its bits.
    static u32 binBitsFor(u32 longest) { return greater(ceilLog2(longest), 2) - 1; }
    static FinishBuckets of(Items<Code> keys, RangeTable buckets, u32 longest) {
        const u32 binBits = binBitsFor(longest);
        return {keys, buckets, longest, binBits, divideUp((1U << binBits) + 1, threadsFor(longest)) | 1};
    }
    LaunchShape grid() const {
        const u32 threads = threadsFor(longest);
        return {buckets.length, threads, divideUp(binShare * threads, 4) * 16 + longest * u32{sizeof(Item<Code>)}};
    }

    struct Held {
        Item<Code> item[PerThread];
        /// Until it is drawn, the index that a gathered key came from.
        u32 ticket[PerThread];
    };

    DEVICE void operator()(auto& block) const {
        const Range bucket = buckets.rangeAt(block, block.id);
        const u32 size = bucket.size();
        const auto cells = Gathers ? pieces.cellsOf(block, block.id) : BucketPieces::Cells();
        if (size < (Gathers ? 1 : 2) || size > longest)
            return;
        const auto bins = sharedCounters(block, "bins", binShare * block.threads, bucket.begin);
        const auto sources = Gathers ? pieces.locate(block, cells, cells.tiles, {0, size}, bucket.begin) : KeySources();
        const auto tile = sharedTile<Code>(block, "tile", size, bucket.begin);

        // Each warp takes a stretch of the bucket. A block of less than a warp has one key for each thread.
        auto held = registers<Held>(block);
        const auto forEachKey = [&](auto& thread, auto visit) {
            const u32 first = thread.id / lanesPerWarp * PerThread * lanesPerWarp + thread.id % lanesPerWarp;
            upTo(divideUp(size - lesser(first, size), lanesPerWarp), [&](u32 k) {
                visit(held[thread].item[k], held[thread].ticket[k], Offset{first, k * lanesPerWarp});
            });
        };
        const auto indexOf = [&](Offset place) { return Offset{bucket.begin + place.base, place.constant}; };

        auto own = registers<Extremes<Code>>(block);
        block.step("Load the bucket into registers and clear the bins", [&](auto& thread) {
            forEachKey(thread, [&](Item<Code>& item, u32& source, Offset place) {
                if constexpr (Gathers)
                    item = thread.load(grouped, source = sources.indexOf(thread, place));
                else
                    item = thread.load(keys, indexOf(place));
            });
            forEachBinCell(thread, [&](u32 cell) { thread.store(bins, cell, 0); });
            own[thread] = Extremes<Code>::ofNothing();
            forEachKey(thread, [&](Item<Code> item, u32, Offset) { own[thread].include({item.key, item.key}); });
        });
        const Extremes<Code> all = block.extremes(own);
        if (all.least == all.greatest) {
            if constexpr (Gathers)
                block.step("The keys are equal, so store them as they came", [&](auto& thread) {
                    forEachKey(thread,
                               [&](Item<Code> item, u32, Offset place) { thread.store(keys, indexOf(place), item); });
                });
            return;
        }
        const u32 shift = greater(bitWidth(all.greatest - all.least), binBits) - binBits;
        const auto binOf = [&](Item<Code> item) { return static_cast<u32>((item.key - all.least) >> shift); };

        block.inAnyOrder([&](auto& thread) {
            forEachKey(thread, [&](Item<Code> item, u32& ticket, Offset place) {
                thread.classified(Gathers ? grouped : keys, Gathers ? ticket : u32{indexOf(place)}, item, binOf(item),
                                  0);
                ticket = thread.drawTicket(bins, binOf(item));
            });
        });
        block.barrier("Count the keys into bins, from the least key to the greatest");

        if (scanBins(block, bins)) {
            block.step("A bin is crowded, so fill the tile for a merge sort", [&](auto& thread) {
                forEachKey(thread, [&](Item<Code> item, u32, Offset place) { thread.store(tile, place, item); });
            });
            sortInSharedMemory<PerThread>(block, tile, TileCut{divideUp(size, block.threads) | 1, size}, size);
            block.step("Store the sorted tile",
                       [&](auto& thread) { copyCells<3>(thread, tile, 0, keys, bucket.begin, size); });
            return;
        }
        block.step("Group the keys by bin in shared memory", [&](auto& thread) {
            forEachKey(thread, [&](Item<Code> item, u32& ticket, Offset) { ticket += thread.load(bins, binOf(item)); });
            forEachKey(thread, [&](Item<Code> item, u32 ticket, Offset) { thread.store(tile, ticket, item); });
        });
        block.step("Rank each key within its bin, and store it there", [&](auto& thread) {
            for (u32 i = thread.id; i < size; i += block.threads) {
                const Item<Code> item = thread.load(tile, i);
                const Range bin = {thread.load(bins, binOf(item)), thread.load(bins, binOf(item) + 1)};
                thread.store(keys, bucket.begin + rankIn(thread, tile, bin, i, item), item);
            }
        });
    }

    /// An unrolled loop, so that the keys stay in registers. Most threads are full, and need not test the count.
    static DEVICE void upTo(u32 count, auto visit) {
        if (count >= PerThread) {
            UNROLL
            for (u32 k = 0; k < PerThread; ++k)
                visit(k);
        } else if (count > 0) {
            UNROLL
            for (u32 k = 0; k < PerThread - 1; ++k)
                if (k < count)
                    visit(k);
        }
    }

    DEVICE void forEachBinCell(auto& thread, auto visit) const {
        upTo(binShare, [&](u32 k) { visit(thread.id * binShare + k); });
    }

    /// Turns the bins' counts into their starts. True if one of them is crowded.
    DEVICE bool scanBins(auto& block, const Shared<u32>& bins) const {
        // The crowded bins are counted in the high half of the same sum.
        constexpr u32 crowdedBin = 1 << 16;
        auto sum = registers<u32>(block);
        block.withoutBarrier([&](auto& thread) {
            u32 fullest = sum[thread] = 0;
            forEachBinCell(thread, [&](u32 cell) {
                const u32 count = thread.load(bins, cell);
                sum[thread] += count;
                fullest = greater(fullest, count);
            });
            sum[thread] += fullest > crowd ? crowdedBin : 0;
        });
        if (block.exclusiveSum(sum) >= crowdedBin)
            return true;
        block.step("Scan the counts, to find where each bin starts", [&](auto& thread) {
            forEachBinCell(thread, [&](u32 cell) {
                const u32 count = thread.load(bins, cell);
                thread.store(bins, cell, sum[thread]);
                sum[thread] += count;
            });
        });
        return false;
    }

    /// Where the key at `index` belongs. Origins break ties, so the order in which the tickets were drawn is forgotten.
    static DEVICE u32 rankIn(auto& thread, const Shared<Item<Code>>& tile, Range bin, u32 index, Item<Code> item) {
        u32 rank = bin.begin;
        // It is quicker to meet the key itself than to step round it.
        const auto compareWith = [&](u32 other) {
            const Item<Code> rival = thread.load(tile, other);
            const bool isBefore = sortsBefore(rival, item);
            if (other != index)
                thread.compared(EventKind::Compare, tile, index, item, other, rival, isBefore);
            if (isBefore)
                ++rank;
        };
        constexpr u32 usual = 3;
        UNROLL
        for (u32 k = 0; k < usual; ++k)
            if (k == 0 || k < bin.size())
                compareWith(bin.begin + k);
        DO_NOT_UNROLL
        for (u32 other = bin.begin + usual; other < bin.end; ++other)
            compareWith(other);
        return rank;
    }
};

} // namespace sortscope
