#include "app/bench/suites.h"

#include "app/bench/passes.h"
#include "app/bench/screen.h"
#include "core/bench/sorts.h"
#include "core/files/output/trace.h"
#include "core/keys/dice.h"
#include "core/keys/generate.h"
#include "core/sorts/algorithms/catalog.h"
#include "gpu/baselines.h"
#include "ui/export/pictures.h"
#include "ui/scene/painter.h"

#include <QTemporaryDir>

#include <cstdio>

namespace sortscope {
namespace {

void report(const BenchRequest& request, const RunSpec& spec, std::string name, Timing ours,
            std::string baseline = "a frame at 60 Hz", double baselineMs = frameMs) {
    request.report(
        {std::move(name), spec.data->size(), describe(*request.backend), ours, std::move(baseline), baselineMs});
}

Timing timeAnimation(const BenchRequest& request, const RunSpec& spec, ViewKind kind) {
    constexpr int frames = 30;
    BuiltInRun run(spec, request.backend, 0);
    const auto data = gatherView(run, {.kind = kind, .pass = (run.outline()->lastPass() + 1) / 2, .size = fullHd});
    Screen screen;
    int frame = 0;
    return timeRepeated([&] { screen.paint(*data, static_cast<double>(frame++) / frames); }, {}, frames);
}

std::string scratchPath(const QTemporaryDir& folder, const char* name) {
    if (!folder.isValid())
        throw SystemError("cannot make a temporary folder: " + folder.errorString().toStdString());
    return folder.filePath(name).toStdString();
}

} // namespace

std::vector<RunSpec> BenchRequest::specs(std::initializer_list<u32> usualSizes) const {
    if (run.spec.data)
        return {run.spec};
    std::vector<u64> sizes(usualSizes.begin(), usualSizes.end());
    if (arguments.has("-n"))
        sizes = {arguments.number("-n", 0, findAlgorithm(run.spec.algorithm).maxN)};
    const std::string shape = arguments.has("--generate") ? arguments.text("--generate") : "random";
    std::vector<RunSpec> specs(sizes.size(), run.spec);
    for (std::size_t i = 0; i < sizes.size(); ++i)
        specs[i].data = std::make_shared<Dataset>(
            generate(shape, std::min<u64>(sizes[i], findAlgorithm(run.spec.algorithm).maxN),
                     readOptions(arguments).type.value_or(KeyType::Int32), arguments.number("--seed")));
    return specs;
}

void benchSort(const BenchRequest& request) {
    const RunSpec whole = request.specs({request.onGpu() ? 1U << 24 : 1U << 20}).front();
    SortBench bench(whole.data, whole.descending, request.backend, cudaBaselineSort);
    if (request.arguments.has("--algorithm") || request.run.lesson || whole.network || !whole.settings.empty()) {
        request.report(bench.compare(whole));
        return;
    }
    for (const AlgorithmInfo& algorithm : algorithms()) {
        RunSpec spec = {whole.data, algorithm.name, {}, whole.descending};
        if (spec.data->size() <= algorithm.maxN) {
            request.report(bench.compare(spec));
            continue;
        }
        // The first keys, up to its limit.
        const auto head = [&](const auto& keys) {
            return KeyVector(std::decay_t<decltype(keys)>(keys.begin(), keys.begin() + algorithm.maxN));
        };
        spec.data = std::make_shared<Dataset>(Dataset{std::visit(head, whole.data->keys)});
        request.report(SortBench(spec.data, spec.descending, request.backend, cudaBaselineSort).compare(spec));
    }
}

void benchStep(const BenchRequest& request) {
    for (const RunSpec& spec : request.specs({1 << 20, 1 << 24})) {
        for (const BenchRow& row : timePasses(spec, request.backend))
            request.report(row);
        BuiltInRun run(spec, request.backend, request.run.seekingBudget());
        const u32 last = run.outline()->lastPass();
        Screen screen;
        u32 pass = last - std::min(last, 30U);
        screen.show(run, pass);
        const Timing forwards =
            timeRepeated([&] { screen.show(run, pass = std::min(pass + 1, last)); }, {}, std::clamp(last, 1U, 30U) - 1);
        report(request, spec, spec.algorithm + " step to a finished picture", forwards);
    }
}

void benchSeek(const BenchRequest& request) {
    for (const RunSpec& spec : request.specs({request.onGpu() ? 1U << 24 : 1U << 20})) {
        BuiltInRun run(spec, request.backend, request.run.seekingBudget());
        const u32 last = run.outline()->lastPass();
        Screen screen;
        // The window's idle time goes through the run once.
        for (u32 pass = 0; pass <= last; pass += last < mostPreparedPasses ? 1 : last)
            screen.gather(run, pass);
        u64 draw = 0;
        const Timing jumps =
            timeRepeated([&] { screen.show(run, static_cast<u32>(Dice(1).below(last + 1, draw++))); }, {}, 60, 5000);
        report(request, spec, spec.algorithm + " seek to a finished picture", jumps);
        u32 pass = last;
        screen.show(run, pass);
        const Timing back = timeRepeated([&] { screen.show(run, pass -= std::min(pass, 1U)); }, {},
                                         std::clamp(last, 1U, 60U) - 1, 5000);
        report(request, spec, spec.algorithm + " step back to a finished picture", back);
    }
}

void benchPaint(const BenchRequest& request) {
    const AlgorithmInfo& algorithm = findAlgorithm(request.run.spec.algorithm);
    const std::vector<RunSpec> specs = request.specs({16, 200, 2048, 1 << 24});
    RunSpec usual = request.run.spec;
    usual.data = std::make_shared<Dataset>(
        generate("random", usual.network ? usual.network->wires : std::min(2048U, algorithm.maxN)));
    const auto outline = BuiltInRun(usual, request.backend, 0).outline();
    for (const ViewInfo& view : views()) {
        if (!viewApplies(view.kind, *outline))
            continue;
        const double usualMs = timeAnimation(request, usual, view.kind).medianMs;
        for (const RunSpec& spec : specs)
            report(request, spec, "paint " + std::string(view.name), timeAnimation(request, spec, view.kind),
                   "the same at n = " + std::to_string(usual.data->size()), usualMs);
    }
}

void benchIo(const BenchRequest& request) {
    const QTemporaryDir folder;
    const std::string path = scratchPath(folder, "trace.txt");
    RunSpec spec = request.specs({10'000'000}).front();
    std::string text;
    for (u32 origin = 0; origin < spec.data->size(); ++origin)
        text.append(spec.data->text(origin)).push_back('\n');
    const RawInput source = RawInput::memory(text, "keys.txt");
    const auto read = [&] {
        if (readKeys(source).size() != spec.data->size())
            throw SystemError("reading the keys back lost some");
    };
    const auto readPlainly = [&] {
        std::vector<double> keys;
        for (char* at = text.data(); *at != 0; ++at)
            keys.push_back(std::strtod(at, &at));
    };
    report(request, spec, "read a list as text", timeRepeated(read), "a strtod loop",
           timeRepeated(readPlainly).medianMs);

    spec = request.specs({1 << 20}).front();
    if (!request.arguments.has("--algorithm") && spec.settings.empty() && !spec.network)
        spec.algorithm = "merge";
    u32 rows = 0;
    const auto trace = [&] {
        BuiltInRun run(spec, request.backend, 0);
        OutputFile out(path);
        writeTrace(run, {}, out);
        rows = run.outline()->lastPass() + 1;
    };
    const auto tracePlainly = [&] {
        OutputFile out(path);
        for (u32 row = 0; row < rows; ++row) {
            std::string line;
            char cell[64];
            for (u32 origin = 0; origin < spec.data->size(); ++origin)
                line.append(cell, std::snprintf(cell, sizeof cell, " %11s ||", spec.data->text(origin).c_str()));
            out.write(line + '\n' + std::string(line.size(), '-') + '\n');
        }
    };
    const Timing ours = timeRepeated(trace);
    report(request, spec, spec.algorithm + " trace as text", ours, "the same rows by snprintf",
           timeRepeated(tracePlainly).medianMs);
}

void benchExport(const BenchRequest& request) {
    const QTemporaryDir folder;
    const RunSpec spec = request.specs({1024}).front();
    BuiltInRun run(spec, request.backend, request.run.jobBudget());
    Run* const runs[] = {&run};
    PictureRequest pictures;
    pictures.path = QString::fromStdString(scratchPath(folder, "%03d.png"));
    std::vector<std::string> files;
    const Timing ours = timeRepeated([&] { files = exportPictures(runs, pictures).paths; });
    const auto savePlainly = [&] {
        for (u32 pass = 0; pass <= run.outline()->lastPass(); ++pass) {
            pictures.cursor = {pass};
            if (!renderScene(previewPicture(runs, pictures)).save(QString::fromStdString(files[pass])))
                throw SystemError("cannot write " + files[pass]);
        }
    };
    report(request, spec, "export " + std::to_string(files.size()) + " PNG files", ours, "QImage::save, one by one",
           timeRepeated(savePlainly).medianMs);
}

} // namespace sortscope
