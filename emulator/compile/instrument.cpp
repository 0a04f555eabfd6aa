#include "emulator/compile/instrument.h"

#include "emulator/compile/loops.h"
#include "emulator/compile/tags.h"
#include "emulator/runtime/program.h"

#include <algorithm>

namespace sortscope::emulated {
namespace {

/// What a kernel gets in place of the C library's.
const std::map<std::string_view, std::string> deviceLibrary = {
    {"printf", "printf"}, {"malloc", "malloc"}, {"_Znwm", "malloc"}, {"_Znam", "malloc"}, {"free", "free"},
    {"_ZdlPv", "free"},   {"_ZdaPv", "free"},   {"_ZdlPvm", "free"}, {"_ZdaPvm", "free"}};

bool divides(Value instruction) {
    const LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    return opcode == LLVMSDiv || opcode == LLVMUDiv || opcode == LLVMSRem || opcode == LLVMURem;
}

/// Constants, threadIdx and its like, and the compiler's own guards.
bool needsNoCheck(Value address) {
    static const std::set<std::string_view> builtIn = {"threadIdx", "blockIdx", "blockDim", "gridDim"};
    Value base = LLVMIsAGlobalVariable(baseOf(address));
    return base && (LLVMIsGlobalConstant(base) || builtIn.contains(nameOf(base)) || isGuard(base));
}

LLVMAttributeRef callAttribute(Value call, unsigned argument, std::string_view name) {
    return LLVMGetCallSiteEnumAttribute(call, argument + 1, LLVMGetEnumAttributeKindForName(name.data(), name.size()));
}

u32 alignmentOfArgument(Value call, unsigned argument) {
    LLVMAttributeRef alignment = callAttribute(call, argument, "align");
    return alignment ? static_cast<u32>(LLVMGetEnumAttributeValue(alignment)) : 1;
}

class DeviceInstrumenter {
public:
    DeviceInstrumenter(const Module& module, Value function, bool isKernel)
        : module_(module), builder_(module.builder()), function_(function), tags_(module, function, isKernel) {}

    void run() {
        const std::vector<Loop> loops = loopsOf(function_);
        for (const Loop& loop : loops)
            if (onlyWaits(loop))
                waitingBlocks_.insert(loop.body.begin(), loop.body.end());

        // Sites are numbered in the order of the code, by which lanes are kept in step. A loop's is at its end.
        const std::vector<Value> instructions = instructionsOf(function_);
        std::vector<u32> loopSites(loops.size());
        std::vector<std::pair<Value, u32>> users;
        for (Value instruction : instructions) {
            if (const u32 site = visit(instruction); site != none)
                users.emplace_back(instruction, site);
            for (std::size_t loop = 0; loop < loops.size() && LLVMIsATerminatorInst(instruction); ++loop)
                if (loops[loop].latches.contains(LLVMGetInstructionParent(instruction)))
                    loopSites[loop] = addSite({.record = {.line = module_.lineOf(instruction)}});
        }
        // Before the tags, which would count as registers that change.
        for (std::size_t loop = 0; loop < loops.size(); ++loop)
            watchLoop(module_, loops[loop], loopSites[loop]);
        countRounds(module_, loops);
        for (const auto& [instruction, site] : users)
            passTags(instruction, site);
    }

private:
    /// Returns a site if the instruction needs its operands' tags, which are known only once all loads are.
    u32 visit(Value instruction) {
        LLVMPositionBuilderBefore(builder_, instruction);
        switch (LLVMGetInstructionOpcode(instruction)) {
        case LLVMLoad: return visitLoad(instruction);
        case LLVMStore: return visitStore(instruction);
        case LLVMCall:
        case LLVMInvoke: return visitCall(instruction);
        case LLVMICmp:
        case LLVMFCmp: return ordersOperands(instruction) ? addSite(siteOf(instruction)) : none;
        case LLVMRet: return LLVMGetNumOperands(instruction) > 0 && isNumber(LLVMGetOperand(instruction, 0)) ? 0 : none;
        case LLVMShl:
        case LLVMLShr:
        case LLVMAShr: clampShift(instruction); return none;
        default:
            if (divides(instruction))
                markLine(instruction);
            return none;
        }
    }

    Site siteOf(Value instruction) const { return {.record = {.line = module_.lineOf(instruction)}}; }

    void markLine(Value instruction) {
        if (Site site = siteOf(instruction); site.record.line.isKnown())
            module_.store("site", module_.number(addSite(std::move(site))));
    }

    static bool ordersOperands(Value comparison) {
        if (LLVMIsAConstant(LLVMGetOperand(comparison, 0)) || LLVMIsAConstant(LLVMGetOperand(comparison, 1)))
            return false;
        return LLVMIsAICmpInst(comparison)
                   ? LLVMGetICmpPredicate(comparison) > LLVMIntNE
                   : LLVMGetFCmpPredicate(comparison) >= LLVMRealOGT && LLVMGetFCmpPredicate(comparison) <= LLVMRealOLE;
    }

