#include "emulator/compile/module.h"

#include "core/recorded/program/emulator_log.h"

#include <cxxabi.h>
#include <fmt/format.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Comdat.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Linker.h>

#include <algorithm>

namespace sortscope::emulated {
namespace {

template <class Item, class Next>
std::vector<Item> listFrom(Item item, Next next) {
    std::vector<Item> items;
    for (; item != nullptr; item = next(item))
        items.push_back(item);
    return items;
}

void exitOnLlvmError(LLVMDiagnosticInfoRef info, void* /*context*/) {
    if (LLVMGetDiagInfoSeverity(info) != LLVMDSError)
        return;
    fmt::print(stderr, "error: {}\n", LLVMGetDiagInfoDescription(info));
    std::_Exit(linkFailure);
}

bool isOnlyDefinition(Value global) {
    return global != nullptr && !LLVMIsDeclaration(global) && LLVMGetLinkage(global) == LLVMExternalLinkage;
}

} // namespace

Module::Module(std::span<char*> bitcodePaths, std::span<char*> fileNames) : fileNames_(fileNames) {
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(context, exitOnLlvmError, nullptr);
    builder_ = LLVMCreateBuilderInContext(context);
    for (const char* path : bitcodePaths) {
        LLVMMemoryBufferRef bytes = nullptr;
        LLVMModuleRef unit = nullptr;
        char* message = nullptr;
        if (LLVMCreateMemoryBufferWithContentsOfFile(path, &bytes, &message) ||
            LLVMParseBitcodeInContext2(context, bytes, &unit))
            refuse({}, fmt::format("cannot read {}", path));
        exitIfRefused();
        if (module_ == nullptr) {
            module_ = unit;
            continue;
        }
        for (Value function : listFrom(LLVMGetFirstFunction(unit), LLVMGetNextFunction))
            if (isOnlyDefinition(function) && isOnlyDefinition(LLVMGetNamedFunction(module_, nameOf(function).data())))
                refuse(lineOf(function), demangled(function) +
                                             " is defined in two of the files. Name each program by itself, and leave "
                                             "out a file that another includes");
        exitIfRefused();
        LLVMLinkModules2(module_, unit);
    }
}

std::vector<Value> Module::functions() const {
    return listFrom(LLVMGetFirstFunction(module_), LLVMGetNextFunction);
}

std::vector<Value> Module::variables() const {
    return listFrom(LLVMGetFirstGlobal(module_), LLVMGetNextGlobal);
}

SourceLine Module::lineIn(std::string_view file, u32 number) const {
    const auto found = std::find(fileNames_.begin(), fileNames_.end(), file);
    return found == fileNames_.end() || number == 0 ? SourceLine()
                                                    : SourceLine{static_cast<u32>(found - fileNames_.begin()), number};
}

SourceLine Module::lineOf(Value value) const {
    unsigned length = 0;
    if (LLVMIsAFunction(value)) {
        const char* const file = LLVMGetDebugLocFilename(value, &length);
        return lineIn({file, length}, LLVMGetDebugLocLine(value));
    }
    for (LLVMMetadataRef place = LLVMInstructionGetDebugLoc(value); place; place = LLVMDILocationGetInlinedAt(place)) {
        const char* const file = LLVMDIFileGetFilename(LLVMDIScopeGetFile(LLVMDILocationGetScope(place)), &length);
        if (const SourceLine line = lineIn({file, length}, LLVMDILocationGetLine(place)); line.isKnown())
            return line;
    }
    return {};
}

void Module::refuse(SourceLine line, const std::string& message) {
    if (line.isKnown())
        fmt::print(stderr, "{}:{}:1: ", fileNames_[line.file], line.number);
    fmt::print(stderr, "error: {}\n", message);
    isRefused_ = true;
}

void Module::exitIfRefused() const {
    if (isRefused_)
        std::_Exit(linkFailure);
}

Value Module::function(const std::string& name, Type type) const {
    const std::string symbol = std::string(exportPrefix) + name;
    Value known = LLVMGetNamedFunction(module_, symbol.c_str());
    return LLVMConstPointerCast(known ? known : LLVMAddFunction(module_, symbol.c_str(), type),
                                LLVMPointerType(type, 0));
}

Value Module::call(const std::string& name, Type result, std::vector<Value> arguments) const {
    std::vector<Type> types;
    for (Value& argument : arguments) {
        if (isPointer(argument))
            argument = LLVMBuildPointerCast(builder_, argument, pointer(), "");
        types.push_back(LLVMTypeOf(argument));
    }
    const auto count = static_cast<unsigned>(types.size());
    Type type = LLVMFunctionType(result, types.data(), count, 0);
    return LLVMBuildCall2(builder_, type, function(name, type), arguments.data(), count, "");
}

Value Module::word(const std::string& name, u32 index) const {
    const std::string symbol = std::string(exportPrefix) + name;
    Value known = LLVMGetNamedGlobal(module_, symbol.c_str());
    Value offset = number(index);
    return LLVMConstGEP2(integer(32), known ? known : LLVMAddGlobal(module_, integer(32), symbol.c_str()), &offset, 1);
}

Value Module::load(const std::string& name, u32 index) const {
    return LLVMBuildLoad2(builder_, integer(32), word(name, index), "");
}

void Module::store(const std::string& name, Value value, u32 index) const {
    LLVMBuildStore(builder_, value, word(name, index));
}

std::string_view nameOf(Value value) {
    std::size_t length = 0;
    const char* const name = LLVMGetValueName2(value, &length);
    return {name, length};
}

std::string demangled(Value value) {
    // The linker gives a suffix to the second of two static functions.
    std::string name(nameOf(value).substr(0, nameOf(value).find('.')));
    char* const text = name.starts_with("_Z") ? abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr) : nullptr;
    if (text != nullptr)
        name = text;
    std::free(text);
    return name;
}

