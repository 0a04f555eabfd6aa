#include "emulator/compile/variables.h"

namespace sortscope::emulated {

Array* arrayOfVariable(const Module& module, Value variable, ArraySpace space) {
    Type type = LLVMGlobalGetValueType(variable);
    Array* const array =
        allocateArray(space, LLVMABISizeOfType(LLVMGetModuleDataLayout(module.get()), type), shortName(variable));
    if (array == nullptr)
        return nullptr;
    for (u32 dimension = 0; LLVMGetTypeKind(type) == LLVMArrayTypeKind; type = LLVMGetElementType(type))
        if (dimension++ > 0)
            array->record.rowCells = LLVMGetArrayLength(type);
    // An array of bytes may hold anything, and an array with some initial values is a struct without a name.
    const LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind == LLVMStructTypeKind && !LLVMIsLiteralStruct(type))
        array->record.cellBytes = module.sizeOf(type);
    else if (kind != LLVMStructTypeKind && module.sizeOf(type) > 1)
        array->takeType(module.sizeOf(type), kind != LLVMIntegerTypeKind && kind != LLVMPointerTypeKind);
    return array;
}

void moveVariable(const Module& module, Value variable, const Array& array) {
    for (LLVMUseRef use = LLVMGetFirstUse(variable); use;) {
        Value user = LLVMGetUser(use);
        use = LLVMGetNextUse(use);
        // From LLVM 16 on, this is how code asks for a thread's own variable.
        if (Value callee = calleeOf(user); callee && nameOf(callee).starts_with("llvm.threadlocal")) {
            LLVMReplaceAllUsesWith(user, variable);
            LLVMInstructionEraseFromParent(user);
        }
    }
    LLVMSetThreadLocal(variable, 0);
    LLVMReplaceAllUsesWith(
        variable,
        LLVMConstIntToPtr(module.number(reinterpret_cast<std::uintptr_t>(array.address), 64), LLVMTypeOf(variable)));
}

} // namespace sortscope::emulated
