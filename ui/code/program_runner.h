#pragma once

#include "core/recorded/play/program_run.h"
#include "ui/code/open_program.h"
#include "ui/session/workspace.h"

namespace sortscope {

/// Puts another version of the run on screen in its place, and keeps the cursor and the notes.
using ReviseRun = std::function<void(const RunOpener& run)>;

/// Builds and runs the open program, in jobs. No code runs but by run() and compareOrders(), which are for the user
/// to ask for.
class ProgramRunner : public QObject {
    Q_OBJECT

public:
    ProgramRunner(Workspace& workspace, OpenProgram& program, LoadRun load, ReviseRun revise);

    void run();
    void stop();
    /// After a save: runs again if the user has run this program before.
    void runAgain();
    /// Takes the run on screen for one of the open program, as for a lesson's source or a built-in's listing.
    void claimShownRun();

    /// Shows the same capture with other keys or names, and then calls `then`.
    void choose(const KeyChoice& choice, const std::function<void()>& then = {});
    /// Runs the text of the run on screen with its threads in another order, and shows the two side by side.
    void compareOrders();
    void compareWithEarlier();

    bool isRunning() const { return workspace_.jobs.of(this) != nullptr; }
    /// Any program, in this window.
    bool hasEverRun() const { return hasEverRun_; }
    bool wasStopped() const { return !isRunning() && isUnanswered_; }
    bool hasEarlier() const { return earlier_ && shown(); }
    /// Of the last try to build.
    const std::vector<Diagnostic>& errors() const { return errors_; }
    /// What the program that runs, or was stopped, has printed so far.
    std::string liveOutput() const;

    /// The run on screen if it is of the open program, in this text or an earlier one. Else null.
    const ProgramRecording* shown() const;
    /// The files on disk that this window made a recording from, if it did.
    QStringList pathsOf(const ProgramRecording& recording) const;
    bool isOwn(const ProgramRecording& recording) const;

signals:
    void changed();

private:
    struct Origin {
        u32 edition = 0;
        QStringList paths;
        /// Without its texts.
        ProgramJob job;
    };
    struct Printed;

    void finish(const RunOpener& run, ProgramJob job);
    const Origin* originOf(const ProgramRecording& recording) const;

    Workspace& workspace_;
    OpenProgram& program_;
    LoadRun load_;
    ReviseRun revise_;
    std::map<std::weak_ptr<const Capture>, Origin, std::owner_less<>> origins_;
    /// The open program's last run, and the last before it that had another text.
    std::shared_ptr<const RunOpener> latest_;
    std::shared_ptr<const RunOpener> earlier_;
    std::vector<Diagnostic> errors_;
    std::shared_ptr<Printed> printed_;
    bool runsOnSave_ = false;
    bool hasEverRun_ = false;
    bool isUnanswered_ = false;
    /// The context of the jobs that only prepare a view of a capture.
    QObject choosing_;
};

} // namespace sortscope
