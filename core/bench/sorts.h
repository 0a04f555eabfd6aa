#pragma once

#include "core/bench/baseline.h"
#include "core/bench/timing.h"
#include "core/model/spec.h"

namespace sortscope {

/// Times whole sorts of one input. Each result is compared with the standard library's, and a wrong one throws
/// SystemError.
class SortBench {
public:
    SortBench(std::shared_ptr<const Dataset> data, bool descending, std::shared_ptr<Backend> backend,
              BaselineMaker gpuBaselines, double budgetMs = 1500);

    /// The very launches that a user steps through, back to back, with the read-backs that the host needs to plan them.
    /// Allocation, the upload and the host's own planning are not timed.
    BenchRow timeAlgorithm(const RunSpec& spec);

    /// Nothing, where there is no such sort for this input and backend.
    std::optional<Timing> timeBaseline(Baseline baseline);

    /// timeAlgorithm, beside the baseline that its registry entry names, or the standard library's on the CPU.
    BenchRow compare(const RunSpec& spec);

private:
    std::shared_ptr<const Dataset> data_;
    std::shared_ptr<Backend> backend_;
    BaselineMaker gpuBaselines_;
    double budgetMs_;
    std::vector<u64> codes_;
    std::vector<u64> sorted_;
    std::map<Baseline, std::optional<Timing>> baselines_;
};

} // namespace sortscope
