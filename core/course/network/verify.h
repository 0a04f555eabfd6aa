#pragma once

#include "core/base/progress.h"
#include "core/model/network.h"

#include <optional>

namespace sortscope {

/// A comparator's place in Network::layers.
struct ComparatorPlace {
    u32 layer = 0;
    WirePair pair;

    bool operator==(const ComparatorPlace&) const = default;
};

struct Verdict {
    /// An input of zeros and ones, one for each wire, that the network leaves unsorted.
    std::optional<std::vector<u32>> counterexample;
    /// For a network that sorts: the comparators that no input makes swap.
    std::vector<ComparatorPlace> neverSwap;

    bool sorts() const { return !counterexample; }
};

/// The most states that the verifier keeps in one set. It holds all that 32 wires can have.
inline constexpr u32 defaultStateLimit = 1U << 22;

/// Decides whether the network sorts every input, by the 0-1 principle. It accounts for all 2^wires inputs or throws
/// Cancelled; it never answers "sorts" from a sample. The limit affects speed and memory alone.
Verdict verifyNetwork(const Network& network, const Progress& progress = {}, u32 stateLimit = defaultStateLimit);

} // namespace sortscope
