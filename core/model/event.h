#pragma once

#include "core/base/ints.h"

namespace sortscope {

enum class EventKind : u8 {
    Load,       ///< Reads `value` at `index`.
    Store,      ///< Writes `value` at `index`.
    Add,        ///< Adds `value` to the counter at `index`, atomically.
    Comparator, ///< The key that sorts first goes to `index`, the other to `other`. `outcome`: they swapped.
    Swap,       ///< The elements at `index` and `other` change places, with no comparison.
    Merge,      ///< Compares the heads of two runs, at `index` and `other`. `outcome`: the right one is taken.
    Search,     ///< A binary search compares `index` with `other`. `outcome`: it goes on in the upper half.
    Minimum,    ///< Compares `index` with the least so far, at `other`. `outcome`: it is the new least.
    Pivot,      ///< The element at `index` becomes a pivot.
    ScanUp,     ///< The left cursor compares `index` with the pivot; the right one is at `other`. `outcome`: it moves.
    ScanDown,   ///< The same for the right cursor, with the left one at `other`.
    Classify,   ///< The element at `index` belongs to bucket `other`.
    Compare,    ///< Compares two elements. That at `other` may be in another buffer, which makes it `none`.
    Shuffle,    ///< The lane at `index` offers `value`, and gets `otherValue` from the lane at `other`.
    StrayLoad,  ///< A load that misses the buffer. `index` is signed.
    StrayStore, ///< The same for a store, which changes nothing.
};

/// One thing that one thread did, as the probe in the running kernel reported it.
struct Event {
    u32 block = 0;
    u16 thread = 0;
    /// How many barriers the block had passed.
    u16 step = 0;
    /// An index into Frame::buffers. For work in registers, it is the buffer that the elements belong in.
    u16 buffer = 0;
    /// Orders the parts of a step that the lanes of a warp run together.
    u8 part = 0;
    EventKind kind = EventKind::Load;
    /// For a load or a store: it makes no request of its own, like the later cells of an int4.
    bool outcome : 1 = false;
    /// Every thread of the block makes this load, and it is reported once, as thread 0's.
    bool isBroadcast : 1 = false;
    /// Of a load or a store, where that is not the size of a cell.
    u8 bytes = 0;
    /// In a user's program, the instruction: an index into ProgramReport::sites.
    u16 site = 0;
    u32 index = 0;
    u32 other = none;
    /// The origin of the element at `index` (for ScanUp and ScanDown too), or the number in a table.
    u32 value = none;
    /// The origin of the element that it was compared or swapped with.
    u32 otherValue = none;
    /// On the modelled clock, from the start of its step. What takes no time belongs to the access before it.
    u32 tick = 0;

    bool operator==(const Event&) const = default;
};

/// Where a thread's binary search cut the merge of two runs: one point on the merge path.
struct MergeSplit {
    u32 block = 0;
    u16 thread = 0;
    u16 step = 0;
    u16 buffer = 0;
    Range left;
    Range right;
    /// How many elements of each run come before the cut. Their sum is the cross-diagonal.
    u32 fromLeft = 0;
    u32 fromRight = 0;

    bool operator==(const MergeSplit&) const = default;
};

/// Where the cells of a tile lie in shared memory: in order, or spread over the banks by `padded` or `swizzle`.
enum class CellLayout : u8 { Plain, Padded, Swizzled };

inline constexpr const char* cellLayoutNames[] = {"plain", "padded", "swizzled"};

/// Leaves a spare cell after every 128 bytes, which fill the banks once.
HOST_DEVICE constexpr u32 padded(u32 index, u32 cellBytes) {
    return index + index / (128 / cellBytes);
}

/// Gives each group of 16 cells another order.
HOST_DEVICE constexpr u32 swizzle(u32 index) {
    return index ^ ((index >> 4) & 15);
}

} // namespace sortscope