    /// A GPU shifts all bits out where a CPU takes the count modulo the width.
    void clampShift(Value shift) {
        Value count = LLVMGetOperand(shift, 1);
        if (LLVMIsAConstant(count) || !isNumber(count))
            return;
        Type type = LLVMTypeOf(count);
        Value most = LLVMConstInt(type, LLVMGetIntTypeWidth(type) - 1, 0);
        Value fits = LLVMBuildICmp(builder_, LLVMIntULE, count, most, "");
        LLVMSetOperand(shift, 1, LLVMBuildSelect(builder_, fits, count, most, ""));
        if (LLVMGetInstructionOpcode(shift) != LLVMAShr)
            LLVMSetOperand(shift, 0,
                           LLVMBuildSelect(builder_, fits, LLVMGetOperand(shift, 0), LLVMConstNull(type), ""));
    }

    /// Adds the site of a load or store of one number or pointer, and checks an index into a local array.
    u32 addAccess(Value access, Value value, unsigned addressOperand) {
        Site site = siteOf(access);
        site.bytes = static_cast<u8>(module_.sizeOf(LLVMTypeOf(value)));
        site.isStore = access != value;
        site.isFloat = isNumber(value) && LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMIntegerTypeKind;
        site.isVolatile = LLVMGetVolatile(access);
        site.isPoll = waitingBlocks_.contains(LLVMGetInstructionParent(access));
        site.isAligned = LLVMGetAlignment(access) >= site.bytes;
        Value address = LLVMGetOperand(access, addressOperand);
        Value local = LLVMIsAAllocaInst(baseOf(address));
        if (!local || LLVMGetTypeKind(LLVMGetAllocatedType(local)) != LLVMArrayTypeKind)
            return addSite(std::move(site));
        site.localName = nameOf(local).substr(0, nameOf(local).find('.'));
        const u32 number = addSite(std::move(site));
        redirect(access, addressOperand,
                 module_.call("checkLocal", module_.pointer(),
                              {address, local, module_.number(module_.sizeOf(LLVMGetAllocatedType(local)), 64),
                               module_.number(number)}));
        return number;
    }

    void redirect(Value instruction, unsigned operand, Value address) {
        LLVMSetOperand(instruction, operand,
                       LLVMBuildPointerCast(builder_, address, LLVMTypeOf(LLVMGetOperand(instruction, operand)), ""));
    }

    Value temporary(Type type, Value before) {
        LLVMPositionBuilderBefore(builder_, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function_)));
        Value local = LLVMBuildAlloca(builder_, type, "");
        LLVMSetAlignment(local, 16);
        LLVMPositionBuilderBefore(builder_, before);
        return local;
    }

    /// A GPU moves a struct in the widest accesses that its alignment allows.
    u32 addPiece(Value instruction, Value bytes, u32 alignment, bool isStore) {
        const u64 size = LLVMIsAConstantInt(bytes) ? LLVMConstIntGetZExtValue(bytes) : 1;
        Site site = siteOf(instruction);
        site.bytes = static_cast<u8>(1U << std::countr_zero(size | alignment | 16));
        site.isStore = isStore;
        site.isAligned = site.isCopy = true;
        return addSite(std::move(site));
    }

    void buildCopy(Value instruction, Value to, Value from, Value bytes, u32 alignment) {
        const u32 site = addPiece(instruction, bytes, alignment, false);
        addPiece(instruction, bytes, alignment, true);
        module_.call("copy", module_.nothing(), {to, from, bytes, module_.number(site)});
    }

    Value storedBytes(Type type) const {
        return module_.number(LLVMStoreSizeOfType(LLVMGetModuleDataLayout(module_.get()), type), 64);
    }

    /// Lets an instruction read a copy on the stack in place of what its operand points to.
    void readCopy(Value instruction, unsigned operand, Type type, u32 alignment) {
        Value local = temporary(type, instruction);
        buildCopy(instruction, local, LLVMGetOperand(instruction, operand), storedBytes(type), alignment);
        redirect(instruction, operand, local);
    }

    u32 visitLoad(Value load) {
        if (needsNoCheck(LLVMGetOperand(load, 0)))
            return none;
        if (!isNumber(load) && !isPointer(load)) {
            readCopy(load, 0, LLVMTypeOf(load), LLVMGetAlignment(load));
            return none;
        }
        Value site = module_.number(addAccess(load, load, 0));
        Value hook = module_.call("load", module_.pointer(), {LLVMGetOperand(load, 0), site});
        redirect(load, 0, hook);
        tags_.noteLoad(load, hook);
        return none;
    }

    u32 visitStore(Value store) {
        Value value = LLVMGetOperand(store, 0);
        Value address = LLVMGetOperand(store, 1);
        if (needsNoCheck(address))
            return none;
        if (isNumber(value) || isPointer(value))
            return addAccess(store, value, 1);
        Value local = temporary(LLVMTypeOf(value), LLVMGetNextInstruction(store));
        buildCopy(store, address, local, storedBytes(LLVMTypeOf(value)), LLVMGetAlignment(store));
        LLVMSetOperand(store, 1, local);
        return none;
    }

