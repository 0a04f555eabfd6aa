#include "core/recorded/program/run_program.h"

#include "core/base/text.h"
#include "core/recorded/program/child.h"
#include "core/recorded/program/compiler.h"
#include "core/recorded/program/diagnostics.h"
#include "core/recorded/program/findings.h"

#include <QFile>
#include <QTemporaryDir>

#include <fmt/format.h>

#include <cmath>

namespace sortscope {
namespace {

std::vector<std::string> emulatorArguments(const ProgramJob& job, const ProgramSources& sources, const std::string& log,
                                           const std::vector<std::string>& bitcode) {
    std::vector<std::string> words = {log, std::to_string(static_cast<int>(job.order)),
                                      std::to_string(std::llround(std::ceil(job.seconds)))};
    for (const SourceFile& file : sources.files)
        words.push_back(file.name);
    words.emplace_back("--");
    words.insert(words.end(), bitcode.begin(), bitcode.end());
    words.emplace_back("--");
    words.push_back("./" + std::filesystem::path(job.paths.front()).stem().string());
    words.insert(words.end(), job.arguments.begin(), job.arguments.end());
    return words;
}

EmulatorLog readLogFile(QFile& file, const std::vector<SourceFile>& files) {
    const auto* const bytes = reinterpret_cast<const char*>(file.map(0, file.size()));
    if (bytes == nullptr)
        throw SystemError("cannot read what the program did: " + file.errorString().toStdString());
    try {
        return readEmulatorLog({bytes, static_cast<std::size_t>(file.size())}, files);
    } catch (const InputError&) {
        EmulatorLog log = readEmulatorLog({}, files);
        log.faults.push_back({{},
                              "The program wrote over the record of what it did. Look for host code that writes past "
                              "the end of an array"});
        return log;
    }
}

/// The emulator knows where it was stopped, and its parent why.
void explainEnd(EmulatorLog& log, const ChildProcess& process, double seconds) {
    using emulated::Cause;
    const auto passes = static_cast<u32>(log.capture.launches.size());
    const bool isStopped = !log.faults.empty() && log.faults.back().cause == Cause::Stopped;
    if (!isStopped && (process.limitReached() == ChildProcess::Limit::Output ||
                       (!log.totals && (process.limitReached() || !process.exitStatus()))))
        log.faults.push_back({{.number = none, .cause = Cause::Stopped, .pass = passes}});
    else if (!isStopped)
        return;
    ProgramFault& end = log.faults.back();
    if (process.limitReached() == ChildProcess::Limit::Output) {
        end.detail = "The program was stopped, since it had printed 32 MiB. Check that its loops end, or print less";
    } else if (process.limitReached() == ChildProcess::Limit::Memory) {
        end.cause = Cause::Crash;
        end.detail =
            "The program was stopped, since with the checks it needed more than 4 GiB of memory. Use fewer keys";
    } else if (process.limitReached() || isStopped) {
        end.detail =
            fmt::format("The program was stopped after {:g} s{}. If it is in a loop that should have ended, check "
                        "the loop's bounds. If it only has much to do, use fewer keys or give it more time with "
                        "--seconds: a CPU that checks every access is far slower than a GPU",
                        seconds,
                        end.isInKernel ? fmt::format(", in launch {} ({})", launchNumber(log.capture, end.pass),
                                                     log.capture.launches[end.pass - 1].kernel)
                                       : ", in host code");
    } else {
        end.cause = Cause::Crash;
        end.detail =
            "The program crashed, or was killed from outside. Look for host code that writes past the end of an array";
    }
}

std::vector<std::string> noticesOf(const EmulatorLog& log) {
    const std::vector<CapturedLaunch>& launches = log.capture.launches;
    std::vector<std::string> notices;
    if (log.totals && log.totals->usesTimers)
        notices.emplace_back(
            "No GPU ran, so the times that this program prints are not GPU times: CUDA's events read 0, "
            "and the host's clocks time the emulator on the CPU.");
    const auto unlogged = std::ranges::find(launches, false, &CapturedLaunch::isLogged);
    if (unlogged != launches.end() && log.capture.accesses.size() == mostAccesses)
        notices.push_back(
            withNumbers("The program is too large to log whole: steps and events end in pass {}, after {} "
                        "accesses. Every access was still checked, and each launch has its row.",
                        {static_cast<u64>(unlogged - launches.begin() + 1), mostAccesses}));
    if (log.totals && log.totals->isCutShort)
        notices.push_back(
            withNumbers("A recording holds up to {} launches and 1 GiB of rows, so it ends at pass {}. Later "
                        "accesses were still checked, but the result was not.",
                        {mostLaunches, launches.size()}));
    return notices;
}

} // namespace

std::shared_ptr<const Capture> runProgram(const ProgramJob& job, const Progress& progress) {
    const QTemporaryDir folder;
    if (!folder.isValid())
        throw SystemError("cannot make a temporary folder: " + folder.errorString().toStdString());
    const std::filesystem::path work = std::filesystem::absolute(folder.path().toStdString());
    const ProgramSources sources = gatherSources(job, work);
    if (sources.units.empty())
        throw InputError("these files are all headers: name the .cu file that has main()");
    const std::vector<std::string> bitcode = compileUnits(job, sources, progress);

    ChildProcess process;
    QFile logFile(work / "log");
    process.start(helperFolder() / "emulator", emulatorArguments(job, sources, work / "log", bitcode), job.folder,
                  job.input);
    // Until the log has something in it, the output is the linker's.
    process.wait(job.seconds, progress, [&](std::string_view text) {
        if (job.onOutput && logFile.size() > 0)
            job.onOutput(text);
    });
    if (!logFile.open(QIODevice::ReadOnly) || logFile.size() == 0) {
        if (process.exitStatus() == emulated::linkFailure || contains(process.output(), "error: "))
            throw BuildError(readDiagnostics(process.output(), sources));
        if (process.limitReached())
            throw InputError(fmt::format("the program had not started after {:g} s: give it more time", job.seconds));
        throw SystemError("the emulator did not start: " + process.output());
    }

    EmulatorLog log = readLogFile(logFile, sources.files);
    const bool ranToEnd =
        process.exitStatus() && !process.limitReached() && std::ranges::none_of(log.faults, &ProgramFault::endsProgram);
    explainEnd(log, process, job.seconds);
    ProgramReport& report = log.capture.report;
    report.output = QString::fromStdString(process.output()).toStdString();
    if (ranToEnd)
        report.exitStatus = process.exitStatus();
    if (log.totals)
        report.launches = log.totals->launches;
    report.findings = findingsOf(log);
    report.notices = noticesOf(log);
    log.capture.isComplete = ranToEnd && log.totals && !log.totals->isCutShort;
    return std::make_shared<const Capture>(std::move(log.capture));
}

} // namespace sortscope
