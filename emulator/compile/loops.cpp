#include "emulator/compile/loops.h"

#include <algorithm>
#include <functional>
#include <map>

namespace sortscope::emulated {
namespace {

std::vector<LLVMBasicBlockRef> successorsOf(LLVMBasicBlockRef block) {
    Value jump = LLVMGetBasicBlockTerminator(block);
    std::vector<LLVMBasicBlockRef> successors(LLVMGetNumSuccessors(jump));
    for (unsigned index = 0; index < successors.size(); ++index)
        successors[index] = LLVMGetSuccessor(jump, index);
    return successors;
}

/// Once for each edge.
std::vector<LLVMBasicBlockRef> predecessorsOf(LLVMBasicBlockRef block) {
    std::vector<LLVMBasicBlockRef> predecessors;
    for (LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block)); use; use = LLVMGetNextUse(use))
        if (Value jump = LLVMIsATerminatorInst(LLVMGetUser(use)))
            predecessors.push_back(LLVMGetInstructionParent(jump));
    return predecessors;
}

/// `isOpen` has the blocks that were met, and says which of them are on the way from the entry to this one.
void findLatches(LLVMBasicBlockRef block, std::map<LLVMBasicBlockRef, bool>& isOpen, std::vector<Loop>& loops) {
    isOpen[block] = true;
    for (LLVMBasicBlockRef next : successorsOf(block)) {
        if (!isOpen.contains(next)) {
            findLatches(next, isOpen, loops);
        } else if (isOpen[next]) {
            const auto known = std::ranges::find(loops, next, &Loop::head);
            (known != loops.end() ? *known : loops.emplace_back(Loop{next})).latches.insert(block);
        }
    }
    isOpen[block] = false;
}

void addToBody(LLVMBasicBlockRef block, Loop& loop) {
    if (loop.body.insert(block).second && block != loop.head)
        for (LLVMBasicBlockRef earlier : predecessorsOf(block))
            addToBody(earlier, loop);
}

bool isBarrier(Value instruction) {
    Value callee = calleeOf(instruction);
    return callee && (nameOf(callee) == "__sortscope_syncBlock" || nameOf(callee) == "__sortscope_syncGrid");
}

Value buildCounter(const Module& module, const Loop& loop, u32 step) {
    LLVMPositionBuilderBefore(module.builder(), LLVMGetFirstInstruction(loop.head));
    Value counter = LLVMBuildPhi(module.builder(), module.integer(32), "");
    LLVMPositionBuilderBefore(module.builder(), LLVMGetBasicBlockTerminator(loop.head));
    Value next = LLVMBuildAdd(module.builder(), counter, module.number(step), "");
    for (LLVMBasicBlockRef from : predecessorsOf(loop.head)) {
        Value incoming = loop.latches.contains(from) ? next : module.number(0);
        LLVMAddIncoming(counter, &incoming, &from, 1);
    }
    return counter;
}

/// At the end of a latch: whether each register comes back to the head as it left.
Value buildRepeats(const Module& module, const std::vector<Value>& registers, LLVMBasicBlockRef latch) {
    LLVMBuilderRef builder = module.builder();
    LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(latch));
    Value repeats = module.number(1, 1);
    for (Value old : registers) {
        unsigned edge = 0;
        while (LLVMGetIncomingBlock(old, edge) != latch)
            ++edge;
        Value next = LLVMGetIncomingValue(old, edge);
        const LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(old));
        const bool isFloat = kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
        // A counter changes for certain, so the usual loop compares nothing.
        const bool counts = LLVMGetInstructionOpcode(next) == LLVMAdd && LLVMGetOperand(next, 0) == old &&
                            LLVMIsAConstantInt(LLVMGetOperand(next, 1)) && !LLVMIsNull(LLVMGetOperand(next, 1));
        if (counts || LLVMIsAInvokeInst(next) || !(isFloat || isPointer(old) || kind == LLVMIntegerTypeKind))
            return module.number(0);
        repeats = LLVMBuildAnd(builder, repeats,
                               isFloat ? LLVMBuildFCmp(builder, LLVMRealOEQ, old, next, "")
                                       : LLVMBuildICmp(builder, LLVMIntEQ, old, next, ""),
                               "");
    }
    return LLVMBuildZExt(builder, repeats, module.integer(32), "");
}

} // namespace

std::vector<Loop> loopsOf(Value function) {
    std::vector<Loop> loops;
    std::map<LLVMBasicBlockRef, bool> isOpen;
    findLatches(LLVMGetEntryBasicBlock(function), isOpen, loops);
    for (Loop& loop : loops) {
        loop.body = {loop.head};
        for (LLVMBasicBlockRef latch : loop.latches)
            addToBody(latch, loop);
    }
    return loops;
}

bool onlyWaits(const Loop& loop) {
    return std::ranges::none_of(loop.body, [](LLVMBasicBlockRef block) {
        return std::ranges::any_of(instructionsOf(block), [](Value instruction) {
            if (Value callee = calleeOf(instruction))
                return !LLVMIsDeclaration(callee) || isBarrier(instruction);
            return LLVMIsAStoreInst(instruction) && !LLVMIsAAllocaInst(baseOf(LLVMGetOperand(instruction, 1)));
        });
    });
}

void countRounds(const Module& module, const std::vector<Loop>& loops) {
    std::map<Value, Value> hashes;
    u32 step = 1;
    for (const Loop& loop : loops) {
        Value counter = nullptr;
        step *= 0x9E37'79B1;
        for (LLVMBasicBlockRef block : loop.body) {
            for (Value barrier : instructionsOf(block)) {
                if (!isBarrier(barrier))
                    continue;
                counter = counter ? counter : buildCounter(module, loop, step);
                LLVMPositionBuilderBefore(module.builder(), barrier);
                Value& hash = hashes.try_emplace(barrier, module.number(0)).first->second;
                module.store("rounds", hash = LLVMBuildAdd(module.builder(), hash, counter, ""));
            }
        }
    }
}

void watchLoop(const Module& module, const Loop& loop, u32 site) {
    LLVMBuilderRef builder = module.builder();
    std::vector<Value> registers = instructionsOf(loop.head);
    Value first = *std::ranges::find_if_not(registers, LLVMIsAPHINode);
    if (LLVMIsALandingPadInst(first))
        return;
    std::erase_if(registers, std::not_fn(LLVMIsAPHINode));

    LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(loop.head));
    std::vector<Value> arguments(3);
    std::ranges::generate(arguments, [&] { return LLVMBuildPhi(builder, module.integer(32), ""); });
    LLVMPositionBuilderBefore(builder, first);
    module.call("loop", module.nothing(), arguments);
    Value progress = module.load("progress");

    std::map<LLVMBasicBlockRef, Value> repeats;
    for (LLVMBasicBlockRef latch : loop.latches)
        repeats[latch] = buildRepeats(module, registers, latch);
    for (LLVMBasicBlockRef from : predecessorsOf(loop.head)) {
        std::vector<Value> values(3, module.number(0));
        if (loop.latches.contains(from))
            values = {module.number(site), repeats[from], progress};
        for (std::size_t index = 0; index < values.size(); ++index)
            LLVMAddIncoming(arguments[index], &values[index], &from, 1);
    }
}

} // namespace sortscope::emulated
