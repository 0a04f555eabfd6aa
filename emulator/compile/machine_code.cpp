#include "emulator/compile/machine_code.h"

#include <dlfcn.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Transforms/PassBuilder.h>

#include <map>

namespace sortscope::emulated {

MachineCode::MachineCode(Module& module) : module_(module) {
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    LLVMInitializeNativeAsmParser();
    const char* const triple = LLVMGetTarget(module.get());
    LLVMTargetRef architecture = nullptr;
    if (char* message = nullptr; LLVMGetTargetFromTriple(triple, &architecture, &message))
        module_.refuse({}, message);
    module_.exitIfRefused();
    target_ =
        LLVMCreateTargetMachine(architecture, triple, "", "", LLVMCodeGenLevelNone, LLVMRelocPIC, LLVMCodeModelSmall);
}

void MachineCode::check(LLVMErrorRef error) const {
    if (error != nullptr)
        module_.refuse({}, LLVMGetErrorMessage(error));
    module_.exitIfRefused();
}

void MachineCode::promoteLocals() const {
    check(LLVMRunPasses(module_.get(), "function(mem2reg)", target_, LLVMCreatePassBuilderOptions()));
}

void MachineCode::resolve(Value global) const {
    const std::string name(nameOf(global));
    LLVMUseRef use = LLVMGetFirstUse(global);
    if (!LLVMIsDeclaration(global) || use == nullptr || name.starts_with("llvm."))
        return;
    // LLVM has its own atexit(), which would wait until it unloads the program.
    static const std::map<std::string, std::string> replaced = {
        {"atexit", "atExit"},   {"__cxa_atexit", "atExit"}, {"_exit", "exit"},    {"_Exit", "exit"},
        {"quick_exit", "exit"}, {"malloc", "hostMalloc"},   {"_Znwm", "hostNew"}, {"_Znam", "hostNew"}};
    if (const auto own = replaced.find(name); own != replaced.end()) {
        LLVMReplaceAllUsesWith(global, module_.function(own->second, LLVMGlobalGetValueType(global)));
    } else if (name == "__dso_handle") {
        LLVMSetInitializer(global, LLVMConstNull(LLVMGlobalGetValueType(global)));
        LLVMSetLinkage(global, LLVMInternalLinkage);
    } else if (dlsym(RTLD_DEFAULT, name.c_str()) != nullptr) {
        return;
    } else if (LLVMGetLinkage(global) == LLVMExternalWeakLinkage) {
        LLVMReplaceAllUsesWith(global, LLVMConstNull(LLVMTypeOf(global)));
    } else {
        Value user = LLVMIsAInstruction(LLVMGetUser(use));
        module_.refuse(user ? module_.lineOf(user) : SourceLine(),
                       demangled(global) +
                           " is declared, but none of the files defines it. Name the file that does too");
    }
}

void MachineCode::load() {
    for (Value function : module_.functions())
        resolve(function);
    for (Value variable : module_.variables())
        resolve(variable);
    module_.exitIfRefused();
    LLVMStripModuleDebugInfo(module_.get());
    LLVMMemoryBufferRef object = nullptr;
    if (char* message = nullptr;
        LLVMTargetMachineEmitToMemoryBuffer(target_, module_.get(), LLVMObjectFile, &message, &object))
        module_.refuse({}, message);
    check(LLVMOrcCreateLLJIT(&jit_, nullptr));
    LLVMOrcJITDylibRef library = LLVMOrcLLJITGetMainJITDylib(jit_);
    LLVMOrcDefinitionGeneratorRef process = nullptr;
    check(LLVMOrcCreateDynamicLibrarySearchGeneratorForProcess(&process, LLVMOrcLLJITGetGlobalPrefix(jit_), nullptr,
                                                               nullptr));
    LLVMOrcJITDylibAddGenerator(library, process);
    check(LLVMOrcLLJITAddObjectFile(jit_, library, object));
}

void* MachineCode::addressOf(const std::string& name) const {
    LLVMOrcExecutorAddress address = 0;
    check(LLVMOrcLLJITLookup(jit_, &address, name.c_str()));
    return reinterpret_cast<void*>(address); // NOLINT(performance-no-int-to-ptr)
}

} // namespace sortscope::emulated
