#pragma once

#include "core/model/frame.h"
#include "core/recorded/play/playback.h"

namespace sortscope {

struct TimedAccess {
    /// An index into Capture::accesses.
    u32 number = 0;
    u32 step = 0;
};

/// The accesses of some blocks, which ascend: by step and block, and then as they happened. A step ends at a barrier,
/// at __syncwarp() and before a shuffle. Where that order would change what a load sees, as in a race between blocks,
/// all stay as they happened, and blocks or warps have steps of their own.
std::vector<TimedAccess> orderByStep(const Capture& capture, const CapturedLaunch& launch,
                                     const std::vector<u32>& blocks);

/// For a frame that has its events.
std::vector<Step> describeSteps(const Playback& playback, const Frame& frame, const std::vector<TimedAccess>& order);

} // namespace sortscope
