#pragma once

#include "core/cpu/cpu_kernels.h"
#include "core/engine/kernel_table.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

// Inlining a whole kernel lets the compiler keep its arguments in registers.
#if defined(__GNUC__) && defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__)
#define FLATTEN __attribute__((flatten))
#else
#define FLATTEN
#endif

namespace sortscope {

/// A block's shared memory and registers. Each CPU thread has one.
struct BlockStorage {
    static constexpr u32 maxThreads = 1024;
    alignas(64) std::byte shared[maxSharedBytes];
    alignas(64) std::byte registers[maxThreads * 256];
    bool active[maxThreads];

    static BlockStorage& ofThisThread() {
        thread_local const auto storage = std::make_unique_for_overwrite<BlockStorage>();
        return *storage;
    }
};

/// Runs a block on one core: each step is a loop over the threads.
class CpuMachine {
public:
    template <class T>
    struct Registers {
        T* values;
        T& operator[](const auto& thread) const { return values[thread.id]; }
    };

    CpuMachine(BlockStorage& storage, u32 sharedBytes) : storage_(storage), sharedBytes_(sharedBytes) {}

    static void forEachThread(u32 threads, const auto& work) {
        for (u32 thread = 0; thread < threads; ++thread)
            work(thread);
    }
    static void barrier() {}
    static bool isLeader() { return true; }
    bool& activeFlag(u32 thread) const { return storage_.active[thread]; }

    std::byte* sharedMemory(u32 usedBytes) const {
        // A GPU would fail here, so this must not pass unnoticed on a machine without one.
        if (usedBytes > sharedBytes_)
            throw std::logic_error("a kernel uses more shared memory than it was launched with");
        return storage_.shared;
    }

    template <class T>
    Registers<T> registers(u32 threads) {
        T* values = reinterpret_cast<T*>(storage_.registers + registerBytes_);
        registerBytes_ += divideUp(threads * sizeof(T), 64) * 64;
        if (registerBytes_ > sizeof storage_.registers)
            throw std::logic_error("a kernel uses too many registers");
        return {values};
    }

    static u32 exclusiveSum(u32 threads, Registers<u32>& numbers) {
        u32 sum = 0;
        for (u32 thread = 0; thread < threads; ++thread)
            sum += std::exchange(numbers.values[thread], sum);
        return sum;
    }

private:
    BlockStorage& storage_;
    u32 sharedBytes_;
    u32 registerBytes_ = 0;
};

template <class Kernel>
FLATTEN void runOnCpu(const void* arguments, LaunchShape shape, Range blocks) {
    // A copy, so that no store can be taken to change it.
    const Kernel kernel = *static_cast<const Kernel*>(arguments);
    BlockStorage& storage = BlockStorage::ofThisThread();
    for (u32 id = blocks.begin; id < blocks.end; ++id) {
        Block<CpuMachine, NoProbe> block{id, shape.threads, {storage, shape.sharedBytes}, {}};
        kernel(block);
    }
}

#if defined(__GNUC__) && defined(__x86_64__)
template <class Kernel>
FLATTEN __attribute__((target("avx2"))) void runWithAvx2(const void* arguments, LaunchShape shape, Range blocks) {
    runOnCpu<Kernel>(arguments, shape, blocks);
}
#endif

/// A kernel that says it `vectorises` is compiled a second time, for the wider vectors that most x86 CPUs have.
template <class Kernel>
auto fastestRunner() {
#if defined(__GNUC__) && defined(__x86_64__)
    if constexpr (requires { Kernel::vectorises; })
        if (__builtin_cpu_supports("avx2"))
            return &runWithAvx2<Kernel>;
#endif
    return &runOnCpu<Kernel>;
}

template <class Kernel>
Tally runProbedOnCpu(const void* arguments, LaunchShape shape, u32 id, const Recorder& recorder) {
    BlockStorage& storage = BlockStorage::ofThisThread();
    std::fill_n(storage.active, shape.threads, false);
    Block<CpuMachine, Probe> block{id, shape.threads, {storage, shape.sharedBytes}, {&recorder}};
    (*static_cast<const Kernel*>(arguments))(block);
    block.probe.tally.fields[Tally::ActiveThreads] = std::count(storage.active, storage.active + shape.threads, true);
    return block.probe.tally;
}

template <class Code>
void addCpuKernels(CpuKernels& kernels) {
    forEachKernel<Code>([&]<class Kernel, bool Probed>() {
        CpuKernel& entry = kernels[typeid(Kernel)];
        entry.run = fastestRunner<Kernel>();
        if constexpr (Probed)
            entry.runProbed = &runProbedOnCpu<Kernel>;
    });
}

} // namespace sortscope
