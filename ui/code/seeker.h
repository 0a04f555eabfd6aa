#pragma once

#include "ui/code/program_runner.h"

namespace sortscope {

/// Takes the cursor to a moment of a program's run: where a line runs, or where a finding shows.
class Seeker : public QObject {
    Q_OBJECT

public:
    Seeker(Workspace& workspace, ProgramRunner& runner);

    /// To where it next runs, going round at the end. A line of a kernel that touches no memory stands for the next
    /// that does. False if the run has nothing on that line.
    bool goToLine(SourceLine line);
    /// An index into ProgramReport::findings.
    void goToFinding(u32 finding);

    /// The cursor is on its way to a step or an event.
    bool isAiming() const { return aim_ != nullptr; }

    /// The finding whose lines are marked, or `none`.
    u32 finding() const { return finding_; }
    /// To the one after the last that was visited, or before it.
    void goToNeighbour(bool forwards);

signals:
    void findingChanged();
    /// The user has asked for the marked finding.
    void findingVisited();

private:
    using Aim = std::function<std::optional<Cursor>(const Frame&)>;

    void aimAt(u32 pass, Aim aim);
    void arrive();
    void runOpened(bool isNew);

    Workspace& workspace_;
    ProgramRunner& runner_;
    /// Events are numbered by the frame in view, so this waits for it.
    Aim aim_;
    u32 aimedPass_ = 0;
    u32 finding_ = none;
    bool isVisited_ = false;
    /// A finding of another sort, to go to once that is open.
    u32 awaited_ = none;
};

} // namespace sortscope
