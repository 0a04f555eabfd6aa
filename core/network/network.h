#pragma once

#include "core/base/ints.h"

#include <span>
#include <vector>

namespace sortscope {

/// A comparator: the earlier key goes to wire `first`, the later one to wire `last`.
struct WirePair {
    u32 first = 0;
    u32 last = 0;

    bool operator==(const WirePair&) const = default;
};

/// A comparator network. No wire appears twice in a layer.
struct Network {
    static constexpr u32 maxWires = 64;

    u32 wires = 0;
    std::vector<std::vector<WirePair>> layers;

    bool operator==(const Network&) const = default;
};

/// The networks for 4, 8, 16 and 32 wires, in that order.
std::span<const Network> builtInNetworks();

} // namespace sortscope
