#pragma once

#include "core/model/frame.h"

#include <span>

namespace sortscope {

/// A position in a run: just after a pass, or one of its steps, or one event or one tick of that step.
struct Cursor {
    u32 pass = 0;
    std::optional<u32> step;
    /// Counted from the step's first event.
    std::optional<u32> event;
    /// See Event::tick: all threads have come this far. A cursor with an event has none.
    std::optional<u32> tick;

    bool operator==(const Cursor&) const = default;
};

/// The nearest position that the frame has. It is coarser than `cursor` where nothing finer was recorded.
Cursor settle(const Frame& frame, Cursor cursor);

/// What happens in the change that ends at a cursor, as indices into Frame::events, ascending.
std::vector<u32> eventsAt(const Frame& frame, Cursor cursor);
/// In a user's program: the lines of those events, ascending.
std::vector<SourceLine> linesAt(const Frame& frame, Cursor cursor);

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

/// What a view animates: the change that ends at a cursor. It has the same form at every grain.
struct Moment {
    Cursor cursor;
    /// Frame::buffers, in the same order, on either side of this change.
    std::vector<BufferState> buffers;
    /// Frame::events in the order in which they are played, which at a tick is not their own. The frame must live on.
    std::span<const Event> played;
    std::shared_ptr<const std::vector<Event>> reordered;
    /// Indices into `played`: what happened in this change.
    Range events;
    /// The elements that changed their place, or their buffer.
    std::vector<Move> moves;
    /// The pivots chosen in this pass up to here, as indices into `played`.
    std::vector<u32> pivots;
};

/// Replays the frame's events, without the backend. The cursor is settled first.
Moment momentAt(const Frame& frame, Cursor cursor);

/// The array as it stands after a step: what is in the blocks' tiles is shown at the indices that they cover.
std::vector<u32> arrayAfter(const Frame& frame, const Moment& moment);

} // namespace sortscope
