#include "emulator/compile/prepare.h"

#include "emulator/compile/instrument.h"
#include "emulator/compile/kernels.h"
#include "emulator/compile/machine_code.h"
#include "emulator/compile/variables.h"
#include "emulator/runtime/log.h"

#include <cstring>
#include <functional>
#include <map>
#include <set>

namespace sortscope::emulated {
namespace {

/// Takes one of the compiler's lists out of the module, and returns its entries.
std::vector<Value> takeList(const Module& module, const char* name) {
    Value list = LLVMGetNamedGlobal(module.get(), name);
    std::vector<Value> entries;
    for (int entry = 0; list && entry < LLVMGetNumOperands(LLVMGetInitializer(list)); ++entry)
        entries.push_back(LLVMGetOperand(LLVMGetInitializer(list), entry));
    if (list)
        LLVMDeleteGlobal(list);
    return entries;
}

bool readsClock(std::string_view name) {
    return name == "clock" || name == "gettimeofday" || name == "clock_gettime" || name == "difftime" ||
           name == "getrusage" || name == "timespec_get" ||
           (name.starts_with("_ZNSt6chrono") && name.ends_with("3nowEv"));
}

class Preparer {
public:
    explicit Preparer(Module& module) : module_(module), code_(module) {}

    ReadyProgram run() {
        addSite({});
        Value main = LLVMGetNamedFunction(module_.get(), "main");
        if (main == nullptr || LLVMIsDeclaration(main))
            module_.refuse({}, "there is no main(). Name the file that has it too");
        readMarks();
        requireLaunches(module_, kernels_);
        module_.exitIfRefused();
        for (Value kernel : kernels_)
            program.kernels.push_back(describeKernel(module_, kernel));
        code_.promoteLocals();
        findDeviceCode();
        moveVariables();
        instrument();
        for (u32 number = 0; number < kernels_.size(); ++number)
            split(number);

        ReadyProgram ready;
        whenLoaded(main, [&](void* address) { ready.main = reinterpret_cast<decltype(ready.main)>(address); });
        for (Value entry : takeList(module_, "llvm.global_ctors"))
            whenLoaded(baseOf(LLVMGetOperand(entry, 1)),
                       [&](void* address) { ready.constructors.push_back(reinterpret_cast<void (*)()>(address)); });
        code_.load();
        for (const Site& site : program.sites)
            logRecord(RecordKind::Site, site.record);
        for (std::size_t index = 0; index < uses_.size(); ++index)
            uses_[index](code_.addressOf(exportedName(index)));
        return ready;
    }

private:
    static std::string exportedName(std::size_t index) { return "sortscope." + std::to_string(index); }

    /// Returns the name whose address `use` will get.
    std::string whenLoaded(std::function<void(void*)> use) {
        uses_.push_back(std::move(use));
        return exportedName(uses_.size() - 1);
    }

    void whenLoaded(Value global, std::function<void(void*)> use) { exportAs(global, whenLoaded(std::move(use))); }

    void readMarks() {
        for (Value entry : takeList(module_, "llvm.global.annotations")) {
            Value marked = baseOf(LLVMGetOperand(entry, 0));
            std::size_t length = 0;
            const std::string_view mark =
                LLVMGetAsString(LLVMGetInitializer(baseOf(LLVMGetOperand(entry, 1))), &length);
            if (LLVMIsDeclaration(marked))
                continue;
            if (mark == "kernel" && LLVMIsAFunction(marked) && std::ranges::find(kernels_, marked) == kernels_.end()) {
                kernels_.push_back(marked);
                if (LLVMGetReturnType(LLVMGlobalGetValueType(marked)) != module_.nothing())
                    module_.refuse(module_.lineOf(marked), "a kernel must return void");
            }
            // What is constant for the compiler, the host may read too.
            if (!LLVMIsAGlobalVariable(marked) || LLVMIsThreadLocal(marked) || LLVMIsGlobalConstant(marked))
                continue;
            ArraySpace& space = deviceVariables_[marked];
            space = mark == "managed" ? ArraySpace::Managed : mark == "constant" ? ArraySpace::Constant : space;
        }
    }

    /// Adds the functions and variables that a value leads to, but for other kernels.
    void reach(Value value, std::set<Value>& reached) const {
        if (!LLVMIsAConstant(value) || !reached.insert(value).second)
            return;
        for (Value user : LLVMIsAFunction(value) ? instructionsOf(value) : std::vector{value})
            for (int operand = 0; operand < LLVMGetNumOperands(user); ++operand)
                if (Value used = LLVMGetOperand(user, operand); std::ranges::find(kernels_, used) == kernels_.end())
                    reach(used, reached);
    }

