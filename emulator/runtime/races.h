#pragma once

#include "emulator/runtime/machine.h"

namespace sortscope::emulated {

/// Notes an access of the running thread in the history of its cells, and reports the races that it is part of.
/// `flags` are those of a Touch.
template <bool IsStore>
void checkRaces(Array& array, u32 offset, u32 bytes, u32 site, u16 flags);

/// What the running thread has done so far is ordered before whoever sees its next store to a flag.
void noteFence();
void forgetFences();

} // namespace sortscope::emulated
