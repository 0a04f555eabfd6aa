#define SORTSCOPE_PROBED_KERNELS
#include "core/sorts/cpu/cpu_machine.h"

namespace sortscope {
namespace {

template <class Kernel>
Tally runProbedOnCpu(const void* arguments, LaunchShape shape, u32 id, const Recorder& recorder, ThreadOrder order) {
    BlockStorage& storage = BlockStorage::ofThisThread();
    std::fill_n(storage.tallies, shape.threads, ThreadTally());
    Block<CpuMachine, Probe> block{id, shape.threads, {storage, shape.sharedBytes, order}, {&recorder}};
    (*static_cast<const Kernel*>(arguments))(block);
    block.handInAccesses();
    block.probe.tally.fields[Tally::ActiveThreads] =
        std::ranges::count(storage.tallies, storage.tallies + shape.threads, true, &ThreadTally::isActive);
    return block.probe.tally;
}

} // namespace

void addProbedCpuKernels(CpuKernels& kernels) {
    forEachSortKernel([&]<class Kernel>() { kernels[typeid(Kernel)].runProbed = &runProbedOnCpu<Kernel>; });
}

} // namespace sortscope
