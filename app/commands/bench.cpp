#include "app/bench/suites.h"
#include "core/files/output/file.h"
#include "core/files/output/json.h"

#include <fmt/format.h>

namespace sortscope {
namespace {

const std::vector<std::pair<std::string, void (*)(const BenchRequest&)>> benchSuites = {
    {"sort", benchSort}, {"step", benchStep},     {"seek", benchSeek},  {"paint", benchPaint},
    {"io", benchIo},     {"export", benchExport}, {"run", benchProgram}};

std::string benchLine(const BenchRow& row) {
    return fmt::format("{:<52} {:>9} {:>10.3f} {:>19} {:>8.3f}x {:>10.3f}  {}\n", row.name, row.n, row.ours.medianMs,
                       fmt::format("{:.3f}-{:.3f}", row.ours.leastMs, row.ours.greatestMs),
                       row.ours.medianMs / row.baselineMs, row.baselineMs, row.baseline);
}

Json benchObject(const BenchRow& row) {
    Json object = {{"name", row.name},
                   {"n", row.n},
                   {"backend", row.backend.name()},
                   {"device", row.backend.device},
                   {"median_ms", row.ours.medianMs},
                   {"min_ms", row.ours.leastMs},
                   {"max_ms", row.ours.greatestMs},
                   {"repeats", row.ours.repeats},
                   {"baseline", row.baseline},
                   {"baseline_ms", row.baselineMs}};
    if (row.longestLaunchMs)
        object["longest_launch_ms"] = *row.longestLaunchMs;
    return object;
}

ExitStatus runBench(const Arguments& arguments) {
    const bool hasOwnKeys = arguments.has("--values") || arguments.has("--input") || arguments.has("--lesson");
    const RunRequest run = asBuiltIn(readRunRequest(arguments, hasOwnKeys ? InputNeed::Required : InputNeed::Ignored));
    const bool json = arguments.text("--format") == "json";
    const std::shared_ptr<Backend> backend = openBackend(run.backend);
    Json objects = Json::array();
    const auto report = [&](const BenchRow& row) {
        // Lines come as they are measured. JSON comes whole, so that a failure leaves no half of it.
        if (!json && objects.empty())
            writeFile("-", fmt::format("{:<52} {:>9} {:>10} {:>19} {:>9} {:>10}  {}\n",
                                       row.backend.name() + ": " + row.backend.device, "n", "median ms",
                                       "least-greatest", "ratio", "base ms", "baseline"));
        if (!json)
            writeFile("-", benchLine(row));
        objects.push_back(benchObject(row));
    };
    for (const auto& [name, suite] : benchSuites)
        if (!arguments.has("SUITE") || arguments.text("SUITE") == name)
            suite({arguments, run, backend, report});
    if (json)
        writeFile("-", jsonText(objects, 1) + '\n');
    return ExitStatus::Done;
}

std::vector<std::string> benchSuiteNames() {
    std::vector<std::string> names;
    names.reserve(benchSuites.size());
    for (const auto& suite : benchSuites)
        names.push_back(suite.first);
    return names;
}

const bool benchAdded = addCommand({.name = "bench",
                                    .help = "Time sortscope beside baselines from the same run",
                                    .takesRun = true,
                                    .needs = Needs::Painting,
                                    .options = {{"SUITE", "", "What to time; everything by default", benchSuiteNames()},
                                                {"--format", "", "How to print the rows", {"text", "json"}, "text"}},
                                    .run = runBench});

} // namespace
} // namespace sortscope
