#include "emulator/compile/tags.h"

#include "emulator/runtime/program.h"

namespace sortscope::emulated {
namespace {

u32 parameterIndex(Value function, Value parameter) {
    u32 index = 0;
    while (LLVMGetParam(function, index) != parameter)
        ++index;
    return index;
}

} // namespace

bool isNumber(Value value) {
    Type type = LLVMTypeOf(value);
    const LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind == LLVMIntegerTypeKind)
        return LLVMGetIntTypeWidth(type) >= 8 && LLVMGetIntTypeWidth(type) <= 64 &&
               std::has_single_bit(LLVMGetIntTypeWidth(type));
    return kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

bool Tags::passesTags(Value callee) {
    return callee == nullptr || !LLVMIsDeclaration(callee) || nameOf(callee).ends_with("_sortscope_shuffle");
}

bool Tags::mayHaveTag(Value value) const {
    std::set<Value> seen;
    return mayHaveTag(value, seen);
}

bool Tags::mayHaveTag(Value value, std::set<Value>& seen) const {
    if (!isNumber(value) || !seen.insert(value).second)
        return false;
    if (LLVMIsAArgument(value))
        return !isKernel_ && parameterIndex(function_, value) < __sortscope_argumentTags.size();
    if (isCall(value))
        return passesTags(calleeOf(value));
    if (LLVMIsACastInst(value) || LLVMIsASelectInst(value) || LLVMIsAPHINode(value))
        for (int operand = 0; operand < LLVMGetNumOperands(value); ++operand)
            if (mayHaveTag(LLVMGetOperand(value, operand), seen))
                return true;
    return hooks_.contains(value);
}

Value Tags::of(Value value) {
    if (const auto found = known_.find(value); found != known_.end())
        return found->second;
    if (!mayHaveTag(value))
        return module_.number(0);
    LLVMBuilderRef builder = module_.builder();
    Value tag = nullptr;
    if (LLVMIsAArgument(value)) {
        LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function_)));
        tag = module_.load("argumentTags", parameterIndex(function_, value));
    } else if (isCall(value)) {
        tag = ofCall(value);
    } else if (LLVMIsAPHINode(value)) {
        tag = ofMerge(value);
    } else if (LLVMIsACastInst(value)) {
        tag = of(LLVMGetOperand(value, 0));
    } else if (LLVMIsASelectInst(value)) {
        Value ifTrue = of(LLVMGetOperand(value, 1));
        Value ifFalse = of(LLVMGetOperand(value, 2));
        LLVMPositionBuilderBefore(builder, value);
        tag = LLVMBuildSelect(builder, LLVMGetOperand(value, 0), ifTrue, ifFalse, "");
    } else {
        LLVMPositionBuilderBefore(builder, LLVMGetNextInstruction(hooks_.at(value)));
        tag = module_.load("tag");
    }
    return known_[value] = tag;
}

Value Tags::ofMerge(Value merge) {
    LLVMPositionBuilderBefore(module_.builder(), merge);
    // Known before its operands are, since a loop leads back to it.
    Value tag = known_[merge] = LLVMBuildPhi(module_.builder(), module_.integer(32), "");
    for (unsigned edge = 0; edge < LLVMCountIncoming(merge); ++edge) {
        Value incoming = of(LLVMGetIncomingValue(merge, edge));
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(merge, edge);
        LLVMAddIncoming(tag, &incoming, &from, 1);
    }
    return tag;
}

Value Tags::ofCall(Value call) {
    Value next =
        LLVMIsAInvokeInst(call) ? LLVMGetFirstInstruction(LLVMGetNormalDest(call)) : LLVMGetNextInstruction(call);
    if (LLVMIsAPHINode(next))
        return module_.number(0);
    LLVMPositionBuilderBefore(module_.builder(), next);
    return module_.load("tag");
}

} // namespace sortscope::emulated
