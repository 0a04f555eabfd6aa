#pragma once

#include "core/base/ints.h"

#include <span>
#include <vector>

namespace sortscope {

/// A comparator: the key that sorts first goes to wire `first`, the other to wire `last`.
struct WirePair {
    u32 first = 0;
    u32 last = 0;

    bool operator==(const WirePair&) const = default;
};

/// A comparator network. No wire appears twice in a layer.
struct Network {
    static constexpr u32 maxWires = 64;
    static constexpr u32 maxComparators = 4096;

    u32 wires = 0;
    std::vector<std::vector<WirePair>> layers;

    bool operator==(const Network&) const = default;

    u32 depth() const { return static_cast<u32>(layers.size()); }
    /// How many comparators it has.
    u32 size() const;
    /// Layer by layer.
    std::vector<WirePair> comparators() const;
};

/// Puts each comparator in the earliest layer that its wires allow, and orders each layer by wire. So two sequences
/// that differ only in the order of independent comparators give the same network. Throws InputError for a comparator
/// that does not join two of the wires, and past the limits.
Network scheduleNetwork(u32 wires, std::span<const WirePair> sequence);

/// What the network makes of `keys`, one for each wire.
std::vector<u32> applyNetwork(const Network& network, std::vector<u32> keys);

} // namespace sortscope
