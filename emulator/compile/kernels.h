#pragma once

#include "emulator/compile/module.h"
#include "emulator/runtime/program.h"

namespace sortscope::emulated {

/// Its name, lines and parameters. Only while its locals are still in memory, as the compiler left them.
Kernel describeKernel(const Module& module, Value function);

/// Refuses calls of these kernels that have no <<< >>>.
void requireLaunches(Module& module, const std::vector<Value>& kernels);

/// From now on the program's calls of the kernel only pack its arguments. Exports that function as `stubName`, and one
/// that runs a thread from the pack as `entryName`.
void splitKernel(const Module& module, Value function, u32 number, const std::string& stubName,
                 const std::string& entryName);

} // namespace sortscope::emulated
