#include "core/sorts/cpu/cpu_machine.h"

namespace sortscope {
namespace {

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

} // namespace

void addPlainCpuKernels(CpuKernels& kernels) {
    forEachKernel([&]<class Kernel>() { kernels[typeid(Kernel)].run = fastestRunner<Kernel>(); });
}

} // namespace sortscope
