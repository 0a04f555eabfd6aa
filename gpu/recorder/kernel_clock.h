#pragma once

#include <cupti.h>

#include <cstdint>

// Kernel times, from the GPU's own time stamps in CUPTI's activity records.

namespace sortscope::watched {

/// Throws Failure unless it is CUPTI_SUCCESS.
void check(CUptiResult result);

void startKernelClock();

/// Names the launch whose time is wanted, by its correlation id, before it starts.
void timeLaunch(std::uint32_t correlation);

/// Call it once that launch has ended, and outside any callback. 0 if CUPTI has no time for it.
std::uint64_t launchNanoseconds();

} // namespace sortscope::watched
