#pragma once

#include "core/model/source_line.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

#include <span>
#include <string>
#include <vector>

// The program in LLVM's form. All of this uses LLVM's C interface, which stays the same from release to release.

namespace sortscope::emulated {

using Value = LLVMValueRef;
using Type = LLVMTypeRef;

class Module {
public:
    /// Links files of bitcode. `fileNames` are those of the user's sources, in the order of SourceLine::file.
    Module(std::span<char*> bitcodePaths, std::span<char*> fileNames);

    LLVMModuleRef get() const { return module_; }
    LLVMBuilderRef builder() const { return builder_; }
    std::vector<Value> functions() const;
    std::vector<Value> variables() const;

    /// Of an instruction: unknown in a library's code. Of a function: where its definition starts.
    SourceLine lineOf(Value value) const;
    /// Prints an error as a compiler does. The program will not run.
    void refuse(SourceLine line, const std::string& message);
    void exitIfRefused() const;

    Type integer(unsigned bits) const { return LLVMIntTypeInContext(context(), bits); }
    Type pointer() const { return LLVMPointerType(integer(8), 0); }
    Type nothing() const { return LLVMVoidTypeInContext(context()); }
    Value number(u64 value, unsigned bits = 32) const { return LLVMConstInt(integer(bits), value, 0); }
    u32 sizeOf(Type type) const { return static_cast<u32>(LLVMABISizeOfType(LLVMGetModuleDataLayout(module_), type)); }
    LLVMContextRef context() const { return LLVMGetModuleContext(module_); }

    // These build at the builder's position, and name what the emulator exports without its prefix.

    Value call(const std::string& name, Type result, std::vector<Value> arguments) const;
    Value load(const std::string& name, u32 index = 0) const;
    void store(const std::string& name, Value value, u32 index = 0) const;
    Value function(const std::string& name, Type type) const;

private:
    Value word(const std::string& name, u32 index) const;
    SourceLine lineIn(std::string_view file, u32 number) const;

    LLVMModuleRef module_ = nullptr;
    LLVMBuilderRef builder_ = nullptr;
    std::span<char*> fileNames_;
    bool isRefused_ = false;
};

inline constexpr std::string_view exportPrefix = "__sortscope_";

std::string_view nameOf(Value value);
/// As the source has it, with its parameters if it is a function.
std::string demangled(Value value);
/// Without parameters, result or enclosing function: "sortTile<256>", "tile".
std::string shortName(Value value);

std::vector<Value> instructionsOf(Value function);
std::vector<Value> instructionsOf(LLVMBasicBlockRef block);
/// What an address is an offset into.
Value baseOf(Value address);
/// The function that an instruction calls, or null.
Value calleeOf(Value instruction);
bool isCall(Value instruction);
bool isPointer(Value value);
/// The compiler's own note of whether a static variable has been constructed.
bool isGuard(Value variable);

/// Gives a definition a name by which its address can be asked for.
void exportAs(Value global, const std::string& name);

} // namespace sortscope::emulated
