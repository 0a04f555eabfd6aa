#include "ui/session/navigation.h"

#include <algorithm>
#include <cmath>

namespace sortscope {
namespace {

constexpr double narrowestWindow = 4;

Cursor cursorAt(u32 pass, u32 step, u32 place, Grain grain) {
    return {pass, grain == Grain::Pass ? std::nullopt : std::optional(step),
            grain == Grain::Event ? std::optional(place) : std::nullopt,
            grain == Grain::Tick ? std::optional(place) : std::nullopt};
}

} // namespace

Grain grainOf(Cursor cursor) {
    return cursor.event ? Grain::Event : cursor.tick ? Grain::Tick : cursor.step ? Grain::Step : Grain::Pass;
}

Cursor firstIn(u32 pass, Grain grain) {
    return cursorAt(pass, 0, 0, grain);
}

Cursor lastIn(u32 pass, Grain grain) {
    return cursorAt(pass, none, none, grain);
}

std::optional<Cursor> nextInPass(const Frame& frame, Cursor cursor, Grain grain) {
    if (!cursor.step)
        return std::nullopt;
    const u32 step = *cursor.step;
    if (cursor.event && *cursor.event + 1 < frame.steps[step].events.size())
        return Cursor{cursor.pass, step, *cursor.event + 1};
    if (cursor.tick && *cursor.tick < frame.steps[step].ticks.back())
        return settle(frame, cursorAt(cursor.pass, step, *cursor.tick + 1, Grain::Tick));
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
    if (const std::vector<u32>& ticks = frame.steps[step].ticks; cursor.tick && *cursor.tick > ticks.front())
        return cursorAt(cursor.pass, step, std::ranges::lower_bound(ticks, *cursor.tick)[-1], Grain::Tick);
    if (step > 0)
        return settle(frame, cursorAt(cursor.pass, step - 1, none, grain));
    return std::nullopt;
}

Cursor eventOfTick(const Frame& frame, Cursor tick, u32 followed) {
    if (!tick.step || !tick.tick)
        return tick;
    const std::vector<u32> events = eventsAt(frame, tick);
    const auto handled = std::ranges::find_if(events, [&](u32 number) {
        const Event& event = frame.events[number];
        return followed != none && event.value == followed &&
               frame.buffers[event.buffer].info.content != Content::Table;
    });
    return {tick.pass, tick.step,
            (handled == events.end() ? events.front() : *handled) - frame.steps[*tick.step].events.begin};
}

Cursor tickOfEvent(const Frame& frame, Cursor event) {
    if (!event.event)
        return event;
    return {event.pass, event.step, std::nullopt, frame.events[eventsAt(frame, event).front()].tick};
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
