#pragma once

#include "core/model/frame.h"
#include "core/recorded/play/playback.h"

namespace sortscope {

/// What a frame shows of one array, in one block if it is shared. Its cells are Frame::buffers' from `firstCell` on.
struct Shelf {
    u32 array = none;
    KeyField field;
    u32 firstCell = 0;
    /// For a table: the bits of each event's `value` and `otherValue`, which are numbered only once all are known.
    std::vector<std::pair<u32, std::array<u64, 2>>> numbers;
};

/// Adds to a frame that has its regions' buffers the steps, events and findings of `frame.blocks`, and the tiles and
/// tables that they use. `shelves` has one for each of its buffers, before and after.
void addEvents(const Playback& playback, Frame& frame, std::vector<Shelf>& shelves);

/// The buffer of an array as a table, which is added if it is not there yet. `block` is `none` for a global one.
u32 addTable(const Playback& playback, Frame& frame, std::vector<Shelf>& shelves, u32 array, u32 block);

} // namespace sortscope
