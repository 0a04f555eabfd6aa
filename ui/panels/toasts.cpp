#include "ui/panels/toasts.h"

#include "ui/chrome/icons.h"
#include "ui/chrome/widgets.h"
#include "ui/session/workspace.h"

#include <QAccessible>
#include <QAction>
#include <QEvent>
#include <QFrame>
#include <QProgressBar>

#include <algorithm>

namespace sortscope {
namespace {

/// Work that ends sooner needs no progress bar.
constexpr int patienceMs = 350;
constexpr int pollMs = 100;
constexpr int readingTimeMs = 5000;
constexpr int widestToast = 620;

} // namespace

Toasts::Toasts(Workspace& workspace, QWidget* parent)
    : QWidget(parent), workspace_(workspace), notice_(new QFrame), message_(named(paragraph(), "message")),
      work_(named(new QFrame, "work")), activity_(plainLabel()), bar_(new QProgressBar) {
    auto* close = new QAction(icon(Glyph::Close), tr("Close the message"), this);
    auto* cancel = new QAction(tr("Cancel"), this);
    cancel->setToolTip(tr("Cancel (Esc)"));
    bar_->setTextVisible(false);
    setRole(work_, "toast");
    row(notice_, {message_, actionButton(close)}, {14, 6, 6, 6})->setStretch(0, 1);
    row(work_, {activity_, bar_, actionButton(cancel, true)}, {14, 6, 6, 6}, 12);
    column(this, {notice_, work_});
    notice_->hide();
    work_->hide();
    hide();
    filterEvents(parent, this, [this](QObject*, QEvent* event) {
        if (event->type() == QEvent::Resize)
            place();
        return false;
    });

    const auto hideNotice = [this] {
        notice_->hide();
        place();
    };
    fade_.setSingleShot(true);
    connect(&fade_, &QTimer::timeout, this, hideNotice);
    connect(close, &QAction::triggered, this, hideNotice);
    connect(cancel, &QAction::triggered, this, &Toasts::cancelWork);
    connect(&poll_, &QTimer::timeout, this, &Toasts::watchWork);
    connect(&workspace, &Workspace::noticed, this, &Toasts::say);
    connect(&workspace, &Workspace::noticeOutdated, this, hideNotice);
    connect(&workspace.session, &Session::awaitedChanged, this, &Toasts::watchWork);
    connect(&workspace.jobs, &Jobs::changed, this, &Toasts::watchWork);
}

bool Toasts::dismiss() {
    if (!work_->isHidden())
        cancelWork();
    else if (!notice_->isHidden())
        notice_->hide();
    else
        return false;
    place();
    return true;
}

void Toasts::say(const QString& message, Tone tone) {
    message_->setText(capitalised(message));
    setRole(notice_, tone == Tone::Trouble ? "alarm" : "toast");
    notice_->show();
    // Trouble stays until it is closed.
    if (tone == Tone::Trouble)
        fade_.stop();
    else
        fade_.start(readingTimeMs);
    place();
    QAccessibleEvent alert(message_, QAccessible::Alert);
    QAccessible::updateAccessibility(&alert);
}

void Toasts::watchWork() {
    const Session& session = workspace_.session;
    const auto& jobs = workspace_.jobs.running();
    if (jobs.empty() && !session.awaited()) {
        poll_.stop();
    } else if (!poll_.isActive()) {
        poll_.start(pollMs);
        workAge_.start();
    }
    // The newest of the slow jobs, so that a short one does not make the bar of a long one flicker.
    const auto isSlow = [](const Jobs::Entry& entry) { return entry.state->age.hasExpired(patienceMs); };
    const auto job = std::find_if(jobs.rbegin(), jobs.rend(), isSlow);
    shownJob_ = job == jobs.rend() ? nullptr : job->state;
    const JobState* state = shownJob_ ? shownJob_.get() : session.awaited();
    const bool slow = state && workAge_.hasExpired(patienceMs);
    if (slow) {
        const auto others = std::ranges::count_if(jobs, isSlow) - 1;
        activity_->setText(others > 0                       ? tr("%1, and %2 more").arg(job->title).arg(others)
                           : shownJob_                      ? job->title
                           : session.isOpening()            ? tr("Starting the run")
                           : !session.isCurrent(Pane::Main) ? tr("Preparing pass %1").arg(grouped(session.pass()))
                                                            : tr("Preparing the other views"));
        const double fraction = state->fraction;
        bar_->setRange(0, fraction < 0 ? 0 : 1000);
        bar_->setValue(static_cast<int>(fraction * 1000));
    }
    if (slow == work_->isHidden()) {
        work_->setVisible(slow);
        place();
    }
}

void Toasts::cancelWork() {
    if (shownJob_)
        workspace_.jobs.cancelIf([this](const Jobs::Entry& entry) { return entry.state == shownJob_; });
    else
        workspace_.session.cancel();
}

void Toasts::place() {
    setVisible(!notice_->isHidden() || !work_->isHidden());
    const QSize room = parentWidget()->size();
    const int wanted = notice_->isHidden() ? 0 : message_->fontMetrics().horizontalAdvance(message_->text()) + 80;
    const int wide = std::min({std::max(wanted, work_->isHidden() ? 0 : 460), widestToast, room.width() - 24});
    layout()->invalidate();
    const int tall = layout()->hasHeightForWidth() ? layout()->heightForWidth(wide) : sizeHint().height();
    setGeometry((room.width() - wide) / 2, room.height() - tall - 14, wide, tall);
    raise();
}

} // namespace sortscope
