#pragma once

#include "emulator/compile/module.h"
#include "emulator/runtime/memory.h"

namespace sortscope::emulated {

/// Makes an array of a __device__, __constant__, __managed__ or static __shared__ variable. Null if it is too large.
Array* arrayOfVariable(const Module& module, Value variable, ArraySpace space);

/// From now on the program uses the array in place of the variable, which keeps its initial value.
void moveVariable(const Module& module, Value variable, const Array& array);

} // namespace sortscope::emulated
