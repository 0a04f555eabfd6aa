#pragma once

#include "core/sorts/kernels/comparator.h"
#include "core/sorts/kernels/copy.h"

// quick3's kernels for the short ranges at the bottom of its tree, and for merging its sorted chunks.

namespace sortscope {

/// Block b sorts range b of a queue in shared memory, with `sort(tile, length)`.
template <class Code>
DEVICE void sortLeaf(auto& block, const Items<Code>& items, const Table& leaves, auto sort) {
    const Range leaf = {block.load(leaves, leaves.at(0, block.id)), block.load(leaves, leaves.at(1, block.id))};
    const auto tile = sharedTile<Code, true>(block, "leaf", leaf.size(), leaf.begin);
    block.step("Load the leaf into shared memory",
               [&](auto& thread) { copyCells<4>(thread, items, leaf.begin, tile, 0, leaf.size()); });
    sort(tile, leaf.size());
    block.step("Store the sorted leaf",
               [&](auto& thread) { copyCells<4>(thread, tile, 0, items, leaf.begin, leaf.size()); });
}

template <class Code>
struct NetworkLeaves {
    static constexpr auto name = "networkLeaves";
    Items<Code> items;
    Table leaves;
    /// For 4, 8, 16 and 32 wires.
    WiredNetwork networks[4];

    DEVICE void operator()(auto& block) const {
        sortLeaf(block, items, leaves, [&](const auto& tile, u32 length) {
            const WiredNetwork network = length <= 4    ? networks[0]
                                         : length <= 8  ? networks[1]
                                         : length <= 16 ? networks[2]
                                                        : networks[3];
            for (u32 layer = 0; layer < network.layers; ++layer)
                block.step({"Layer {} of a fixed network", layer + 1}, [&](auto& thread) {
                    compareExchangeBelow(thread, tile, network.pair(layer, thread.id), length);
                });
        });
    }
};

template <class Code>
struct OddEvenLeaves {
    static constexpr auto name = "oddEvenLeaves";
    Items<Code> items;
    Table leaves;

    DEVICE void operator()(auto& block) const {
        sortLeaf(block, items, leaves, [&](const auto& tile, u32 length) {
            const auto runPhase = [&](u32 phase, u32 parity) {
                block.step({"Phase {} of odd-even transposition", phase + 1}, [&](auto& thread) {
                    compareExchangeBelow(thread, tile, neighbourPair(thread.id, parity), length);
                    // Most leaves are short, so a thread takes a second pair rather than a second warp idling.
                    if (length > 2 * block.threads)
                        compareExchangeBelow(thread, tile, neighbourPair(thread.id + block.threads, parity), length);
                });
            };
            // Two at a time, so that each thread works out its addresses once.
            for (u32 phase = 0; phase < length; phase += 2) {
                runPhase(phase, 0);
                if (phase + 1 < length)
                    runPhase(phase + 1, 1);
            }
        });
    }
};

/// The input cut into `count` chunks, the last of which takes the remainder.
struct FirstChunks {
    u32 n;
    u32 count;

    HOST_DEVICE u32 size() const { return n / count; }
    HOST_DEVICE u32 start(u32 chunk) const { return chunk < count ? chunk * size() : n; }
};

/// Each thread places one element: it moves ahead by its rank in the other run.
template <class Code>
struct RankMerge {
    static constexpr auto name = "rankMerge";
    Items<Code> from;
    Items<Code> to;
    FirstChunks chunks;
    /// The first chunks that each run is made of: a power of two.
    u32 width;

    DEVICE void operator()(auto& block) const {
        block.step("Each thread finds its key's rank in the other run, if there is one", [&](auto& thread) {
            const u32 index = thread.global;
            if (index >= chunks.n)
                return;
            const u32 first = lesser(index / chunks.size(), chunks.count - 1) & ~(2 * width - 1);
            const u32 middle = chunks.start(first + width);
            const bool isLeft = index < middle;
            const auto item = thread.load(from, index);
            u32 low = isLeft ? middle : chunks.start(first);
            u32 high = isLeft ? chunks.start(first + 2 * width) : middle;
            while (low < high) {
                const u32 at = (low + high) / 2;
                const auto other = thread.load(from, at);
                // Equal keys of the left run stay ahead.
                const bool isAhead = (other.key < item.key) | ((!isLeft) & (other.key == item.key));
                thread.compared(EventKind::Search, from, at, other, index, item, isAhead);
                low = isAhead ? at + 1 : low;
                high = isAhead ? high : at;
            }
            thread.store(to, index + low - middle, item);
        });
    }
};

} // namespace sortscope
