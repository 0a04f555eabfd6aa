#pragma once

#include "core/model/network.h"
#include "core/sorts/kernels/block.h"

namespace sortscope {

/// One comparator: the smaller code goes to `pair.first`. Equal keys stay where they are.
DEVICE void compareExchange(auto& thread, const auto& items, WirePair pair) {
    const auto a = thread.load(items, pair.first);
    const auto b = thread.load(items, pair.last);
    const bool outOfOrder = thread.compared(EventKind::Comparator, items, pair.first, a, pair.last, b, a.key > b.key);
    thread.storeSwappedIf(outOfOrder, items, pair.first, a, pair.last, b);
}

/// The lower index of comparator t, in a layer that pairs every index with the one `stride` away.
HOST_DEVICE u32 lowerWire(u32 t, u32 stride) {
    return 2 * t - (t & (stride - 1));
}

/// Comparator t of a bitonic layer. Runs of `size` point up and down in turn.
HOST_DEVICE WirePair bitonicPair(u32 t, u32 size, u32 stride) {
    const u32 p = lowerWire(t, stride);
    return (p & size) == 0 ? WirePair{p, p + stride} : WirePair{p + stride, p};
}

/// Comparator t of a phase of odd-even transposition. Even phases pair (0,1), (2,3), ... and odd ones (1,2), (3,4), ...
HOST_DEVICE WirePair neighbourPair(u32 t, u32 phase) {
    const u32 p = 2 * t + phase % 2;
    return {p, p + 1};
}

/// A fixed network in device memory: `width` comparators to a layer, the unused ones on wire `none`.
struct WiredNetwork {
    const WirePair* pairs = nullptr;
    u32 wires = 0;
    u32 layers = 0;
    u32 width = 0;

    DEVICE WirePair pair(u32 layer, u32 t) const { return t < width ? pairs[layer * width + t] : WirePair{none, none}; }
};

/// Skips a comparator that reaches past the keys, where there would be padding that never swaps.
DEVICE void compareExchangeBelow(auto& thread, const auto& items, WirePair pair, u32 count) {
    if (pair.first < count && pair.last < count)
        compareExchange(thread, items, pair);
}

} // namespace sortscope
