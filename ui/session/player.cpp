#include "ui/session/player.h"

#include "ui/session/session.h"

#include <algorithm>

namespace sortscope {
namespace {

constexpr int frameMs = 16;
constexpr double rewindHaste = 1.6;
constexpr double dwellShare = 0.2;
/// How many elements are left in view when stepping into a summary.
constexpr u32 elementsToStepInto = 32;

double stillPhase(double phase) {
    return phase <= 0.3 ? pairsShownPhase : phase <= 0.65 ? verdictsShownPhase : 1;
}

} // namespace

Player::Player(Session& session) : session_(session) {
    clock_.setInterval(frameMs);
    clock_.setTimerType(Qt::PreciseTimer);
    connect(&clock_, &QTimer::timeout, this, &Player::tick);
    connect(&session, &Session::opened, this, &Player::runOpened);
    connect(&session, &Session::dataChanged, this, &Player::dataArrived);
    connect(&session, &Session::passWithdrawn, this, [this] {
        playing_ = false;
        seek(session_.pass());
    });
}

void Player::seek(u32 pass) {
    commands_.clear();
    resumeAt_.reset();
    grain_ = Grain::Pass;
    if (session_.isOpening())
        resumeAt_ = Cursor{pass};
    else
        land({lesser(pass, session_.lastPass())});
    announce();
}

void Player::jump(Cursor cursor) {
    if (session_.isOpening())
        return resume(cursor);
    commands_.clear();
    playing_ = false;
    grain_ = grainOf(cursor);
    land(cursor);
    announce();
}

void Player::playTo(Cursor cursor) {
    commands_.clear();
    playing_ = false;
    grain_ = grainOf(cursor);
    begin(cursor);
    announce();
}

void Player::resume(Cursor cursor) {
    commands_.clear();
    playing_ = false;
    resumeAt_ = cursor;
    announce();
}

void Player::setPlaying(bool playing) {
    playing_ = playing;
    if (!playing) {
        commands_.clear();
        finishRewind();
        goal_ = head_.phase;
    } else if (head_.phase < 1) {
        afterRewind_.reset();
        goal_ = 1;
    } else if (grain_ == Grain::Pass && head_.cursor.pass >= session_.lastPass()) {
        seek(0);
    }
    dwell_ = 0;
    announce();
}

void Player::stop() {
    playing_ = false;
    announce();
}

void Player::setSpeed(double speed) {
    speed_ = speed;
    emit moved();
}

void Player::setPredicting(bool predicting) {
    predicting_ = predicting;
    if (!predicting && isHeld())
        goal_ = 1;
    emit predictingChanged();
    announce();
}

void Player::hideFuture(bool hide) {
    futureHiders_ += hide ? 1 : -1;
    emit predictingChanged();
}

std::optional<Playhead> Player::playheadFor(Pane pane, const ViewData& data) const {
    const u32 pass = data.request.pass;
    const Lineup& lineup = session_.lineup();
    const bool isRival = pane == Pane::Rival;
    if (pass != (isRival ? lineup.second(head_.cursor.pass) : lesser(head_.cursor.pass, data.outline->lastPass())))
        return std::nullopt;
    // A run that has nothing to play holds its frame, and only the first has a cursor inside its passes.
    if (isRival ? head_.cursor.step || lineup.playedBySecond(head_.cursor.pass).empty() : pass != head_.cursor.pass)
        return Playhead{{pass}};
    if (isRival)
        return Playhead{{pass}, reducedMotion_ ? stillPhase(head_.phase) : head_.phase};
    return Playhead{data.frame ? settle(*data.frame, head_.cursor) : head_.cursor,
                    reducedMotion_ ? stillPhase(head_.phase) : head_.phase};
}

void Player::enqueue(Command command) {
    playing_ = false;
    commands_.push_back(command);
    drain();
    announce();
}

void Player::drain() {
    while (!commands_.empty() && session_.outline() && !session_.isOpening() && (this->*commands_.front())())
        commands_.pop_front();
}

bool Player::forward() {
    if (afterRewind_ || goal_ < 1) {
        afterRewind_.reset();
        goal_ = 1;
        return true;
    }
    if (head_.cursor.step) {
        const Frame* shown = frame();
        if (!shown)
            return false;
        if (const auto next = nextInPass(*shown, settle(*shown, head_.cursor), grain_)) {
            begin(*next);
            return true;
        }
    }
    const u32 pass = head_.cursor.pass + 1;
    if (pass <= session_.lastPass()) {
        begin(firstIn(pass, pass <= session_.outline()->lastPass() ? grain_ : Grain::Pass));
    } else {
        head_.phase = 1;
        playing_ = false;
    }
    return true;
}

bool Player::back() {
    finishRewind();
    if (head_.cursor.step) {
        const Frame* shown = frame();
        if (!shown)
            return false;
        afterRewind_ = previousInPass(*shown, settle(*shown, head_.cursor), grain_);
    }
    if (!afterRewind_ && head_.cursor.pass > 0) {
        const u32 pass = head_.cursor.pass - 1;
        afterRewind_ = lastIn(pass, pass > 0 && pass <= session_.outline()->lastPass() ? grain_ : Grain::Pass);
    }
    if (afterRewind_) {
        goal_ = 0;
        if (head_.phase == 0 || !hasPicture())
            finishRewind();
    }
    return true;
}

bool Player::into() {
    finishRewind();
    const u32 lastPass = session_.outline()->lastPass();
    if (!session_.outline()->can.step) {
        emit refused(tr("This run has only the array after each pass, so there is nothing to step into."));
        return true;
    }
    if (lastPass == 0 || head_.cursor.pass > lastPass) {
        emit refused(tr("There is no launch here to step into."));
        return true;
    }
    if (head_.cursor.pass == 0)
        land({1});
    const Frame* shown = frame();
    if (!shown)
        return false;
    if (shown->after().summary && session_.range().size() > elementsToStepInto) {
        zoomToElements();
        return false;
    }
    if (shown->steps.empty()) {
        emit refused(tr("No block of this pass works on the elements in view."));
    } else if (!head_.cursor.step) {
        grain_ = Grain::Step;
        begin(firstIn(head_.cursor.pass, grain_));
    } else if (grain_ == Grain::Step) {
        grain_ = Grain::Tick;
        begin(settle(*shown, {head_.cursor.pass, head_.cursor.step, std::nullopt, 0}));
    } else if (grain_ == Grain::Tick) {
        grain_ = Grain::Event;
        begin(eventOfTick(*shown, settle(*shown, head_.cursor), session_.selected()));
    }
    return true;
}

bool Player::out() {
    finishRewind();
    if (grain_ == Grain::Event) {
        const Frame* shown = frame();
        if (!shown)
            return false;
        grain_ = Grain::Tick;
        land(tickOfEvent(*shown, settle(*shown, head_.cursor)));
    } else if (grain_ != Grain::Pass) {
        grain_ = grain_ == Grain::Tick ? Grain::Step : Grain::Pass;
        land({head_.cursor.pass, grain_ == Grain::Step ? head_.cursor.step : std::nullopt});
    }
    return true;
}

void Player::zoomToElements() {
    const Range range = session_.range();
    const u32 followed = session_.followedAt(head_.cursor.pass);
    const u32 index = range.contains(followed) ? followed : range.begin;
    // Aligned, so that it holds whole tiles and whole comparator groups.
    session_.setRange(windowAt(index - index % elementsToStepInto, elementsToStepInto, session_.outline()->length));
}

const Frame* Player::frame() const {
    return session_.isCurrent(Pane::Main) && hasPicture() ? session_.data(Pane::Main)->frame.get() : nullptr;
}

bool Player::hasPicture() const {
    const auto& data = session_.data(Pane::Main);
    return data && data->request.pass == lesser(head_.cursor.pass, data->outline->lastPass());
}

void Player::begin(Cursor cursor) {
    land(cursor);
    head_.phase = 0;
    goal_ = predicting_ ? pairsShownPhase : 1;
}

void Player::land(Cursor cursor) {
    head_ = {cursor};
    goal_ = 1;
    afterRewind_.reset();
    session_.setPass(cursor.pass);
}

void Player::finishRewind() {
    if (afterRewind_)
        land(*afterRewind_);
}

void Player::dataArrived() {
    const Cursor before = head_.cursor;
    if (const Frame* shown = frame()) {
        head_.cursor = settle(*shown, head_.cursor);
        // Zooming out to a summary leaves nothing to be inside of.
        if (shown->after().summary && shown->steps.empty())
            grain_ = Grain::Pass;
    }
    const bool waited = !commands_.empty();
    drain();
    if (waited || head_.cursor != before || !clock_.isActive())
        announce();
}

void Player::runOpened(bool isNew) {
    if (isNew || resumeAt_ || head_.cursor.pass != session_.pass()) {
        const Cursor cursor = resumeAt_.value_or(Cursor{session_.pass()});
        resumeAt_.reset();
        grain_ = grainOf(cursor);
        land({lesser(cursor.pass, session_.lastPass()), cursor.step, cursor.event, cursor.tick});
    }
    announce();
}

void Player::tick() {
    const double share = static_cast<double>(sinceTick_.restart()) / 1000 / seconds();
    const double before = head_.phase;
    if (head_.phase < goal_)
        head_.phase = std::min(goal_, head_.phase + share);
    else
        head_.phase = std::max(goal_, head_.phase - share * rewindHaste);
    if (before <= verdictsShownPhase && head_.phase > verdictsShownPhase)
        emit elementsMoving(seconds() * (1 - verdictsShownPhase));

    if (head_.phase != goal_) {
        emit ticked();
        if (before <= pairsShownPhase && head_.phase > pairsShownPhase)
            emit moved();
        return;
    }
    if (afterRewind_) {
        emit ticked();
        finishRewind();
    } else if (goal_ < 1) {
        playing_ = false;
    } else if (playing_ && before < 1) {
        dwell_ = dwellShare;
    } else if (playing_) {
        dwell_ -= share;
        if (dwell_ > 0 || !forward())
            return;
    }
    announce();
}

void Player::announce() {
    const bool runs = (playing_ || head_.phase != goal_) && hasPicture() && !session_.isOpening();
    if (runs && !clock_.isActive()) {
        sinceTick_.start();
        clock_.start();
    } else if (!runs) {
        clock_.stop();
    }
    emit moved();
    emit ticked();
}

double Player::seconds() const {
    return (grain_ == Grain::Pass ? 1.5 : grain_ == Grain::Step ? 1.2 : grain_ == Grain::Tick ? 0.8 : 0.6) / speed_;
}

} // namespace sortscope
