#pragma once

#include "core/base/ints.h"

namespace sortscope {

enum class AccessKind : u8 {
    Load,
    /// `source` is where its value came from.
    Store,
    /// The values from `source` and from `offset`, which is an access too, are compared.
    Compare,
    /// The thread offers `value`, which came from `source`, and takes what thread `offset` offers.
    Shuffle,
    /// The lanes in the mask `value`, of the warp of `thread`, pass __syncwarp().
    WarpBarrier,
    /// The block passes __syncthreads().
    Barrier,
    /// The block passes grid.sync().
    GridBarrier,
};

/// One thing that a thread of a user's program did. Lessons hold these bytes, so the layout is fixed.
struct Access {
    enum Flag : u8 {
        Atomic = 1,
        /// It missed its array, so it read 0 or wrote nothing.
        Missed = 2,
        /// An access of several cells is logged cell by cell. This is not the first of them.
        Continues = 4,
    };

    /// The bytes that were loaded or stored.
    u64 value = 0;
    u32 block = 0;
    /// The earlier Load or Shuffle that a value came from, followed through registers, locals and calls, or `none`.
    /// It is a hint: a cast or a narrow store may have changed the value on the way.
    u32 source = none;
    /// An index into Capture::arrays, and the bytes from its start. Negative offsets wrap around.
    u32 array = none;
    u32 offset = 0;
    u16 thread = 0;
    /// An index into ProgramReport::sites.
    u16 site = 0;
    AccessKind kind = AccessKind::Load;
    /// From 1 to 8 for a load, a store or a shuffle.
    u8 bytes = 0;
    u16 flags = 0;

    bool touchesMemory() const { return kind == AccessKind::Load || kind == AccessKind::Store; }
    bool operator==(const Access&) const = default;
};

static_assert(sizeof(Access) == 32);

enum class ArraySpace : u8 {
    Global,
    /// The host can use it too: managed or pinned memory.
    Managed,
    Constant,
    Shared,
};

/// The order in which a CPU runs the threads of a launch. A GPU may use any of them.
enum class Interleaving : u8 {
    /// Each thread runs up to its next barrier, from thread 0 and block 0 up. The blocks of a small grid take turns.
    Forward,
    Reverse,
    /// The lanes of a warp take turns at every access.
    Lockstep,
    /// As Forward, but each block ends before the next starts, unless it waits for it.
    ByBlock,
};

} // namespace sortscope
