#pragma once

#include "emulator/compile/module.h"

namespace sortscope::emulated {

struct ReadyProgram {
    std::vector<void (*)()> constructors;
    int (*main)(int, char**, char**) = nullptr;
};

/// Finds the kernels and the device's variables, instruments the code and loads it. Exits if it does not link.
ReadyProgram prepare(Module& module);

} // namespace sortscope::emulated
