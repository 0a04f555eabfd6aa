#pragma once

#include "emulator/runtime/machine.h"

namespace sortscope::emulated {

/// Notes the running lane's part of a request to global or shared memory.
void joinRequest(Site& site, const Array& array, u32 offset);

/// Adds the costs of the running warp's requests to their sites. The lanes' next accesses start new requests.
[[gnu::noinline]] void priceRequests();

} // namespace sortscope::emulated
