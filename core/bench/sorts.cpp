#include "core/bench/sorts.h"

#include "core/base/parallel.h"
#include "core/sorts/algorithms/catalog.h"
#include "core/sorts/engine/inspector.h"

#include <tbb/parallel_sort.h>

#include <atomic>
#include <numeric>

namespace sortscope {
namespace {

constexpr int mostSortRepeats = 15;

template <class Code>
std::vector<u64> codesOf(const Encoding& encoding, u32 n) {
    std::vector<Item<Code>> items(n);
    encoding.encode({0, n}, items.data());
    std::vector<u64> codes(n);
    std::ranges::transform(items, codes.begin(), &Item<Code>::key);
    return codes;
}

/// With the host's work between the launches: it reads counts back, and adds them up to size the next grids.
void launchAll(Program& program) {
    Backend& backend = program.backend();
    [[maybe_unused]] volatile u32 sum = 0;
    const auto addUp = [&](const void* bytes, u64 /*offset*/, u64 size) {
        const std::span cells(static_cast<const u32*>(bytes), size / sizeof(u32));
        sum = std::reduce(cells.begin(), cells.end());
    };
    for (u32 index = 1; index < program.passCount(); ++index) {
        backend.launch(program.pass(index).launch);
        for (const BufferId table : program.pass(index).readBack)
            backend.read(program.buffer(table).memory.data(), program.buffer(table).memory.size(), addUp);
    }
    backend.finish();
}

} // namespace

SortBench::SortBench(std::shared_ptr<const Dataset> data, bool descending, std::shared_ptr<Backend> backend,
                     BaselineMaker gpuBaselines, double budgetMs)
    : data_(std::move(data)), backend_(std::move(backend)), gpuBaselines_(gpuBaselines), budgetMs_(budgetMs) {
    const Encoding encoding(data_, descending, false);
    sorted_ = codes_ =
        codeBytes(data_->type()) == 4 ? codesOf<u32>(encoding, data_->size()) : codesOf<u64>(encoding, data_->size());
    tbb::parallel_sort(sorted_);
}

BenchRow SortBench::timeAlgorithm(const RunSpec& spec) {
    Program program(findAlgorithm(spec.algorithm).hostCode(spec, resolveSettings(spec)), backend_, {});
    program.rewind();
    const Allocation& keys = program.buffer(Program::inputBuffer).memory;
    const Allocation input(*backend_, keys.size());
    backend_->copy(input.data(), keys.data(), keys.size());
    BenchRow row = {spec.algorithm, data_->size(), backend_->info()};
    while (program.position() + 1 < program.passCount()) {
        program.advance();
        row.longestLaunchMs = std::max(row.longestLaunchMs, program.metrics()[program.position()].kernelMs);
    }
    const auto reset = [&] {
        backend_->copy(keys.data(), input.data(), keys.size());
        backend_->finish();
    };
    row.ours = timeRepeated([&] { launchAll(program); }, reset, mostSortRepeats, budgetMs_);

    // Sorting in segments is checked against each segment sorted on its own.
    Row runs = {{0, row.n}};
    program.pass(program.position()).chunks->fill(runs, none);
    std::vector<u64> segmented;
    if (runs.chunks.size() > 1 && runs.chunks[0].role == ChunkRole::Forward &&
        runs.chunks[1].role == ChunkRole::Forward) {
        segmented = codes_;
        for (const Chunk& run : runs.chunks)
            std::sort(segmented.data() + run.range.begin, segmented.data() + std::min(run.range.end, row.n));
    }
    const std::vector<u32> origins =
        Inspector(program, row.n).origins({program, nullptr}, program.pass(program.position()).array, {0, row.n});
    std::vector<std::atomic<bool>> seen(row.n);
    parallelFor(row.n, 1 << 16, [&](Range part) {
        for (u32 i = part.begin; i < part.end; ++i)
            if (origins[i] >= row.n || seen[origins[i]].exchange(true, std::memory_order_relaxed) ||
                codes_[origins[i]] != (segmented.empty() ? sorted_ : segmented)[i])
                throw SystemError(spec.algorithm + " gave a wrong result at index " + std::to_string(i));
    });
    return row;
}

std::optional<Timing> SortBench::timeBaseline(Baseline baseline) {
    const auto [known, isNew] = baselines_.try_emplace(baseline);
    if (!isNew)
        return known->second;
    std::unique_ptr<BaselineSort> sort = standardSort(baseline, codes_, codeBytes(data_->type()));
    if (!sort && gpuBaselines_ && backend_->info().kind == BackendKind::Cuda)
        sort = gpuBaselines_(baseline, codes_, codeBytes(data_->type()));
    if (!sort)
        return std::nullopt;
    known->second = timeRepeated([&] { sort->sort(); }, [&] { sort->reset(); }, mostSortRepeats, budgetMs_);
    if (sort->codes() != sorted_)
        throw SystemError(std::string(baselineName(baseline)) + " gave a wrong result");
    return known->second;
}

BenchRow SortBench::compare(const RunSpec& spec) {
    BenchRow row = timeAlgorithm(spec);
    const AlgorithmInfo& algorithm = findAlgorithm(spec.algorithm);
    for (const Baseline baseline :
         {algorithm.baseline, Baseline::CubRadix, algorithm.stable ? Baseline::StdStableSort : Baseline::StdSort}) {
        if (const std::optional<Timing> timing = timeBaseline(baseline)) {
            row.baseline = baselineName(baseline);
            row.baselineMs = timing->medianMs;
            break;
        }
    }
    return row;
}

} // namespace sortscope
