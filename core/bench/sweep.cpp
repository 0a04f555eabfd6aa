#include "core/bench/sweep.h"

#include "core/bench/sorts.h"
#include "core/keys/generate.h"
#include "core/sorts/algorithms/catalog.h"

namespace sortscope {

std::vector<SweepSeries> sweepSizes(const SweepRequest& request, const std::shared_ptr<Backend>& backend,
                                    const Progress& progress) {
    constexpr double budgetMs = 60;
    constexpr double slowMs = 300;
    const BackendKind kind = backend->info().kind;
    std::vector<Baseline> baselines = {Baseline::StdSort};
    if (kind == BackendKind::Cuda)
        baselines.insert(baselines.begin(), {Baseline::CubRadix, Baseline::CubMerge});
    std::vector<SweepSeries> series;
    series.reserve(request.algorithms.size() + baselines.size());
    for (const std::string& name : request.algorithms)
        series.push_back({findAlgorithm(name).title, false, kind, {}});
    for (const Baseline baseline : baselines)
        series.push_back(
            {std::string(baselineName(baseline)), true, baseline == Baseline::StdSort ? BackendKind::Cpu : kind, {}});

    const auto goesOn = [&](std::size_t i, u32 n) {
        return (series[i].points.empty() || series[i].points.back().medianMs < slowMs) &&
               (series[i].isBaseline || n <= findAlgorithm(request.algorithms[i]).maxN);
    };
    std::vector<u32> sizes;
    for (u64 n = std::max(request.smallestN, 1U); n <= request.largestN; n *= 4)
        sizes.push_back(static_cast<u32>(n));
    for (std::size_t step = 0; step < sizes.size(); ++step) {
        const u32 n = sizes[step];
        std::shared_ptr<const Dataset> data;
        std::optional<SortBench> bench;
        for (std::size_t i = 0; i < series.size(); ++i) {
            progress.report(step * series.size() + i, sizes.size() * series.size());
            if (!goesOn(i, n))
                continue;
            if (!bench) {
                data = std::make_shared<Dataset>(generate(request.shape, n, request.type));
                bench.emplace(data, false, backend, request.gpuBaselines, budgetMs);
            }
            const std::optional<Timing> timing = series[i].isBaseline
                                                     ? bench->timeBaseline(baselines[i - request.algorithms.size()])
                                                     : bench->timeAlgorithm({data, request.algorithms[i]}).ours;
            if (timing)
                series[i].points.push_back({n, timing->medianMs});
        }
    }
    return series;
}

} // namespace sortscope
