#pragma once

#include "core/model/moment.h"

#include <QByteArray>

#include <span>

namespace sortscope {

inline constexpr int sampleRate = 44100;

/// The levels (see KeyScale) to play for the change that ends at a cursor: the array from left to right after a pass or
/// a step, and the keys that were handled in an event.
std::vector<float> melodyAt(const Frame& frame, Cursor cursor);

/// One short note for each level, higher for a greater key, as mono 16-bit samples. A NaN is a rest.
QByteArray synthesise(std::span<const float> levels, double seconds);

} // namespace sortscope
