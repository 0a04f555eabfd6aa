#pragma once

#include "emulator/runtime/machine.h"

namespace sortscope::emulated {

/// Runs a warp of the running block until none of its lanes can go on. Returns whether any did.
bool runWarp(Warp& warp);

/// For a block in which nothing else can go on: reports lanes that wait for others in vain, and lets them go.
bool breakMeeting(Warp& warp);

/// Called by the running thread: lets others run until memory changes. `lanes` is Warp::stuck or Warp::polling.
void park(u32 Warp::*lanes);

} // namespace sortscope::emulated
