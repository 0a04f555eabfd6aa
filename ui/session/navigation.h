#pragma once

#include "core/model/moment.h"

namespace sortscope {

/// How far one press of an arrow key goes. A tick moves all threads at once, and an event only one.
enum class Grain : u8 { Pass, Step, Tick, Event };

Grain grainOf(Cursor cursor);

/// The first and the last position in a pass. They are made without its frame, so they need settle() once that is
/// known.
Cursor firstIn(u32 pass, Grain grain);
Cursor lastIn(u32 pass, Grain grain);

/// The neighbours of a settled cursor within its pass, if it has any.
std::optional<Cursor> nextInPass(const Frame& frame, Cursor cursor, Grain grain);
std::optional<Cursor> previousInPass(const Frame& frame, Cursor cursor, Grain grain);

/// From a settled tick to one of its events: that which handles the element `followed`, or else the first.
Cursor eventOfTick(const Frame& frame, Cursor tick, u32 followed);
/// From a settled event to its tick.
Cursor tickOfEvent(const Frame& frame, Cursor event);

/// A window of `size` elements, moved as little as it takes to lie within `length`.
Range windowAt(double begin, double size, u32 length);

/// Narrows `range` by `factor`, keeping in place the point that lies `anchor` (0 to 1) along it.
Range zoomed(Range range, double factor, double anchor, u32 length);

} // namespace sortscope
