#define SORTSCOPE_PROBED_KERNELS
#include "core/sorts/cpu/cpu_machine.h"

namespace sortscope {
namespace {

template <class Kernel, class ProbeType>
Tally runWithProbe(const void* arguments, LaunchShape shape, u32 id, const Recorder& recorder, ThreadOrder order) {
    BlockStorage& storage = BlockStorage::ofThisThread();
    storage.clearCounts(shape.threads);
    Block<CpuMachine, ProbeType> block{id, shape.threads, {storage, shape.sharedBytes, order}, {&recorder}};
    // A copy, so that no store can be taken to change it.
    const Kernel kernel = *static_cast<const Kernel*>(arguments);
    kernel(block);
    block.handInAccesses();
    block.probe.tally.fields[Tally::ActiveThreads] = storage.activeThreads(shape.threads);
    return block.probe.tally;
}

template <class Kernel>
FLATTEN Tally countOnCpu(const void* arguments, LaunchShape shape, u32 id, const Recorder& recorder) {
    return runWithProbe<Kernel, CountingProbe>(arguments, shape, id, recorder, ThreadOrder::Forwards);
}

} // namespace

void addProbedCpuKernels(CpuKernels& kernels) {
    forEachSortKernel([&]<class Kernel>() {
        kernels[typeid(Kernel)].runProbed = &runWithProbe<Kernel, Probe>;
        kernels[typeid(Kernel)].count = &countOnCpu<Kernel>;
    });
}

} // namespace sortscope
