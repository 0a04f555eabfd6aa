#pragma once

#include "core/model/moment.h"
#include "ui/views/array/owners.h"

namespace sortscope {

/// What the Array view makes of a moment, once for all the frames of its animation. It holds only what is in view.
struct Stage {
    /// What becomes of a cell, as bits.
    enum Fate : u8 { LiveBefore = 1, LiveAfter = 2, Vacated = 4, Filled = 8 };

    Moment moment;
    /// For each buffer, one for each cell of its window. A cell is live if it holds an element's latest copy.
    std::vector<std::vector<u8>> fates;
    /// For each buffer: whether the pass reads or writes it.
    std::vector<bool> isUsed;
    std::vector<Move> moves;
    /// Empty unless the moment's comparators form a single layer.
    std::vector<Event> comparators;
    /// Those of keys, at step grain.
    std::vector<Event> shuffles;
    std::vector<Event> pivots;
    /// The latest Classify event of each element up to here.
    std::vector<Event> buckets;
    Owners owners;
    /// At event grain: the event, and the probes that its thread's binary search has made before it.
    std::optional<Event> event;
    std::vector<Event> earlierProbes;
    /// At tick grain: what all the threads do.
    std::vector<Event> tickEvents;
    /// In a pass that only divides merges: the cells before which runs are cut.
    std::vector<Place> cuts;
    /// The levels of the least and the greatest key in view.
    float leastLevel = 1;
    float greatestLevel = 0;
    /// The buffer that the pass reads its elements from: the frame's source, or a copy of it.
    u32 readFrom = 0;
    /// The one that it writes them to: the frame's target, or the buffer in which it sets a copy aside.
    u32 writtenTo = 0;
    /// The block whose shared tables are shown.
    u32 block = none;

    bool insidePass() const { return moment.cursor.step.has_value(); }
    /// False for a copy, and for an element that a thread held in a register while its cell was overwritten.
    bool leavesItsCell(const Move& move) const;
    /// The index of the array that a cell is drawn under.
    u32 column(Place place) const {
        return place.index == none ? none : moment.buffers[place.buffer].info.anchor + place.index;
    }
};

Stage stageAt(const Frame& frame, Cursor cursor);

} // namespace sortscope
