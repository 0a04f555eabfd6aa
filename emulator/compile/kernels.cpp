#include "emulator/compile/kernels.h"

#include <algorithm>

namespace sortscope::emulated {
namespace {

/// Set for a struct that is passed in memory.
LLVMAttributeRef byValue(Value function, unsigned parameter) {
    return LLVMGetEnumAttributeAtIndex(function, parameter + 1, LLVMGetEnumAttributeKindForName("byval", 5));
}

/// The compiler keeps each parameter in a local of its own, unless it is only the address of the caller's object.
bool isKeptInLocal(Value parameter) {
    for (LLVMUseRef use = LLVMGetFirstUse(parameter); use; use = LLVMGetNextUse(use))
        if (Value store = LLVMIsAStoreInst(LLVMGetUser(use));
            store && LLVMGetOperand(store, 0) == parameter &&
            nameOf(LLVMGetOperand(store, 1)).find(".addr") != std::string_view::npos)
            return true;
    return false;
}

Value placeIn(const Module& module, Value pack, const Parameter& parameter, Type pointer) {
    Value offset = module.number(parameter.offset);
    Value place = LLVMBuildGEP2(module.builder(), module.integer(8), pack, &offset, 1, "");
    return LLVMBuildPointerCast(module.builder(), place, pointer, "");
}

Value beginFunction(const Module& module, const std::string& name, Type type) {
    Value function = LLVMAddFunction(module.get(), name.c_str(), type);
    LLVMPositionBuilderAtEnd(module.builder(), LLVMAppendBasicBlockInContext(module.context(), function, ""));
    return function;
}

std::vector<LLVMAttributeRef> attributesOf(Value function, unsigned parameter) {
    std::vector<LLVMAttributeRef> attributes(LLVMGetAttributeCountAtIndex(function, parameter + 1));
    if (!attributes.empty())
        LLVMGetAttributesAtIndex(function, parameter + 1, attributes.data());
    return attributes;
}

} // namespace

Kernel describeKernel(const Module& module, Value function) {
    Kernel kernel{.name = shortName(function), .firstLine = module.lineOf(function)};
    // The last instruction may have been inlined from elsewhere, but the return stands at the closing brace.
    for (Value instruction : instructionsOf(function))
        if (const SourceLine line = module.lineOf(instruction);
            line.file == kernel.firstLine.file &&
            (LLVMIsAReturnInst(instruction) || kernel.lastLineNumber < line.number))
            kernel.lastLineNumber = line.number;
    u32 arguments = 0;
    for (unsigned index = 0; index < LLVMCountParams(function); ++index) {
        Value value = LLVMGetParam(function, index);
        const std::string_view name = nameOf(value);
        const bool isSecondHalf = name.ends_with(".coerce1");
        const bool isStruct = byValue(function, index) || name.find(".coerce") != std::string_view::npos;
        Parameter parameter{.name = std::string(name),
                            .argument = isSecondHalf ? arguments - 1 : arguments++,
                            .offsetInArgument = isSecondHalf ? 8U : 0U,
                            .offset = divideUp(kernel.packBytes, 16) * 16,
                            .bytes = module.sizeOf(byValue(function, index)
                                                       ? LLVMGetTypeAttributeValue(byValue(function, index))
                                                       : LLVMTypeOf(value))};
        if (!isStruct && isPointer(value))
            parameter.kind = isKeptInLocal(value) ? Parameter::Kind::Pointer : Parameter::Kind::Borrowed;
        else if (!isStruct && !name.empty() && parameter.bytes <= 8 &&
                 LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind)
            parameter.kind = Parameter::Kind::Integer;
        kernel.packBytes = parameter.offset + parameter.bytes;
        kernel.parameters.push_back(std::move(parameter));
    }
    return kernel;
}

void requireLaunches(Module& module, const std::vector<Value>& kernels) {
    for (Value function : module.functions()) {
        Value waiting = nullptr;
        const auto refuseWaiting = [&] {
            if (waiting != nullptr)
                module.refuse(module.lineOf(waiting), "a kernel is launched, not called: write " +
                                                          shortName(calleeOf(waiting)) + "<<<blocks, threads>>>(...)");
        };
        for (Value instruction : instructionsOf(function)) {
            Value callee = calleeOf(instruction);
            if (std::ranges::find(kernels, callee) != kernels.end()) {
                refuseWaiting();
                waiting = instruction;
            } else if (callee && nameOf(callee) == "__sortscope_launch") {
                waiting = nullptr;
            }
        }
        refuseWaiting();
    }
}

void splitKernel(const Module& module, Value function, u32 number, const std::string& stubName,
                 const std::string& entryName) {
    LLVMBuilderRef builder = module.builder();
    const std::vector<Parameter>& parameters = program.kernels[number].parameters;
    Type type = LLVMGlobalGetValueType(function);

    Value stub = beginFunction(module, stubName, type);
    LLVMReplaceAllUsesWith(function, stub);
    Value pack = module.call("prepare", module.pointer(), {module.number(number)});
    for (unsigned index = 0; index < parameters.size(); ++index) {
        for (LLVMAttributeRef attribute : attributesOf(function, index))
            LLVMAddAttributeAtIndex(stub, index + 1, attribute);
        Value value = LLVMGetParam(stub, index);
        Value place = placeIn(module, pack, parameters[index], LLVMPointerType(LLVMTypeOf(value), 0));
        if (byValue(function, index))
            LLVMBuildMemCpy(builder, place, 1, value, 1, module.number(parameters[index].bytes, 64));
        else
            LLVMBuildStore(builder, value, place);
    }
    LLVMBuildRetVoid(builder);

    Type packType = module.pointer();
    pack = LLVMGetParam(beginFunction(module, entryName, LLVMFunctionType(module.nothing(), &packType, 1, 0)), 0);
    std::vector<Value> arguments;
    for (unsigned index = 0; index < parameters.size(); ++index) {
        Type passed = LLVMTypeOf(LLVMGetParam(function, index));
        arguments.push_back(byValue(function, index)
                                ? placeIn(module, pack, parameters[index], passed)
                                : LLVMBuildLoad2(builder, passed,
                                                 placeIn(module, pack, parameters[index], LLVMPointerType(passed, 0)),
                                                 ""));
    }
    Value call = LLVMBuildCall2(builder, type, function, arguments.data(), static_cast<unsigned>(arguments.size()), "");
    for (unsigned index = 0; index < parameters.size(); ++index)
        for (LLVMAttributeRef attribute : attributesOf(function, index))
            LLVMAddCallSiteAttribute(call, index + 1, attribute);
    LLVMBuildRetVoid(builder);
}

} // namespace sortscope::emulated