    void findDeviceCode() {
        // A function that is known only by a pointer in a variable can be called by any kernel.
        std::set<Value> byPointer;
        for (const auto& [variable, space] : deviceVariables_)
            reach(variable, byPointer);
        for (Value kernel : kernels_) {
            reach(kernel, reachedByKernel_.emplace_back(byPointer));
            onDevice_.insert(reachedByKernel_.back().begin(), reachedByKernel_.back().end());
        }
    }

    void moveShared(Value variable) {
        const bool isDynamic = LLVMIsDeclaration(variable);
        Array* array = isDynamic ? nullptr : arrayOfVariable(module_, variable, ArraySpace::Shared);
        for (std::size_t number = 0; number < kernels_.size(); ++number) {
            Kernel& kernel = program.kernels[number];
            if (!reachedByKernel_[number].contains(variable))
                continue;
            if (isDynamic)
                array = kernel.dynamicArray =
                    kernel.dynamicArray ? kernel.dynamicArray : &addDynamicArray(shortName(variable));
            else if (array == nullptr || array->bytes > __sortscope::sharedBytesPerBlock)
                module_.refuse(kernel.firstLine, "the shared array " + shortName(variable) +
                                                     " has more than 49,152 bytes, which is the most for a block");
            else
                kernel.sharedArrays.push_back(array);
        }
        module_.exitIfRefused();
        moveVariable(module_, variable, *array);
    }

    void moveGlobal(Value variable, ArraySpace space) {
        Array* const array = arrayOfVariable(module_, variable, space);
        if (array == nullptr)
            module_.refuse({}, shortName(variable) + " does not fit in the 1 GiB of the emulated card");
        module_.exitIfRefused();
        moveVariable(module_, variable, *array);
        std::memset(array->own.isWritten.get(), true, array->bytes);
        const bool isZero = LLVMIsNull(LLVMGetInitializer(variable));
        whenLoaded(variable, [array, isZero](void* initial) {
            std::memcpy(array->own.data, initial, array->bytes);
            logTransfer(isZero ? Transfer::Kind::Fill : Transfer::Kind::Upload, *array, 0, array->bytes);
        });
    }

    void moveVariables() {
        for (Value variable : module_.variables()) {
            const std::string_view name = nameOf(variable);
            const bool isOnDevice = onDevice_.contains(variable) && !isGuard(variable);
            const bool isDefined = !LLVMIsDeclaration(variable);
            if (isOnDevice && LLVMIsThreadLocal(variable))
                moveShared(variable);
            else if (deviceVariables_.contains(variable))
                moveGlobal(variable, deviceVariables_[variable]);
            // A function's static variable goes where the function goes.
            else if (isOnDevice && isDefined && (LLVMIsGlobalConstant(variable) || name.starts_with("_ZZ")))
                whenLoaded(variable, [bytes = module_.sizeOf(LLVMGlobalGetValueType(variable))](void* address) {
                    allowInKernels(address, bytes);
                });
            else if (isDefined)
                LLVMSetThreadLocal(variable, 0);
        }
        for (const Triple* builtIn : {&threadIdx, &blockIdx, &blockDim, &gridDim})
            allowInKernels(builtIn, sizeof *builtIn);
    }

    void instrument() {
        const std::vector<Value> functions = module_.functions();
        for (Value function : functions) {
            if (LLVMIsDeclaration(function))
                program.totals.usesTimers |= readsClock(nameOf(function));
            else if (onDevice_.contains(function))
                instrumentDeviceCode(module_, function, std::ranges::find(kernels_, function) != kernels_.end());
            else
                instrumentHostCode(module_, function);
        }
        if (program.sites.size() > mostSites * 3 / 4)
            module_.refuse(
                {}, "the program has more than 49,152 loads, stores and calls, which is more than sortscope follows");
    }

    void split(u32 number) {
        Kernel& kernel = program.kernels[number];
        const std::string stub = whenLoaded([&](void* address) { kernel.address = address; });
        const std::string entry =
            whenLoaded([&](void* address) { kernel.enter = reinterpret_cast<decltype(kernel.enter)>(address); });
        splitKernel(module_, kernels_[number], number, stub, entry);
    }

    Module& module_;
    MachineCode code_;
    std::vector<Value> kernels_;
    std::map<Value, ArraySpace> deviceVariables_;
    std::vector<std::set<Value>> reachedByKernel_;
    std::set<Value> onDevice_;
    std::vector<std::function<void(void*)>> uses_;
};

} // namespace

ReadyProgram prepare(Module& module) {
    return Preparer(module).run();
}

} // namespace sortscope::emulated
