#pragma once

#include "ui/views/array/parts.h"

namespace sortscope {

/// An arc below a lane, from one column to another. Longer ones hang lower, so that nested ones stay apart.
Curve arcBetween(const Lanes& lanes, const Lane& lane, u32 from, u32 to, const Pen& pen);

/// Whether the event, which is no comparator, is drawn as such an arc.
bool joinsTwoCells(const Event& event);

/// The cells that all threads use in the stage's tick.
void drawTick(const ArrayPicture& picture);

} // namespace sortscope
