#include "core/cpu/cpu_machine.h"

namespace sortscope {

void addCpuKernels32(CpuKernels& kernels) {
    addCpuKernels<u32>(kernels);
}

} // namespace sortscope
