#pragma once

#include "emulator/runtime/machine.h"

// Each thread that is under way has a stack of its own, so that it can wait in the middle of the kernel.

namespace sortscope::emulated {

/// A GPU gives a thread up to 512 KiB.
inline constexpr u64 stackBytes = 1 << 20;
/// Linux gives a process 65,530 mappings, and each stack takes two.
inline constexpr u32 mostFibers = 30'000;
inline constexpr u64 allStackBytes = stackBytes * mostFibers;

/// All stacks, and then a tag for each of their words.
inline char* stacks = nullptr;

inline bool isOnStack(const void* address) {
    return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(stacks) < allStackBytes;
}

inline u32* stackTag(const void* address) {
    return reinterpret_cast<u32*>(stacks + allStackBytes) + (static_cast<const char*>(address) - stacks) / 4;
}

/// How many more threads can be under way.
u32 freeFibers();

/// Runs each ready lane of the running warp until it ends or waits.
void runReadyLanes();

/// Called by the running thread: joins a set of its warp, and returns once it has been made ready again.
void waitIn(u32 Warp::*lanes);

/// A hash of the places from which the running thread has made the calls that it is in.
u64 hashOfCalls(const void* frame);

/// Lets the lanes of the warp that are behind the running thread catch up. `frame` is that of the emulator's entry.
[[gnu::noinline]] void keepInStep(u32 site, const void* frame);

} // namespace sortscope::emulated
