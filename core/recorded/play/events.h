#pragma once

#include "core/recorded/play/shelves.h"

namespace sortscope {

/// The bits of an event's `value` and `otherValue` in a table, which are numbered only once all are known.
using EventBits = std::array<u64, 2>;

/// Adds to a frame that has its regions the steps, events and findings of `frame.blocks`, and the tiles and tables that
/// they use. Returns the bits of each event.
std::vector<EventBits> addEvents(const Playback& playback, Frame& frame, Shelves& shelves);

/// Adds the findings of the frame's pass. `accesses` has the access of each event.
void markFindings(const Playback& playback, Frame& frame, Shelves& shelves, std::span<const u32> accesses);

} // namespace sortscope
