#include "ui/session/navigation.h"

#include <algorithm>
#include <cmath>

namespace sortscope {
namespace {

constexpr double narrowestWindow = 4;

Cursor cursorAt(u32 pass, u32 step, u32 event, Grain grain) {
    return {pass, grain == Grain::Pass ? std::nullopt : std::optional(step),
            grain == Grain::Event ? std::optional(event) : std::nullopt};
}

} // namespace

Cursor firstIn(u32 pass, Grain grain) {
    return cursorAt(pass, 0, 0, grain);
}

Cursor lastIn(u32 pass, Grain grain) {
    return cursorAt(pass, none, none, grain);
}

Cursor settle(const Frame& frame, Cursor cursor) {
    if (!cursor.step || frame.steps.empty())
        return {cursor.pass};
    const u32 step = lesser(*cursor.step, frame.steps.size() - 1);
    const Range events = frame.steps[step].events;
    if (!cursor.event || events.empty())
        return {cursor.pass, step};
    return {cursor.pass, step, lesser(*cursor.event, events.size() - 1)};
}

std::optional<Cursor> nextInPass(const Frame& frame, Cursor cursor, Grain grain) {
    if (!cursor.step)
        return std::nullopt;
    const u32 step = *cursor.step;
    if (cursor.event && *cursor.event + 1 < frame.steps[step].events.size())
        return Cursor{cursor.pass, step, *cursor.event + 1};
    if (step + 1 < frame.steps.size())
        return settle(frame, cursorAt(cursor.pass, step + 1, 0, grain));
    return std::nullopt;
}

std::optional<Cursor> previousInPass(const Frame& frame, Cursor cursor, Grain grain) {
    if (!cursor.step)
        return std::nullopt;
    const u32 step = *cursor.step;
    if (cursor.event && *cursor.event > 0)
        return Cursor{cursor.pass, step, *cursor.event - 1};
    if (step > 0)
        return settle(frame, cursorAt(cursor.pass, step - 1, none, grain));
    return std::nullopt;
}

Range windowAt(double begin, double size, u32 length) {
    const double width = std::min<double>(std::max(std::round(size), narrowestWindow), length);
    const auto first = static_cast<u32>(std::clamp(std::round(begin), 0.0, length - width));
    return {first, first + static_cast<u32>(width)};
}

Range zoomed(Range range, double factor, double anchor, u32 length) {
    const double old = range.size();
    // Rounding away from the old size lets a fine wheel make headway in a narrow window.
    const double size = std::max(factor > 1 ? std::floor(old / factor) : std::ceil(old / factor), narrowestWindow);
    return windowAt(range.begin + anchor * (old - size), size, length);
}

} // namespace sortscope
