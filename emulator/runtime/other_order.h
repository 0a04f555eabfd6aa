#pragma once

#include "emulator/runtime/machine.h"

namespace sortscope::emulated {

/// For a launch that has just run and raced, before its changes are logged: runs it again from the same memory with its
/// threads in other orders, and logs what that changes. A copy of the process does it, so the program sees nothing.
void tryOtherOrders(const Launch& launch);

} // namespace sortscope::emulated
