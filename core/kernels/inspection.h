#pragma once

#include "core/kernels/block.h"
#include "core/keys/code_scale.h"

// Kernels that look at the array for the views, so that a large one need not be copied back.

namespace sortscope {

/// The array as it stands: a buffer of items, or the input read through a buffer of indices.
template <class Code>
struct ArrayReader {
    const Item<Code>* items;
    const u32* indices;

    DEVICE Item<Code> operator[](u32 index) const {
        if (indices == nullptr)
            return items[index];
        return indices[index] == none ? Item<Code>{paddingKey<Code>, none} : items[indices[index]];
    }
};

/// Range number `part` of `parts` equal ones.
HOST_DEVICE Range partOf(Range whole, u32 part, u32 parts) {
    return {whole.begin + static_cast<u32>(u64{part} * whole.size() / parts),
            whole.begin + static_cast<u32>(u64{part + 1} * whole.size() / parts)};
}

/// The loads that a GPU thread has in flight, or the elements that a CPU core bins with vector instructions.
#ifdef __CUDACC__
inline constexpr u32 summaryBatch = 8;
#else
inline constexpr u32 summaryBatch = 64;
#endif

/// The counters that follow a column's levels.
enum ExtraBin : u32 { NanBin, PaddingBin, UnwrittenBin, ExtraBinCount };

/// Block c reduces column c to its extreme codes and a histogram of its levels.
template <class Code, bool Floating>
struct SummariseColumns {
    static constexpr bool vectorises = true;
    ArrayReader<Code> array;
    Range range;
    u32 n;
    u32 columns;
    u32 levels;
    CodeScale scale;
    /// For each column: the least and the greatest code, and levels + ExtraBinCount counters.
    Code* extremes;
    u32* bins;

    DEVICE void operator()(auto& block) const {
        const Range column = partOf(range, block.id, columns);
        const u32 binCount = levels + ExtraBinCount;
        const auto partial = block.template allocate<Code, false>("extremes", 2 * block.threads, 0, 1);
        const auto counters = sharedCounters(block, "bins", binCount, 0);
        block.step("Clear", [&](auto& thread) {
            for (u32 bin = thread.id; bin < binCount; bin += block.threads)
                counters[bin] = 0;
        });
        block.step("Count", [&](auto& thread) {
            Code least = paddingKey<Code>;
            Code greatest = 0;
            u32 first = column.begin + thread.id;
            const auto countBatch = [&](u32 size, auto itemAt) {
                u32 binOf[summaryBatch];
                for (u32 k = 0; k < size; ++k) {
                    const Item<Code> item = itemAt(first + k * block.threads);
                    const bool isNan = Floating && item.key == CodeScale::nanCode<Code>;
                    const Code skipped = -static_cast<Code>((item.origin >= n) | isNan);
                    least = (item.key | skipped) < least ? item.key | skipped : least;
                    greatest = (item.key & ~skipped) > greatest ? item.key & ~skipped : greatest;
                    const u32 extra = NanBin + (item.origin >= n) + (item.origin == none);
                    const u32 level = scale.template bin<Floating>(item.key, levels);
                    binOf[k] = (level & ~static_cast<u32>(skipped)) | ((levels + extra) & static_cast<u32>(skipped));
                }
                for (u32 k = 0; k < size; ++k)
                    thread.increment(counters, binOf[k]);
                first += size * block.threads;
            };
            while (array.indices == nullptr && first + (summaryBatch - 1) * block.threads < column.end)
                countBatch(summaryBatch, [&](u32 index) { return array.items[index]; });
            while (first < column.end)
                countBatch(1, [&](u32 index) { return array[index]; });
            partial[2 * thread.id] = least;
            partial[2 * thread.id + 1] = greatest;
        });
        for (u32 half = block.threads / 2; half > 0; half /= 2) {
            block.step("Reduce", [&](auto& thread) {
                if (thread.id >= half)
                    return;
                Code* mine = &partial[2 * thread.id];
                const Code* other = &partial[2 * (thread.id + half)];
                mine[0] = other[0] < mine[0] ? other[0] : mine[0];
                mine[1] = other[1] > mine[1] ? other[1] : mine[1];
            });
        }
        block.step("Write", [&](auto& thread) {
            for (u32 i = thread.id; i < 2; i += block.threads)
                extremes[2 * block.id + i] = partial[i];
            for (u32 bin = thread.id; bin < binCount; bin += block.threads)
                bins[block.id * binCount + bin] = counters[bin];
        });
    }
};

/// Each block counts the descents in its part of the array, and notes where it saw one element.
template <class Code>
struct SurveyArray {
    ArrayReader<Code> array;
    u32 length;
    u32 parts;
    u32 soughtOrigin;
    /// One count for each block, and then the index of the sought element.
    u32* results;

    DEVICE void operator()(auto& block) const {
        const Range part = partOf({0, length}, block.id, parts);
        auto descents = registers<u32>(block);
        block.step("Look", [&](auto& thread) {
            u32 found = 0;
            for (u32 i = part.begin + thread.id; i < part.end; i += block.threads) {
                const Item<Code> item = array[i];
                found += i + 1 < length && item.key > array[i + 1].key;
                if (item.origin == soughtOrigin)
                    results[parts] = i;
            }
            descents[thread] = found;
        });
        const u32 total = block.exclusiveSum(descents);
        block.step("Write", [&](auto& thread) {
            if (thread.id == 0)
                results[block.id] = total;
        });
    }
};

template <class Code>
using InspectionKernels = KernelList<SummariseColumns<Code, false>, SummariseColumns<Code, true>, SurveyArray<Code>>;

} // namespace sortscope
