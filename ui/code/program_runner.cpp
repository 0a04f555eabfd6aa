#include "ui/code/program_runner.h"

#include "core/recorded/program/run_program.h"
#include "core/recorded/program/sources.h"

#include <QTemporaryDir>

#include <algorithm>
#include <mutex>

namespace sortscope {
namespace {

const QString runningSubject = QStringLiteral("the program");

/// They are tried in turn, until one gives another result.
constexpr std::array otherOrders = {std::pair(Interleaving::Reverse, "Last thread first"),
                                    std::pair(Interleaving::ByBlock, "One block after the other"),
                                    std::pair(Interleaving::Lockstep, "Lanes in step")};

/// A program that is on no disk gets an empty folder for the files that it writes, and finds its headers by their
/// names.
std::shared_ptr<const Capture> runInItsFolder(ProgramJob job, const Progress& progress) {
    if (!job.folder.empty())
        return runProgram(job, progress);
    const QTemporaryDir scratch;
    job.folder = scratch.path().toStdString();
    for (const auto& [name, text] : job.texts)
        job.includeFolders.push_back(std::filesystem::path(name).parent_path());
    return runProgram(job, progress);
}

/// Also of a program that does not build, so that mending a header runs it again.
std::vector<SourceFile> filesOfJob(const ProgramJob& job) {
    try {
        const QTemporaryDir scratch;
        return gatherSources(job, scratch.path().toStdString()).files;
    } catch (const Error&) {
        return {};
    }
}

/// An edit may have taken away what the user chose.
RunOpener playWithChoice(const std::shared_ptr<const Capture>& capture, const KeyChoice& choice) {
    try {
        return programRun(std::make_shared<const ProgramRecording>(capture, choice));
    } catch (const InputError&) {
        return programRun(std::make_shared<const ProgramRecording>(capture));
    }
}

bool leaveTheSame(const Capture& one, const Capture& other) {
    return std::ranges::equal(one.launches, other.launches, {}, &CapturedLaunch::changes, &CapturedLaunch::changes);
}

/// The first pass of the shown sort that leaves something else in the other capture.
u32 firstDifference(const ProgramRecording& recording, const Capture& other) {
    const std::vector<CapturedLaunch>& launches = recording.capture->launches;
    const Range passes = recording.passesOf(recording.shownSort);
    u32 pass = passes.begin;
    while (pass + 1 < passes.end && pass <= other.launches.size() &&
           launches[pass - 1].changes == other.launches[pass - 1].changes)
        ++pass;
    return pass + 1 - passes.begin;
}

} // namespace

struct ProgramRunner::Printed {
    std::mutex mutex;
    std::string text;
};

ProgramRunner::ProgramRunner(Workspace& workspace, OpenProgram& program, LoadRun load, ReviseRun revise)
    : workspace_(workspace), program_(program), load_(std::move(load)), revise_(std::move(revise)) {
    connect(&program, &OpenProgram::closing, this, [this] {
        stop();
        latest_ = earlier_ = nullptr;
        errors_.clear();
        runsOnSave_ = isUnanswered_ = false;
    });
    connect(&program, &OpenProgram::savedElsewhere, this, &ProgramRunner::runAgain);
    // The progress bar can cancel a run too.
    connect(&workspace.jobs, &Jobs::changed, this, &ProgramRunner::changed, Qt::QueuedConnection);
}

void ProgramRunner::run() {
    if (!program_.isOpen())
        return;
    program_.followDisk();
    ProgramJob job = program_.job();
    printed_ = std::make_shared<Printed>();
    job.onOutput = [printed = printed_](std::string_view text) {
        const std::scoped_lock lock(printed->mutex);
        printed->text += text;
    };
    const KeyChoice choice = shown() ? shown()->choice : KeyChoice();
    const auto work = [this, job, choice](const auto&, const Progress& progress) -> Worker::Reply {
        std::vector<Diagnostic> errors;
        try {
            return [this, job, choice, run = playWithChoice(runInItsFolder(job, progress), choice)] {
                finish(run, job);
                if (run.program->choice != choice)
                    workspace_.notify(tr("Your choice of keys and names no longer fits the program, so it was reset."));
            };
        } catch (const BuildError& error) {
            errors = error.diagnostics;
        } catch (const Error& error) {
            errors = {{.message = error.what()}};
        }
        return [this, errors, files = filesOfJob(job)] {
            isUnanswered_ = false;
            errors_ = errors;
            program_.addHeaders(files);
            emit changed();
        };
    };
    runsOnSave_ = hasEverRun_ = isUnanswered_ = true;
    workspace_.jobs.run(tr("Running the program"), this, work, runningSubject);
    emit changed();
}

void ProgramRunner::finish(const RunOpener& run, ProgramJob job) {
    const std::vector<SourceFile>& files = run.program->report.files;
    isUnanswered_ = false;
    errors_.clear();
    program_.addHeaders(files);
    std::erase_if(origins_, [](const auto& origin) { return origin.first.expired(); });
    job.texts.clear();
    job.onOutput = nullptr;
    origins_[run.program->capture] = {program_.edition(), program_.isOnDisk() ? qsEach(job.paths) : QStringList(), job};

    Session& session = workspace_.session;
    const bool comparesEdit = earlier_ && session.rival() && session.rival()->reference == earlier_;
    const bool followsListing = latest_ && !latest_->program && latest_->spec.data == session.spec().data;
    if (latest_ && (!latest_->program || latest_->program->report.files != files))
        earlier_ = latest_;
    latest_ = std::make_shared<const RunOpener>(run);
    if (session.run().program && isOwn(*session.run().program)) {
        revise_(run);
    } else if (const Cursor cursor = workspace_.settledCursor(); load_(run, followsListing ? cursor.pass : 0)) {
        session.compareWith(std::nullopt);
        if (!followsListing)
            session.setRange({0, none});
    }
    if (comparesEdit)
        compareWithEarlier();
    emit changed();
}

void ProgramRunner::stop() {
    workspace_.jobs.cancelOf(this);
}

void ProgramRunner::runAgain() {
    if (runsOnSave_)
        run();
}

void ProgramRunner::claimShownRun() {
    latest_ = std::make_shared<const RunOpener>(workspace_.session.run());
    if (latest_->program) {
        Origin& origin = origins_[latest_->program->capture];
        origin.edition = program_.edition();
        program_.options = origin.job;
        program_.options.paths.clear();
        program_.options.folder.clear();
        program_.addHeaders(latest_->program->report.files);
    }
    emit changed();
}

void ProgramRunner::choose(const KeyChoice& choice, const std::function<void()>& then) {
    const auto recording = workspace_.session.run().program;
    const auto work = [=, this](const auto&, const auto&) -> Worker::Reply {
        return [=, this, run = programRun(std::make_shared<const ProgramRecording>(recording->capture, choice))] {
            if (workspace_.session.run().program != recording)
                return;
            if (latest_ && latest_->program == recording)
                latest_ = std::make_shared<const RunOpener>(run);
            revise_(run);
            if (then)
                then();
        };
    };
    if (recording)
        workspace_.jobs.run(tr("Finding the keys"), &choosing_, work, Jobs::newInput);
}

void ProgramRunner::compareOrders() {
    const auto recording = workspace_.session.run().program;
    if (!recording)
        return;
    const Origin* origin = originOf(*recording);
    ProgramJob job = origin && !origin->job.paths.empty() ? origin->job : program_.options;
    job.paths.clear();
    setSources(job, recording->report.files, recording->report.files.size());
    const auto work = [this, job, recording](const auto&, const Progress& progress) mutable -> Worker::Reply {
        std::shared_ptr<const Capture> capture;
        std::string title;
        for (const auto& [order, name] : otherOrders) {
            job.order = order;
            title = name;
            capture = runInItsFolder(job, progress);
            if (!leaveTheSame(*capture, *recording->capture))
                break;
        }
        KeyChoice choice = recording->choice;
        if (recording->shownSort != none)
            choice.sort = recording->shownSort + 1;
        return [this, recording, title, other = playWithChoice(capture, choice),
                same = leaveTheSame(*capture, *recording->capture)] {
            Session& session = workspace_.session;
            if (session.run().program != recording)
                return;
            session.compareWith(Contender::of(std::make_shared<const RunOpener>(other), title));
            if (other.spec.data->keys != session.spec().data->keys)
                workspace_.notify(tr("The program made other keys this time. Give it a fixed seed to compare orders."),
                                  Tone::Trouble);
            else if (same)
                workspace_.notify(tr("Three other orders were tried, and for these keys all give the same result."));
            else
                workspace_.player.seek(firstDifference(*recording, *other.program->capture));
        };
    };
    hasEverRun_ = true;
    workspace_.jobs.run(tr("Running the program in another order"), this, work, runningSubject);
}

void ProgramRunner::compareWithEarlier() {
    if (earlier_)
        workspace_.session.compareWith(Contender::of(earlier_, "Before the edit"));
}

std::string ProgramRunner::liveOutput() const {
    if (!printed_ || !isUnanswered_)
        return {};
    const std::scoped_lock lock(printed_->mutex);
    return printed_->text;
}

const ProgramRecording* ProgramRunner::shown() const {
    const ProgramRecording* recording = workspace_.session.shownRecording();
    return recording && isOwn(*recording) ? recording : nullptr;
}

QStringList ProgramRunner::pathsOf(const ProgramRecording& recording) const {
    return originOf(recording) ? originOf(recording)->paths : QStringList();
}

bool ProgramRunner::isOwn(const ProgramRecording& recording) const {
    return originOf(recording) && originOf(recording)->edition == program_.edition();
}

const ProgramRunner::Origin* ProgramRunner::originOf(const ProgramRecording& recording) const {
    const auto found = origins_.find(recording.capture);
    return found == origins_.end() ? nullptr : &found->second;
}

} // namespace sortscope
