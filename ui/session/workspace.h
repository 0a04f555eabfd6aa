#pragma once

#include "ui/session/backend_switch.h"
#include "ui/session/jobs.h"
#include "ui/session/look.h"
#include "ui/session/notebook.h"
#include "ui/session/player.h"
#include "ui/session/session.h"

namespace sortscope {

enum class Tone : u8 { Plain, Trouble };

/// Replaces the run on screen, and says so if it cannot run. False then, or if the user chose to keep unsaved notes.
using LoadRun = std::function<bool(const RunOpener& run, u32 pass)>;

/// The state behind one window. Widgets read it, change it and follow its signals; they never talk to each other.
class Workspace : public QObject {
    Q_OBJECT

public:
    Workspace(const BackendPlan& plan, u64 budget);

    void notify(const QString& message, Tone tone = Tone::Plain) { emit noticed(message, tone); }
    /// Shows the Error that `action` throws, if it does, and then returns false.
    bool attempt(const std::function<void()>& action);

    /// Whether the run on screen can be saved as a lesson. If not, it says so.
    bool requireLesson();

    /// `anchor` runs from 0 to 1 along what is in view.
    void zoom(double factor, double anchor);
    /// Where keys zoom about: the followed element if it is in view, else the middle.
    double zoomAnchor() const;
    /// By a share of what is in view.
    void pan(double share);
    /// Follows the element that stands `offset` places from the followed one.
    void selectNeighbour(int offset);
    /// Brings the followed element into view, close enough to be seen.
    void revealSelected();

    /// The main run's pass at the cursor, which stays at its last while a longer rival goes on.
    u32 mainPass() const;
    /// The same at any grain, as far as the frame on screen confirms it.
    Cursor settledCursor() const;

    /// For the checkpoints of an export.
    const u64 jobBudget;
    const BaselineMaker gpuBaselines;
    Look look;
    Notebook notebook;
    Session session;
    Player player;
    Jobs jobs;
    BackendSwitch backends;

signals:
    void noticed(const QString& message, sortscope::Tone tone);
    /// The user has gone on to another run.
    void noticeOutdated();
    /// A scene of the lesson has been put on screen.
    void sceneShown();
    /// The user asks to change the followed element's value.
    void editRequested();
};

} // namespace sortscope
