#include "ui/sound/tones.h"

#include <cmath>
#include <numbers>

namespace sortscope {
namespace {

constexpr std::size_t mostNotes = 64;
constexpr double lowestHz = 220;
constexpr double octaves = 2;
constexpr double loudness = 0.2 * 32767;
constexpr double longestNoteSeconds = 0.2;

} // namespace

std::vector<float> melodyAt(const Frame& frame, Cursor cursor) {
    const Outline& outline = *frame.outline;
    std::vector<float> levels;
    const auto add = [&](u32 origin) { levels.push_back(origin < outline.n ? outline.level(origin) : NAN); };
    if (const auto& summary = frame.after().summary) {
        for (const Summary::Column& column : summary->columns)
            levels.push_back(column.keys > 0 ? column.greatest : NAN);
    } else if (cursor.event || cursor.tick) {
        for (const u32 number : eventsAt(frame, cursor)) {
            if (const Event& event = frame.events[number]; frame.buffers[event.buffer].info.content != Content::Table) {
                add(event.value);
                add(event.otherValue);
            }
        }
    } else {
        for (const u32 origin : cursor.step ? arrayAfter(frame, momentAt(frame, cursor)) : frame.after().values)
            add(origin);
    }
    if (levels.size() <= mostNotes)
        return levels;
    std::vector<float> thinned(mostNotes);
    for (std::size_t note = 0; note < mostNotes; ++note)
        thinned[note] = levels[note * levels.size() / mostNotes];
    return thinned;
}

QByteArray synthesise(std::span<const float> levels, double seconds) {
    const double each = std::min(longestNoteSeconds, seconds / std::max<double>(1, levels.size()));
    const auto length = static_cast<int>(each * sampleRate);
    std::vector<qint16> samples;
    for (const float level : levels) {
        const double turn = 2 * std::numbers::pi * lowestHz * std::exp2(octaves * level) / sampleRate;
        for (int sample = 0; sample < length; ++sample) {
            // Each note swells and fades, or its ends would click.
            const double envelope = std::sqrt(std::sin(std::numbers::pi * sample / length));
            samples.push_back(std::isnan(level) ? 0
                                                : static_cast<qint16>(loudness * envelope * std::sin(turn * sample)));
        }
    }
    return {reinterpret_cast<const char*>(samples.data()), std::ssize(samples) * qsizetype{sizeof(qint16)}};
}

} // namespace sortscope
