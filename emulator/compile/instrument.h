#pragma once

#include "emulator/compile/module.h"

namespace sortscope::emulated {

/// Sends the function's loads, stores, comparisons and loops through the emulator. The host may still call it.
void instrumentDeviceCode(const Module& module, Value function, bool isKernel);

/// Only keeps track of the current line, for a crash or a call of the runtime.
void instrumentHostCode(const Module& module, Value function);

} // namespace sortscope::emulated
