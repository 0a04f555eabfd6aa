#pragma once

#include "core/model/clock.h"
#include "core/model/frame.h"
#include "core/recorded/capture.h"

// A user's program on the modelled clock.

namespace sortscope {

/// An int4 takes one tick, and so does an atomic or a shuffle.
inline bool takesTick(const Access& access) {
    const bool endsAtomic = access.kind == AccessKind::Store && (access.flags & Access::Atomic);
    return access.kind == AccessKind::Shuffle ||
           (access.touchesMemory() && !(access.flags & Access::Continues) && !endsAtomic);
}

/// Tells the clock all that a logged launch did.
void playOnClock(const Capture& capture, const CapturedLaunch& launch, LaunchClock& clock);

/// What the clock needs to know of an event.
struct EventTiming {
    bool takesTick = false;
    bool isAtomic = false;
};

/// Gives each event of a frame its tick, and each step its list of them. Where two threads use one cell in a step and
/// one of them writes it, the later waits, so that tick by tick every load still finds the value that it really got.
void addTicks(Frame& frame, std::span<const EventTiming> timings);

} // namespace sortscope
