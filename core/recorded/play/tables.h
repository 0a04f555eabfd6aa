#pragma once

#include "core/recorded/play/events.h"

namespace sortscope {

/// Gives each table of a frame its rows, and its events their numbers.
void fillTables(const Playback& playback, Frame& frame, const Shelves& shelves, std::span<const EventBits> bits);

} // namespace sortscope