std::string shortName(Value value) {
    const std::string name = demangled(value);
    // From the back: past the parameters, and up to the scope or result.
    std::size_t end = name.size();
    std::size_t begin = end;
    for (int depth = 0; begin > 0 && (depth > 0 || (name[begin - 1] != ':' && name[begin - 1] != ' ')); --begin) {
        const char letter = name[begin - 1];
        depth += (letter == ')' || letter == '>') - (letter == '(' || letter == '<');
        if (depth == 0 && letter == '(' && end == name.size())
            end = begin - 1;
    }
    return name.substr(begin, end - begin);
}

std::vector<Value> instructionsOf(LLVMBasicBlockRef block) {
    return listFrom(LLVMGetFirstInstruction(block), LLVMGetNextInstruction);
}

std::vector<Value> instructionsOf(Value function) {
    std::vector<Value> all;
    for (LLVMBasicBlockRef block : listFrom(LLVMGetFirstBasicBlock(function), LLVMGetNextBasicBlock))
        std::ranges::copy(instructionsOf(block), std::back_inserter(all));
    return all;
}

Value baseOf(Value address) {
    const auto opcode = [&] {
        return LLVMIsAConstantExpr(address) ? LLVMGetConstOpcode(address) : LLVMGetInstructionOpcode(address);
    };
    while (opcode() == LLVMGetElementPtr || opcode() == LLVMBitCast)
        address = LLVMGetOperand(address, 0);
    return address;
}

bool isCall(Value instruction) {
    return LLVMIsACallInst(instruction) || LLVMIsAInvokeInst(instruction);
}

Value calleeOf(Value instruction) {
    return isCall(instruction) ? LLVMIsAFunction(baseOf(LLVMGetCalledValue(instruction))) : nullptr;
}

bool isPointer(Value value) {
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

bool isGuard(Value variable) {
    return nameOf(variable).starts_with("_ZGV") || nameOf(variable) == "__tls_guard";
}

void exportAs(Value global, const std::string& name) {
    LLVMSetComdat(global, nullptr);
    LLVMSetLinkage(global, LLVMExternalLinkage);
    LLVMSetVisibility(global, LLVMDefaultVisibility);
    LLVMSetValueName2(global, name.data(), name.size());
}

} // namespace sortscope::emulated
