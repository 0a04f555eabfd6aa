#pragma once

#include "core/model/moment.h"
#include "core/recorded/play/program_run.h"

#include <algorithm>

namespace sortscope::test {

/// Asks a program's run for all that the views and traces do, in its first passes. Returns how many cells and events
/// it gave.
inline u64 playRecording(const RunOpener& opener) {
    const std::unique_ptr<Run> run = opener.open(nullptr, 0, {});
    const u32 lastPass = lesser(run->outline()->lastPass(), 8);
    u64 seen = 0;
    for (u32 pass = 0; pass <= lastPass; ++pass) {
        seen += run->row(pass, {}).values.size();
        seen += run->row(pass, {.maxElements = 2, .columns = 2}).values.size();
        const Frame frame = run->frame(pass, {});
        seen += frame.events.size();
        momentAt(frame, {pass});
        for (u32 step = 0; step < frame.steps.size(); ++step)
            momentAt(frame, {pass, step});
    }
    run->measure(lastPass);
    return seen;
}

/// A few bytes can declare an array of 1 GiB, which is allowed, but too slow to try thousands of times.
inline bool hasSmallArrays(const Capture& capture) {
    return std::ranges::all_of(capture.arrays, [](const CapturedArray& array) { return array.bytes <= 1U << 18; });
}

} // namespace sortscope::test
