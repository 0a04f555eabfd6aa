#pragma once

#include "emulator/compile/module.h"

#include <llvm-c/LLJIT.h>
#include <llvm-c/TargetMachine.h>

namespace sortscope::emulated {

/// Turns the module into machine code in this process, as quickly as LLVM can.
class MachineCode {
public:
    explicit MachineCode(Module& module);

    /// Keeps locals in registers. Any other optimisation would change the accesses that the source makes.
    void promoteLocals() const;

    /// Refuses a program that uses what nothing defines.
    void load();

    /// Of a name from exportAs().
    void* addressOf(const std::string& name) const;

private:
    void check(LLVMErrorRef error) const;
    void resolve(Value global) const;

    Module& module_;
    LLVMTargetMachineRef target_ = nullptr;
    LLVMOrcLLJITRef jit_ = nullptr;
};

} // namespace sortscope::emulated
