#pragma once

#include "core/model/frame.h"

namespace sortscope {

/// A position in a run: just after a pass, or just after one of its steps, or after one event of that step.
struct Cursor {
    u32 pass = 0;
    std::optional<u32> step;
    /// Counted from the step's first event.
    std::optional<u32> event;

    bool operator==(const Cursor&) const = default;
};

struct Place {
    /// An index into Moment::buffers.
    u32 buffer = 0;
    /// May lie outside the window, and is `none` where that is all that is known.
    u32 index = none;

    bool operator==(const Place&) const = default;
};

struct Move {
    u32 origin = none;
    Place from;
    Place to;
    /// Who stored it, where that was recorded.
    u32 block = none;
    u32 thread = none;
};

/// What a view animates: the change that ends at a cursor. It has the same form at all three grains.
struct Moment {
    Cursor cursor;
    /// Frame::buffers, in the same order, on either side of this change.
    std::vector<BufferState> buffers;
    /// Indices into Frame::events: what happened in this change.
    Range events;
    /// The elements that changed their place, or their buffer.
    std::vector<Move> moves;
    /// The pivots chosen in this pass up to here, as indices into Frame::events.
    std::vector<u32> pivots;
};

/// Replays the frame's events, without the backend. A step or an event past the last is taken as the last.
Moment momentAt(const Frame& frame, Cursor cursor);

/// The array as it stands after a step: what is in the blocks' tiles is shown at the indices that they cover.
std::vector<u32> arrayAfter(const Frame& frame, const Moment& moment);

} // namespace sortscope
