#pragma once

#include "ui/session/navigation.h"
#include "ui/session/run_keeper.h"

#include <QElapsedTimer>
#include <QObject>
#include <QTimer>

#include <deque>

namespace sortscope {

class Session;

/// The change that is on screen, and how far it has played.
struct Playhead {
    Cursor cursor;
    double phase = 1;

    bool operator==(const Playhead&) const = default;
};

/// The one cursor that all views follow, and the clock that plays each change in its three stages.
class Player : public QObject {
    Q_OBJECT

public:
    explicit Player(Session& session);

    /// Moves that need a frame which has not arrived wait for it, in order, so no key press is lost.
    void stepForward() { enqueue(&Player::forward); }
    void stepBack() { enqueue(&Player::back); }
    void stepInto() { enqueue(&Player::into); }
    void stepOut() { enqueue(&Player::out); }
    /// Goes to the end of a pass at once.
    void seek(u32 pass);
    /// Goes to any position of the run on screen at once, and takes its grain.
    void jump(Cursor cursor);
    /// As jump(), but plays the change that ends there.
    void playTo(Cursor cursor);
    /// Goes to any position once the run that is opening has arrived.
    void resume(Cursor cursor);
    /// Pausing freezes the change where it is.
    void setPlaying(bool playing);
    /// Lets the change on screen play out, and goes no further.
    void stop();

    void setSpeed(double speed);
    /// Each change waits after its first stage.
    void setPredicting(bool predicting);
    /// Keeps the results of the passes after the cursor out of sight. Each `true` is undone by one `false`.
    void hideFuture(bool hide);
    /// The stages follow each other as still pictures.
    void setReducedMotion(bool reduced) { reducedMotion_ = reduced; }

    /// Where the run stands once the change on screen has played, forwards or backwards.
    Cursor cursor() const { return afterRewind_.value_or(head_.cursor); }
    const Playhead& playhead() const { return head_; }
    Grain grain() const { return grain_; }
    double speed() const { return speed_; }
    bool isPlaying() const { return playing_; }
    /// A change is playing forwards, on its own or as one of many, so there is something to pause.
    bool isAdvancing() const { return playing_ || head_.phase < goal_; }
    bool isPredicting() const { return predicting_; }
    bool hidesFuture() const { return predicting_ || futureHiders_ > 0; }
    /// The change on screen stands still before its end.
    bool isHeld() const { return head_.phase < 1 && head_.phase == goal_ && !afterRewind_; }
    /// No clock runs and no move waits.
    bool isAtRest() const { return !playing_ && head_.phase == goal_ && commands_.empty(); }
    /// The outcome of the change at cursor() may be shown.
    bool isRevealed() const { return afterRewind_ || head_.phase > pairsShownPhase; }
    /// The class is predicting that outcome, so nothing may give it away.
    bool withholdsOutcome() const { return predicting_ && !isRevealed(); }

    /// What a pane should show of its data. Nothing, if that is of another pass.
    std::optional<Playhead> playheadFor(Pane pane, const ViewData& data) const;

signals:
    /// cursor(), grain() or one of the states above has changed.
    void moved();
    void predictingChanged();
    /// The picture has changed, at up to 60 times a second.
    void ticked();
    /// The elements of a change that plays forwards have begun to move.
    void elementsMoving(double seconds);
    void refused(const QString& reason);

private:
    /// False if it must wait for data.
    using Command = bool (Player::*)();

    void enqueue(Command command);
    void drain();
    bool forward();
    bool back();
    bool into();
    bool out();
    void zoomToElements();

    /// The main pane's frame, if it is the one for the change on screen.
    const Frame* frame() const;
    bool hasPicture() const;
    void begin(Cursor cursor);
    void land(Cursor cursor);
    void finishRewind();
    void dataArrived();
    void runOpened(bool isNew);
    void tick();
    void announce();
    double seconds() const;

    Session& session_;
    Playhead head_;
    /// The phase that the clock moves towards.
    double goal_ = 1;
    std::optional<Cursor> afterRewind_;
    Grain grain_ = Grain::Pass;
    std::deque<Command> commands_;
    std::optional<Cursor> resumeAt_;

    double speed_ = 1;
    bool playing_ = false;
    bool predicting_ = false;
    int futureHiders_ = 0;
    bool reducedMotion_ = false;
    /// While playing, the time that is left to look at a finished change, as a share of one change.
    double dwell_ = 0;
    QTimer clock_;
    QElapsedTimer sinceTick_;
};

} // namespace sortscope
