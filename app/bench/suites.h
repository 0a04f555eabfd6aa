#pragma once

#include "app/cli/run_options.h"
#include "core/bench/timing.h"

namespace sortscope {

/// What `bench` was asked for. Whatever the user left open, each suite fills with its usual sizes and algorithms.
struct BenchRequest {
    const Arguments& arguments;
    RunRequest run;
    std::shared_ptr<Backend> backend;
    std::function<void(const BenchRow&)> report;

    /// The user's run, or else the same options on generated keys, once for each of these sizes.
    std::vector<RunSpec> specs(std::initializer_list<u32> usualSizes) const;
    bool onGpu() const { return describe(*backend).kind == BackendKind::Cuda; }
};

void benchSort(const BenchRequest& request);
void benchStep(const BenchRequest& request);
void benchSeek(const BenchRequest& request);
void benchPaint(const BenchRequest& request);
void benchIo(const BenchRequest& request);
void benchExport(const BenchRequest& request);
void benchProgram(const BenchRequest& request);

} // namespace sortscope
