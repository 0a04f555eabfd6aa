#include "app/cli/command.h"
#include "core/files/lesson/save_recording.h"
#include "core/files/output/program_report.h"
#include "core/recorded/program/record_command.h"

#include <sys/resource.h>

#include <atomic>
#include <csignal>

namespace sortscope {
namespace {

constexpr std::array passedSignals = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2};

std::atomic<int> pendingSignal = 0;

/// What would end sortscope goes to the program, so that the launches so far are kept.
class SignalRelay {
public:
    SignalRelay() {
        struct sigaction relay {};
        relay.sa_flags = SA_SIGINFO | SA_RESTART;
        relay.sa_sigaction = [](int signal, siginfo_t* origin, void* /*context*/) {
            // The terminal sends its own to both.
            if (origin->si_code != SI_KERNEL || signal == SIGHUP)
                pendingSignal = signal;
        };
        for (const int signal : passedSignals)
            // One that is ignored, as under nohup, stays so for the program.
            if (sigaction(signal, nullptr, &usual_[signal]) == 0 && usual_[signal].sa_handler != SIG_IGN)
                sigaction(signal, &relay, nullptr);
    }
    SignalRelay(const SignalRelay&) = delete;
    SignalRelay& operator=(const SignalRelay&) = delete;
    ~SignalRelay() {
        for (const auto& [signal, action] : usual_)
            sigaction(signal, &action, nullptr);
    }

private:
    std::map<int, struct sigaction> usual_;
};

/// Returns the status for a program that has itself succeeded.
ExitStatus keepRecording(const RecordedCommand& command, const std::string& path) try {
    const std::shared_ptr<const ProgramRecording> recording = command.recording();
    saveRecording(recording, path);
    const std::string report = reportText(*recording);
    tell("saved " + path + "\n" + report.substr(0, report.size() - 1));
    return ExitStatus::Done;
} catch (const NothingRecorded& error) {
    tell(error.what());
    return ExitStatus::Difference;
} catch (const Error& error) {
    tell(error.what());
    return ExitStatus::SystemFailure;
}

ExitStatus recordCommand(const Arguments& arguments) {
    const std::string& path = arguments.text("--output");
    if (!arguments.has("--"))
        throw InputError("put the command after --, as in: sortscope record -o sort.sortscope -- python3 train.py");
    checkRecordingPath(path, arguments.all("--"));
    CommandEnd end;
    ExitStatus status = ExitStatus::Done;
    {
        const SignalRelay relay;
        const RecordedCommand command({.command = arguments.all("--"),
                                       .kernel = arguments.text("--kernel"),
                                       .takeSignal = [] { return pendingSignal.exchange(0); }});
        end = command.end();
        status = keepRecording(command, path);
    }
    if (end.signal != 0) {
        // Any core dump is the program's.
        const rlimit noCore{};
        setrlimit(RLIMIT_CORE, &noCore);
        std::signal(end.signal, SIG_DFL);
        std::raise(end.signal);
    }
    return end.exitStatus == 0 ? status : static_cast<ExitStatus>(end.exitStatus.value_or(128 + end.signal));
}

const bool recordAdded = addCommand(
    {.name = "record",
     .help = "Run any command on this machine's GPU, and save the launches of its sort: record -o FILE -- COMMAND",
     .options =
         {{.names = "-o,--output", .value = "FILE", .help = "The lesson to save, a .sortscope file", .required = true},
          {"--kernel", "NAME", "Follow only the kernels with this in their names, and keep them even without keys"}},
     .run = recordCommand,
     .passesArguments = true});

} // namespace
} // namespace sortscope
