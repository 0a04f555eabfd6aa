#pragma once

#include "core/sorts/algorithms/catalog.h"
#include "core/sorts/engine/built_in_run.h"
#include "ui/session/run_keeper.h"
#include "ui/session/worker.h"

#include <QTimer>

namespace sortscope {

/// An algorithm with its settings: what a second run changes when it is compared with the first.
struct Contender {
    std::string algorithm;
    Settings settings;

    /// Set for the reference that came with the first run, and goes with it.
    std::shared_ptr<const RunOpener> reference;
    /// What to call it, where its own title would not tell it from the first run.
    std::string title;

    static Contender of(const std::shared_ptr<const RunOpener>& run, std::string title) {
        return {run->spec.algorithm, {}, run, std::move(title)};
    }

    /// The same input and direction as `spec`.
    RunSpec on(RunSpec spec) const;
    RunOpener beside(const RunSpec& spec) const { return reference ? *reference : builtInRun(on(spec)); }
};

struct PaneShape {
    ViewKind kind = ViewKind::Array;
    QSizeF size;
    double textScale = 1;
};

/// What the window wants to see, and what has arrived of it. Every call returns at once. The session keeps one job at
/// a time with its worker, always the most urgent thing that is still lacking, and cancels what a newer wish overtakes.
class Session : public QObject {
    Q_OBJECT

public:
    Session(BackendFactory backend, u64 memoryBudget);

    /// These two throw InputError, and change nothing, for a run that the catalog refuses.
    void open(RunOpener run, u32 pass);
    void compareWith(std::optional<Contender> rival);
    /// Goes on from the same position on another backend.
    void changeBackend(BackendFactory backend);

    void setPass(u32 pass);
    void setRange(Range range);
    void select(u32 origin);
    /// A pane without a shape is hidden, and costs nothing.
    void setShape(Pane pane, const std::optional<PaneShape>& shape);
    /// Gives up the slow job and returns to what is on screen.
    void cancel();
    /// Idle-time measuring would disturb other work that is being timed.
    void holdMeasuring(bool hold);
    /// Lends the runs on screen to a short job, such as a preview, which then needs no replay of its own.
    std::shared_ptr<JobState> borrow(std::function<Worker::Reply(std::span<Run* const>, const Progress&)> job,
                                     Worker::Failed failed = {});

    /// What was last asked for, which may not be on screen yet.
    const RunOpener& run() const { return wanted_.run; }
    const RunSpec& spec() const { return wanted_.run.spec; }
    const std::optional<Contender>& rival() const { return wanted_.rival; }
    u32 pass() const { return pass_; }
    /// The indices in view, and the same as views take it: open-ended while the whole array is shown.
    Range range() const;
    Range zoom() const { return range_; }
    u32 selected() const { return selected_; }

    /// What is on screen. They all belong to one run, or one pair of runs.
    const std::shared_ptr<const Outline>& outline(Pane pane = Pane::Main) const { return outlines_[pane]; }
    const std::shared_ptr<const ViewData>& data(Pane pane) const { return data_[pane]; }
    /// The main pane's frame, if it is of that pass.
    const Frame* frameOf(u32 pass) const;
    const Trail& trail() const { return trail_; }
    /// Where the followed element stands after a pass, or `none` while that is not known.
    u32 followedAt(u32 pass) const { return trail_.contains(pass) ? trail_.at(pass) : none; }
    bool runsOn(BackendKind kind) const { return outline() && outline()->backend && outline()->backend->kind == kind; }
    /// Null unless the main run is of a user's program.
    const ProgramRecording* shownRecording() const { return shown_.run.program.get(); }
    /// For a job that needs runs of its own: the main one, then its rival.
    std::vector<RunOpener> shownRuns() const;
    const Lineup& lineup() const { return lineup_; }
    u32 lastPass() const { return lineup_.lastPass(); }
    /// The run whose passes the cursor counts: the main one, unless the cursor goes beyond its end.
    const std::shared_ptr<const Outline>& timelineOutline() const;

    bool isOpening() const { return mustOpen_; }
    /// The run that is opening is another than the one on screen.
    bool isChangingRun() const { return newRun_; }
    /// The pane holds what is wanted of it.
    bool isCurrent(Pane pane) const;
    /// Nothing that the user waits for is lacking. Measuring may go on.
    bool isSettled() const;
    bool isMeasured() const { return measured_; }
    /// The job that the user waits for, or null.
    const JobState* awaited() const { return kind_ == JobKind::Measure ? nullptr : job_.get(); }

signals:
    /// `isNew` is false where only the backend or the rival has changed.
    void opened(bool isNew);
    void dataChanged(sortscope::Pane pane);
    void metricsChanged();
    void selectionChanged();
    void rangeChanged();
    void awaitedChanged();
    /// The wish for another pass was given up; pass() is the one on screen again.
    void passWithdrawn();
    /// The same for another run.
    void runWithdrawn();
    void failed(const QString& message);
    /// Nothing more will be tried until changeBackend() is called.
    void deviceFailed(const QString& message);

private:
    enum class JobKind : u8 { Open, Gather, Follow, Measure };

    struct Runs {
        RunOpener run;
        /// Tells one call of open() from another.
        u32 serial = 0;
        std::optional<Contender> rival;
    };

    std::optional<ViewRequest> request(Pane pane) const;
    PaneRequests lacking() const;
    bool lacksTrail() const;

    void reopen();
    void wishChanged();
    void abandon();
    void schedule();
    void start(JobKind kind, Worker::Job job);
    void fail(const Failure& failure);
    void returnToShown();
    void settleForShown();

    void startOpening();
    void finishOpening(const PerPane<std::shared_ptr<const Outline>>& outlines, const Lineup& lineup,
                       const PaneRequests& asked, const PaneData& data);
    void startGathering(const PaneRequests& asked);
    void startFollowing();
    void startMeasuring();
    void takeMetrics(const Measured& measured);

    u64 memoryBudget_;
    u32 lastSerial_ = 0;
    Runs wanted_;
    Runs shown_;
    u32 pass_ = 0;
    Range range_ = {0, none};
    u32 selected_ = none;
    PerPane<std::optional<PaneShape>> shapes_;

    PerPane<std::shared_ptr<const Outline>> outlines_;
    Lineup lineup_;
    PaneData data_;
    /// The request that each pane was last answered for, even if only with an error.
    PaneRequests served_;
    Trail trail_;
    u32 followedPass_ = none;
    bool mustOpen_ = false;
    bool newRun_ = false;
    bool stalled_ = false;
    bool measured_ = false;
    bool holdMeasuring_ = false;

    JobKind kind_ = JobKind::Open;
    std::shared_ptr<JobState> job_;
    QTimer scheduleTimer_;
    QTimer overtakeTimer_;
    QTimer idleTimer_;

    RunKeeper keeper_;
    /// Last, so that its thread stops before anything that its jobs use is destroyed.
    Worker worker_;
};

} // namespace sortscope
