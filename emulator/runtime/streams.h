#pragma once

#include "core/base/ints.h"

// Work runs at once, in the order in which it is issued. This keeps track of what a GPU need not have finished.

namespace sortscope::emulated {

void beginInStream(u64 stream);
void endInStream(u64 stream);

/// For a copy: it waits for what its stream waits for.
void enqueue(u64 stream);

/// Whether the launch that ran at this time may still be running, beside the running launch or beside the host.
[[gnu::noinline]] bool overlapsLaunch(u32 clock);
bool overlapsHost(u32 clock);

void awaitStream(u64 stream);
void awaitAllStreams();

} // namespace sortscope::emulated