    u32 visitCall(Value call) {
        Value callee = calleeOf(call);
        const std::string_view name = callee ? nameOf(callee) : "";
        if (name.starts_with("llvm.mem")) {
            replaceMemoryCall(call, name.starts_with("llvm.memset"));
            return none;
        }
        if (name.starts_with("llvm."))
            return none;
        for (unsigned argument = 0; argument < LLVMGetNumArgOperands(call); ++argument)
            if (LLVMAttributeRef copied = callAttribute(call, argument, "byval"))
                readCopy(call, argument, LLVMGetTypeAttributeValue(copied), alignmentOfArgument(call, argument));
        markLine(call);
        if (const auto own = deviceLibrary.find(name); own != deviceLibrary.end())
            LLVMSetOperand(call, LLVMGetNumOperands(call) - 1,
                           module_.function(own->second, LLVMGetCalledFunctionType(call)));
        // What a library does is not seen, so a loop that calls it may always end.
        else if (callee && LLVMIsDeclaration(callee) && !name.starts_with(exportPrefix))
            module_.store("progress", LLVMBuildAdd(builder_, module_.load("progress"), module_.number(1), ""));
        return Tags::passesTags(callee) ? 0 : none;
    }

    void replaceMemoryCall(Value call, bool fills) {
        Value to = LLVMGetOperand(call, 0);
        Value from = LLVMGetOperand(call, 1);
        Value bytes = LLVMBuildZExt(builder_, LLVMGetOperand(call, 2), module_.integer(64), "");
        if (fills)
            module_.call("fill", module_.nothing(),
                         {to, LLVMBuildZExt(builder_, from, module_.integer(32), ""), bytes,
                          module_.number(addPiece(call, bytes, alignmentOfArgument(call, 0), true))});
        else
            buildCopy(call, to, from, bytes, alignmentOfArgument(call, 0) | alignmentOfArgument(call, 1));
        LLVMInstructionEraseFromParent(call);
    }

    Value tagBefore(Value instruction, unsigned operand) {
        Value tag = tags_.of(LLVMGetOperand(instruction, operand));
        LLVMPositionBuilderBefore(builder_, instruction);
        return tag;
    }

    void passTags(Value instruction, u32 site) {
        if (LLVMIsAReturnInst(instruction)) {
            module_.store("tag", tagBefore(instruction, 0));
        } else if (isCall(instruction)) {
            const u32 count = lesser(LLVMGetNumArgOperands(instruction), __sortscope_argumentTags.size());
            for (u32 argument = 0; argument < count; ++argument)
                if (isNumber(LLVMGetOperand(instruction, argument)))
                    module_.store("argumentTags", tagBefore(instruction, argument), argument);
        } else if (LLVMIsAStoreInst(instruction)) {
            Value tag = tagBefore(instruction, 0);
            Value value = LLVMGetOperand(instruction, 0);
            Type bits = module_.integer(8 * module_.sizeOf(LLVMTypeOf(value)));
            value = isPointer(value) ? LLVMBuildPtrToInt(builder_, value, bits, "")
                                     : LLVMBuildBitCast(builder_, value, bits, "");
            module_.call("store", module_.nothing(),
                         {LLVMGetOperand(instruction, 1), module_.number(site),
                          LLVMBuildZExt(builder_, value, module_.integer(64), ""), tag});
            LLVMInstructionEraseFromParent(instruction);
        } else if (tags_.mayHaveTag(LLVMGetOperand(instruction, 0)) &&
                   tags_.mayHaveTag(LLVMGetOperand(instruction, 1))) {
            module_.call("compare", module_.nothing(),
                         {module_.number(site), tagBefore(instruction, 0), tagBefore(instruction, 1)});
        }
    }

    const Module& module_;
    LLVMBuilderRef builder_;
    Value function_;
    Tags tags_;
    std::set<LLVMBasicBlockRef> waitingBlocks_;
};

} // namespace

void instrumentDeviceCode(const Module& module, Value function, bool isKernel) {
    DeviceInstrumenter(module, function, isKernel).run();
}

void instrumentHostCode(const Module& module, Value function) {
    static std::map<SourceLine, u32> sites;
    SourceLine marked;
    for (Value instruction : instructionsOf(function)) {
        const bool mayFail = isCall(instruction) || LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction) ||
                             LLVMIsABranchInst(instruction) || divides(instruction);
        if (const SourceLine line = mayFail ? module.lineOf(instruction) : marked; line.isKnown() && line != marked) {
            const auto [site, isNew] = sites.try_emplace(marked = line);
            if (isNew)
                site->second = addSite({.record = {.line = line}});
            LLVMPositionBuilderBefore(module.builder(), instruction);
            module.store("site", module.number(site->second));
        }
        if (isCall(instruction) || LLVMIsATerminatorInst(instruction))
            marked = {};
    }
}

} // namespace sortscope::emulated
