#pragma once

#include "core/kernels/probe.h"
#include "core/run/outline.h"

#include <typeindex>
#include <unordered_map>

namespace sortscope {

/// Runs some of a launch's blocks on the calling thread.
struct CpuKernel {
    void (*run)(const void* arguments, LaunchShape shape, Range blocks) = nullptr;
    /// Returns what the block counted.
    Tally (*runProbed)(const void* arguments, LaunchShape shape, u32 block, const Recorder& recorder) = nullptr;
};

using CpuKernels = std::unordered_map<std::type_index, CpuKernel>;

/// Two files, so that they compile side by side.
void addCpuKernels32(CpuKernels& kernels);
void addCpuKernels64(CpuKernels& kernels);

} // namespace sortscope
