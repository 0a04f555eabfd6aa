#include "app/bench/passes.h"

#include "core/sorts/algorithms/catalog.h"
#include "core/sorts/engine/inspector.h"

#include <set>

namespace sortscope {

std::vector<BenchRow> timePasses(const RunSpec& spec, const std::shared_ptr<Backend>& backend) {
    Program program(findAlgorithm(spec.algorithm).hostCode(spec, resolveSettings(spec)), backend, {});
    Timeline timeline(program, 0);
    Inspector inspector(program, spec.data->size());
    const u32 last = program.passCount() - 1;
    u32 first = last;
    while (first > 1 && program.pass(first - 1).info.group == program.pass(last).info.group)
        --first;

    const bool isGpu = backend->info().kind == BackendKind::Cuda;
    const Viewport fullHd = {{0, none}, 1024, 1920, 128};
    std::vector<BenchRow> rows;
    for (const u32 index : last == 0 ? std::set<u32>() : std::set{1U, first, last}) {
        const PlannedPass& pass = program.pass(index);
        const Allocation& array = program.buffer(pass.array).memory;
        const Allocation before(*backend, array.size());
        const Snapshot snapshot = timeline.seek(index - 1, {});
        backend->copy(before.data(), array.data(), array.size());
        const auto reset = [&] {
            backend->copy(array.data(), before.data(), array.size());
            backend->finish();
        };
        const auto copyBack = [&] { backend->read(array.data(), array.size(), [](const void*, u64, u64) {}); };
        const auto runPass = [&] {
            backend->launch(pass.launch);
            if (isGpu)
                copyBack();
            else
                inspector.arrayRow(snapshot, pass.array, fullHd);
        };
        BenchRow& row = rows.emplace_back();
        row.name = spec.algorithm + " pass (" + pass.info.label() + (isGpu ? "), copied back" : "), summarised");
        row.n = spec.data->size();
        row.backend = backend->info();
        row.ours = timeRepeated(runPass, reset);
        row.baseline = isGpu ? "a pinned copy of the same bytes" : "memcpy of the pairs";
        row.baselineMs = isGpu ? timeRepeated(copyBack).medianMs
                               : timeRepeated([&] { std::memcpy(array.data(), before.data(), array.size()); }).medianMs;
        reset();
    }
    return rows;
}

} // namespace sortscope
