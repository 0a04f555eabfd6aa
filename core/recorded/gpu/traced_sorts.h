#pragma once

#include "core/recorded/gpu/key_path.h"

namespace sortscope {

/// One sort among the launches of a process.
struct TracedSort {
    /// Of the keys, or of their indices.
    KeyPath path;
    KeyOrder order;
    /// Where the keys stay while their indices are sorted. `order` is then theirs.
    std::optional<Extent> fixedKeys;
    /// Its launches, ascending. They may begin before the path.
    std::vector<u32> passes;

    u64 n() const { return fixedKeys.value_or(path.input.extent).size() / order.field.stride; }
};

struct TracedSorts {
    /// In their order.
    std::vector<TracedSort> sorts;
    /// Beyond the most that a recording holds.
    u32 leftOut = 0;
    bool sawHalfFloats = false;
};

inline constexpr u32 mostRecordedSorts = 32;

/// Keys are found by content: a stretch that launches reorder, until it is in order. `isCutShort` says that the process
/// or its recording has ended early, so that a sort may lack its end.
TracedSorts findTracedSorts(const ProcessTrace& trace, bool isCutShort);

/// One of the launch's pointers at which the bytes that it leaves at `target` lay before it, in any order.
std::optional<Address> findSource(const ProcessTrace& trace, u32 pass, Extent target);

} // namespace sortscope
