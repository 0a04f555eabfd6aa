#pragma once

#include "core/sorts/kernels/block.h"
#include "core/sorts/kernels/code_scale.h"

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

    /// Loops without branches, which vectorise. Returns false, having counted nothing, unless all cells hold numbers.
    DEVICE bool countPlainBatch(auto& thread, const Item<Code>* batch, std::size_t stride, const Shared<u32>& counters,
                                Code& least, Code& greatest) const {
        Code keys[summaryBatch];
        Code low = paddingKey<Code>;
        Code high = 0;
        u32 lastOrigin = 0;
        for (std::size_t k = 0; k < summaryBatch; ++k) {
            const Item<Code>& item = batch[k * stride];
            keys[k] = item.key;
            low = item.key < low ? item.key : low;
            high = item.key > high ? item.key : high;
            lastOrigin = greater(lastOrigin, item.origin);
        }
        if (lastOrigin >= n || (Floating && high == CodeScale::nanCode<Code>))
            return false;
        least = low < least ? low : least;
        greatest = high > greatest ? high : greatest;
        // Where the keys are nearly in order they share a counter, and one increment after another would wait on it.
        if (const u32 bin = scale.template bin<Floating>(low, levels);
            bin == scale.template bin<Floating>(high, levels)) {
            thread.increment(counters, bin, summaryBatch);
            return true;
        }
        u32 binOf[summaryBatch];
        for (u32 k = 0; k < summaryBatch; ++k)
            binOf[k] = scale.template bin<Floating>(keys[k], levels);
        for (const u32 bin : binOf)
            thread.increment(counters, bin);
        return true;
    }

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
            const auto countOne = [&](Item<Code> item) {
                const bool isNan = Floating && item.key == CodeScale::nanCode<Code>;
                if (item.origin >= n || isNan) {
                    thread.increment(counters, levels + NanBin + (item.origin >= n) + (item.origin == none));
                    return;
                }
                least = item.key < least ? item.key : least;
                greatest = item.key > greatest ? item.key : greatest;
                thread.increment(counters, scale.template bin<Floating>(item.key, levels));
            };
            u32 first = column.begin + thread.id;
            const u32 stride = block.threads;
            for (; !array.indices && first + (summaryBatch - 1) * stride < column.end; first += summaryBatch * stride) {
                const Item<Code>* batch = array.items + first;
                if (!countPlainBatch(thread, batch, stride, counters, least, greatest))
                    for (u32 k = 0; k < summaryBatch; ++k)
                        countOne(batch[k * stride]);
            }
            for (; first < column.end; first += stride)
                countOne(array[first]);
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
    static constexpr bool vectorises = true;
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
            u32 i = part.begin + thread.id;
            // A core has no other threads to hide a branch behind, so the plain case gets a loop that vectorises.
            if (block.threads == 1 && !array.indices && soughtOrigin == none) {
                const Item<Code>* items = array.items + i;
                for (std::size_t k = 0; k + 1 < part.size(); ++k)
                    found += items[k].key > items[k + 1].key;
                i = greater(part.end, part.begin + 1) - 1;
            }
            for (; i < part.end; i += block.threads) {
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
