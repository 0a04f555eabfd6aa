#pragma once

#include "core/model/moment.h"

namespace sortscope {

/// How far one press of an arrow key goes.
enum class Grain : u8 { Pass, Step, Event };

/// The first and the last position in a pass. They are made without its frame, so they need settle() once that is
/// known.
Cursor firstIn(u32 pass, Grain grain);
Cursor lastIn(u32 pass, Grain grain);

/// The nearest position that the frame has. It is coarser than `cursor` where nothing finer was recorded.
Cursor settle(const Frame& frame, Cursor cursor);

/// The neighbours of a settled cursor within its pass, if it has any.
std::optional<Cursor> nextInPass(const Frame& frame, Cursor cursor, Grain grain);
std::optional<Cursor> previousInPass(const Frame& frame, Cursor cursor, Grain grain);

/// A window of `size` elements, moved as little as it takes to lie within `length`.
Range windowAt(double begin, double size, u32 length);

/// Narrows `range` by `factor`, keeping in place the point that lies `anchor` (0 to 1) along it.
Range zoomed(Range range, double factor, double anchor, u32 length);

} // namespace sortscope
