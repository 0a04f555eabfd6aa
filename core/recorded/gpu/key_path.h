#pragma once

#include "core/recorded/gpu/key_order.h"

namespace sortscope {

/// Where some bytes that may be keys go, launch by launch.
struct KeyPath {
    /// Where they stand on both sides of a launch.
    struct Station {
        Address before = 0;
        Address after = 0;
        KeyCode code;
    };

    /// Before the first pass.
    MemoryView input;
    /// Where all of them have been, the input's first.
    std::vector<Address> regions;
    /// From `firstPass` up to the last launch that belongs to their sort.
    u32 firstPass = 0;
    std::vector<Station> stations;
    /// The first launch that changes their order, or 0.
    u32 firstMove = 0;
    /// Nothing ended it but the end of the trace.
    bool reachesEnd = false;

    u32 lastPass() const { return firstPass + static_cast<u32>(stations.size()) - 1; }
    Extent region(Address start) const { return input.extent.at(start); }
    MemoryView result() const;
    /// For any pass up to the last.
    Station stationOf(u32 pass) const;
    bool isTouchedBy(const TracedLaunch& launch) const;
};

/// Without stations if no launch treats them as keys. With `mayLoseKeys` they also go on to a buffer that does not have
/// them all.
KeyPath followKeys(const ProcessTrace& trace, Extent input, u32 firstPass, bool mayLoseKeys);

} // namespace sortscope
