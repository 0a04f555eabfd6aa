// The `run` suite: a user's own CUDA, from its text to its picture.

#include "app/bench/screen.h"
#include "app/bench/suites.h"
#include "core/recorded/play/program_run.h"
#include "core/recorded/program/run_program.h"
#include "core/sorts/engine/listing.h"

#include <QProcess>
#include <QStandardPaths>
#include <QTemporaryDir>

#include <fmt/format.h>

#include <algorithm>

namespace sortscope {
namespace {

/// What a student with the Toolkit waits for before the program can even start.
std::optional<double> nvccMs(const std::string& source) {
    const QString nvcc = QStandardPaths::findExecutable("nvcc");
    const QTemporaryDir folder;
    if (nvcc.isEmpty() || !folder.isValid())
        return std::nullopt;
    writeFile(folder.filePath("sort.cu").toStdString(), source);
    int status = 0;
    const Timing timing = timeRepeated([&] {
        status |= QProcess::execute(nvcc, {folder.filePath("sort.cu"), "-o", folder.filePath("sort")});
    });
    return status == 0 ? std::optional(timing.medianMs) : std::nullopt;
}

} // namespace

void benchProgram(const BenchRequest& request) {
    for (RunSpec spec : request.specs({64, 1 << 16})) {
        if (!request.arguments.has("--algorithm") && spec.settings.empty() && !spec.network && !request.run.lesson)
            spec.algorithm = "merge";
        const std::string source = listingProgram(spec);
        u32 edits = 0;
        const Timing ours = timeRepeated(
            [&] {
                const ProgramJob job{.paths = {"sort.cu"},
                                     .texts = {{"sort.cu", fmt::format("{}int edit{};\n", source, ++edits)}}};
                const auto recording = std::make_shared<const ProgramRecording>(runProgram(job));
                if (recording->report.hasErrors())
                    throw SystemError("the listing has a finding: " + recording->report.findings.front().message);
                const std::unique_ptr<Run> run = programRun(recording).open(nullptr, 0, {});
                Screen().show(*run, lesser(run->outline()->lastPass(), 1));
            },
            {}, 15, 4000);
        const std::optional<double> peer = nvccMs(source);
        request.report({fmt::format("{} listing, {} lines, to a finished picture", spec.algorithm,
                                    std::ranges::count(source, '\n')),
                        spec.data->size(),
                        {BackendKind::Cpu, "the emulator"},
                        ours,
                        peer ? "nvcc, only building it" : "half a second",
                        peer.value_or(500)});
    }
}

} // namespace sortscope
