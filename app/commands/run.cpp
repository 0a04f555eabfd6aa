#include "app/cli/key_options.h"
#include "core/base/text.h"
#include "core/files/input/number.h"
#include "core/files/lesson/save_recording.h"
#include "core/files/output/file.h"
#include "core/files/output/program_report.h"
#include "core/recorded/program/run_program.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

namespace sortscope {
namespace {

constexpr double mostProgramSeconds = 86400;
const std::vector<std::string> orderNames = {"forward", "reverse", "lockstep", "by-block"};

ProgramJob readProgramJob(const Arguments& arguments) {
    const double seconds = parseNumber(arguments.text("--seconds")).value_or(Number()).real;
    if (!(seconds > 0 && seconds <= mostProgramSeconds))
        throw InputError("--seconds must be a number above 0 and up to 86400, not " +
                         quoteToken(arguments.text("--seconds")));
    return {.paths = arguments.all("SOURCE"),
            .includeFolders = arguments.all("-I"),
            .defines = arguments.all("-D"),
            .standard = arguments.text("--std"),
            .arguments = arguments.all("--"),
            .input = std::nullopt,
            .seconds = seconds,
            .order = static_cast<Interleaving>(std::ranges::find(orderNames, arguments.text("--order")) -
                                               orderNames.begin())};
}

void print(std::string_view text) {
    OutputFile out("-");
    out.write(text);
    out.commit();
}

void printBuildError(const BuildError& error, bool asJson) {
    fmt::print(stderr, "{}\n", error.what());
    if (!asJson)
        return;
    Json errors = Json::array();
    for (const Diagnostic& each : error.diagnostics) {
        const auto known = [&](const auto& value, u32 number) { return number > 0 ? Json(value) : Json(); };
        errors.push_back({{"file", known(each.file, each.line)},
                          {"line", known(each.line, each.line)},
                          {"column", known(each.column, each.column)},
                          {"message", each.message}});
    }
    print(jsonText({{"format", 1},
                    {"ok", false},
                    {"exit_status", nullptr},
                    {"output", ""},
                    {"launches", 0},
                    {"findings", Json::array()},
                    {"lines", Json::array()},
                    {"build_errors", errors}},
                   2) +
          '\n');
}

ExitStatus runCommand(const Arguments& arguments) {
    const bool asJson = arguments.text("--format") == "json";
    const KeyChoice choice = readKeyChoice(arguments);
    ProgramJob job = readProgramJob(arguments);
    if (arguments.has("--output"))
        checkRecordingPath(arguments.text("--output"), job.paths);
    if (!asJson)
        job.onOutput = print;
    std::shared_ptr<const Capture> capture;
    try {
        capture = runProgram(job);
    } catch (const BuildError& error) {
        printBuildError(error, asJson);
        return ExitStatus::BadInput;
    }
    const auto recording = std::make_shared<const ProgramRecording>(capture, choice);
    const ProgramReport& report = recording->report;
    if (asJson)
        print(jsonText(reportJson(*recording), 2) + '\n');
    else
        print((report.output.empty() || report.output.ends_with('\n') ? "" : "\n") +
              (arguments.has("--lines") ? lineCostsText(report) : "") + reportText(*recording));
    if (arguments.has("--output"))
        saveRecording(recording, arguments.text("--output"));
    return report.hasErrors() ? ExitStatus::Difference : ExitStatus::Done;
}

std::vector<Option> runCommandOptions() {
    std::vector<Option> options = {
        {.names = "SOURCE",
         .help = "A .cu file, and any others that it needs. What follows -- goes to the program",
         .required = true,
         .repeats = true},
        {.names = "-I", .value = "DIR", .help = "Look for headers there too", .repeats = true},
        {.names = "-D", .value = "NAME=VALUE", .help = "Define a macro", .repeats = true},
        {.names = "--std", .help = "The version of C++", .choices = {"c++17", "c++20"}, .fallback = "c++17"},
        {.names = "--seconds",
         .value = "S",
         .help = "Stop the program after this long",
         .fallback = fmt::to_string(defaultProgramSeconds)},
        {.names = "--order", .help = "The order in which threads run", .choices = orderNames, .fallback = "forward"},
        {.names = "--format", .help = "The report's format", .choices = {"text", "json"}, .fallback = "text"},
        {"-o,--output", "FILE", "Save the run with its source as a lesson, which opens with no compiler"},
        {"--lines", "", "Also print each line's loads, stores, sectors and wavefronts"}};
    std::ranges::move(keyOptions(), std::back_inserter(options));
    return options;
}

const bool runAdded = addCommand({.name = "run",
                                  .help = "Build and run your own CUDA program on the CPU, and report its faults",
                                  .options = runCommandOptions(),
                                  .run = runCommand,
                                  .passesArguments = true});

} // namespace
} // namespace sortscope
