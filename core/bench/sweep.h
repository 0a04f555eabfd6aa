#pragma once

#include "core/base/progress.h"
#include "core/bench/baseline.h"
#include "core/model/backend.h"
#include "core/model/spec.h"

namespace sortscope {

struct SweepPoint {
    u32 n = 0;
    double medianMs = 0;
};

struct SweepSeries {
    /// An algorithm's title, "CUB radix sort" or "std::sort".
    std::string name;
    bool isBaseline = false;
    /// Where it ran. std::sort always runs on one CPU core, and CUB appears only on a GPU.
    BackendKind backend = BackendKind::Cpu;
    std::vector<SweepPoint> points;
};

struct SweepRequest {
    std::vector<std::string> algorithms;
    std::string shape = "random";
    KeyType type = KeyType::Int32;
    /// n goes up by a factor of four. A series stops at its algorithm's limit, or once a sort takes 300 ms.
    u32 smallestN = 1 << 8;
    u32 largestN = 1 << 24;
    BaselineMaker gpuBaselines = nullptr;
};

/// Times whole sorts with `auto` settings, and checks each result.
std::vector<SweepSeries> sweepSizes(const SweepRequest& request, const std::shared_ptr<Backend>& backend,
                                    const Progress& progress = {});

} // namespace sortscope
