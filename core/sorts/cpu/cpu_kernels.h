#pragma once

#include "core/model/outline.h"
#include "core/sorts/cpu/cpu_backend.h"
#include "core/sorts/kernels/probe.h"

#include <typeindex>
#include <unordered_map>

namespace sortscope {

/// Runs some of a launch's blocks on the calling thread.
struct CpuKernel {
    void (*run)(const void* arguments, LaunchShape shape, Range blocks) = nullptr;
    /// Both return what the block counted.
    Tally (*count)(const void* arguments, LaunchShape shape, u32 block, const Recorder& recorder) = nullptr;
    Tally (*runProbed)(const void* arguments, LaunchShape shape, u32 block, const Recorder& recorder,
                       ThreadOrder order) = nullptr;
};

using CpuKernels = std::unordered_map<std::type_index, CpuKernel>;

/// Two files: the kernels that are timed get all of the compiler's effort, and the others little.
void addPlainCpuKernels(CpuKernels& kernels);
void addProbedCpuKernels(CpuKernels& kernels);

} // namespace sortscope
