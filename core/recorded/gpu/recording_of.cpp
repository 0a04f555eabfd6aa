#include "core/recorded/gpu/recording_of.h"

#include "core/base/text.h"
#include "core/recorded/gpu/cut_out.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

namespace sortscope {
namespace {

struct RecordedProcess {
    ProcessTrace trace;
    TracedSorts found;
    bool isCutShort = false;

    /// The one to show first.
    auto best() const { return std::ranges::max_element(found.sorts, {}, meritOf); }
    static std::pair<u64, bool> meritOf(const TracedSort& sort) { return {sort.n(), sort.order.isSorted}; }
};

std::string launchesText(u64 count) {
    return count == 1 ? "1 launch" : withNumbers("{} launches", {count});
}

u64 countKernels(const ProcessTrace& trace) {
    return std::ranges::count(trace.launches, TracedLaunch::Kind::Kernel, &TracedLaunch::kind);
}

/// Sentences on all that the recorder did not see.
std::vector<std::string> blindSpots(const ProcessTrace& trace) {
    const watched::Header& header = trace.header;
    std::vector<std::string> notices;
    const u64 graphs = std::ranges::count(trace.launches, TracedLaunch::Kind::Graph, &TracedLaunch::kind);
    const u64 skipped =
        header.launches - std::min(header.launches, countKernels(trace) + graphs + header.onOtherDevices);
    if (header.stop == watched::Stop::Full)
        notices.push_back(withNumbers("The recording stopped at its limit of {} GiB of changes or {} launches. Use "
                                      "fewer keys, or name the sort's kernels with --kernel.",
                                      {watched::mostLogBytes >> 30, watched::mostFollowed}));
    else if (header.stop == watched::Stop::Waited)
        notices.push_back(withNumbers("The recording stopped, since the GPU was still busy after {} s. A kernel that "
                                      "waits for the host or for another launch cannot be followed.",
                                      {watched::patienceSeconds}));
    else if (header.stop == watched::Stop::Failed)
        notices.push_back(fmt::format("The recording stopped: {}.", header.failure.data()));
    else if (skipped > 0)
        notices.push_back(fmt::format("The recorder did not follow {}, since their names do not speak of sorting. "
                                      "--kernel names the ones to follow.",
                                      launchesText(skipped)));
    if (graphs > 0)
        notices.push_back(
            withNumbers("The program launched {} CUDA graph{s}. The recorder sees only what a whole graph "
                        "changes, and not its launches.",
                        {graphs}));
    if (header.onOtherDevices > 0)
        notices.push_back(fmt::format("The recorder did not follow {} on another GPU than the first that was used.",
                                      launchesText(header.onOtherDevices)));
    if (header.hasCutPool)
        notices.push_back(withNumbers("In a pool of more than {} GiB, only {} MiB after each pointer were followed.",
                                      {watched::mostWholeBytes >> 30, watched::poolReach >> 20}));
    return notices;
}

std::string endText(const CommandEnd& end) {
    return fmt::format("The program was ended by signal {} ({}).", end.signal, strsignal(end.signal));
}

[[noreturn]] void explainNothing(const RecordedProcess* process, const CommandEnd& end) {
    if (!process)
        throw NothingRecorded(
            "the program did not start CUDA, so there is nothing to record. Check that it runs on the "
            "GPU by itself, and that `nvidia-smi` shows one");
    const ProcessTrace& trace = process->trace;
    if (trace.launches.empty() && trace.header.stop == watched::Stop::Failed)
        throw NothingRecorded(fmt::format("nothing was recorded: {}", trace.header.failure.data()));
    if (trace.header.launches == 0)
        throw NothingRecorded("the program launched no kernel, so there is nothing to record. If it should have, check "
                              "that it finds a GPU: see `nvidia-smi` and CUDA_VISIBLE_DEVICES");
    if (process->found.sawHalfFloats)
        throw NothingRecorded("the keys are 16-bit floats, which sortscope cannot show. Sort them as float32");
    std::vector<std::string> names;
    for (auto launch = trace.launches.rbegin(); launch != trace.launches.rend() && names.size() < 8; ++launch)
        if (launch->kind == TracedLaunch::Kind::Kernel && std::ranges::count(names, launch->name->readable) == 0)
            names.insert(names.begin(), launch->name->readable);
    std::vector<std::string> sentences = blindSpots(trace);
    if (end.signal != 0)
        sentences.push_back(endText(end));
    if (end.hasChosenKernel)
        sentences.emplace_back("No kernel has that name.");
    else if (!names.empty())
        sentences.push_back(fmt::format("Its last kernels were {}. With --kernel NAME, such launches are kept anyway.",
                                        fmt::join(names, ", ")));
    throw NothingRecorded(fmt::format("no keys were found in the program's {}: none of them brings a buffer nearer to "
                                      "order. {}",
                                      launchesText(trace.header.launches), fmt::join(sentences, " ")));
}

void addSorts(const RecordedProcess& process, Capture& capture) {
    const ProcessTrace& trace = process.trace;
    u64 kept = 0;
    for (const TracedSort& sort : process.found.sorts) {
        const bool lacksEnd = process.isCutShort && sort.path.reachesEnd && !sort.order.isSorted;
        cutOutSort(trace, sort, !lacksEnd, capture);
        kept += std::ranges::count_if(sort.passes,
                                      [&](u32 pass) { return trace.launch(pass).kind != TracedLaunch::Kind::Gap; });
    }
    std::vector<std::string>& notices = capture.report.notices;
    if (kept < trace.header.launches)
        notices.push_back(
            withNumbers("The recording keeps {} of the program's {} launches.", {kept, trace.header.launches}));
    if (process.found.leftOut > 0)
        notices.push_back(withNumbers("A recording holds up to {} sorts, so it leaves out {} more.",
                                      {mostRecordedSorts, process.found.leftOut}));
    if (process.found.sawHalfFloats)
        notices.emplace_back("The recording leaves out a sort of 16-bit floats.");
}

} // namespace

std::shared_ptr<const ProgramRecording> recordingOf(std::span<const std::string_view> logs, const CommandEnd& end) {
    std::optional<RecordedProcess> chosen;
    u32 busyProcesses = 0;
    const auto meritOf = [](const RecordedProcess& process) {
        return std::pair(process.found.sorts.empty() ? 0 : process.best()->n(), process.trace.header.launches);
    };
    for (const std::string_view log : logs) {
        if (log.size() < sizeof(watched::Header))
            continue;
        RecordedProcess process{readLaunchLog(log)};
        process.isCutShort = end.exitStatus != 0 || process.trace.header.stop != watched::Stop::Never;
        process.found = findTracedSorts(process.trace, process.isCutShort);
        busyProcesses += process.trace.header.launches > 0;
        if (!chosen || meritOf(process) > meritOf(*chosen))
            chosen = std::move(process);
    }
    if (!chosen || (chosen->found.sorts.empty() && (!end.hasChosenKernel || countKernels(chosen->trace) == 0)))
        explainNothing(chosen ? &*chosen : nullptr, end);

    const ProcessTrace& trace = chosen->trace;
    auto capture = std::make_shared<Capture>();
    capture->device = trace.header.device.front() == '\0' ? "a GPU" : trace.header.device.data();
    capture->command = end.command;
    capture->isComplete = end.exitStatus && trace.header.stop == watched::Stop::Never;
    ProgramReport& report = capture->report;
    report.exitStatus = end.exitStatus;
    report.launches = trace.header.launches;
    report.notices = blindSpots(trace);
    if (end.signal != 0)
        report.notices.insert(report.notices.begin(), endText(end));
    if (busyProcesses > 1)
        report.notices.push_back(
            withNumbers("The command ran {} processes on the GPU, and this is only one of them.", {busyProcesses}));
    KeyChoice choice;
    if (chosen->found.sorts.empty()) {
        std::vector<u32> passes;
        for (u32 pass = 1; pass <= trace.lastPass(); ++pass)
            if (pass > 1 || trace.launch(pass).kind == TracedLaunch::Kind::Kernel)
                passes.push_back(pass);
        cutOutLaunches(trace, passes, *capture);
        choice.hasNoKeys = true;
    } else {
        addSorts(*chosen, *capture);
        if (chosen->found.sorts.size() > 1)
            choice.sort = chosen->best() - chosen->found.sorts.begin() + 1;
    }
    chosen.reset();
    validate(*capture);
    return std::make_shared<const ProgramRecording>(std::move(capture), choice);
}

} // namespace sortscope
