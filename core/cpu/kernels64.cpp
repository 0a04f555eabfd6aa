#include "core/cpu/cpu_machine.h"

namespace sortscope {

void addCpuKernels64(CpuKernels& kernels) {
    addCpuKernels<u64>(kernels);
}

} // namespace sortscope
