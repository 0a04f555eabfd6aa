#include "ui/panels/scrubber.h"

#include "ui/chrome/style.h"
#include "ui/chrome/widgets.h"
#include "ui/panels/kernel_marks.h"
#include "ui/session/workspace.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

#include <cmath>

namespace sortscope {
namespace {

constexpr double timelineInset = 10;
constexpr double narrowestTick = 4;

} // namespace

Scrubber::Scrubber(Workspace& workspace) : QSlider(Qt::Horizontal), workspace_(workspace) {
    named(this, "timeline", tr("Pass"));
    setFocusPolicy(Qt::NoFocus);
    setCursor(Qt::PointingHandCursor);
    setRange(0, 0);
    connect(this, &QSlider::actionTriggered, this, [this] { workspace_.player.seek(sliderPosition()); });
    connect(&workspace.session, &Session::opened, this, [this] {
        outline_ = workspace_.session.timelineOutline();
        kernels_ = kernelNumbers(*outline_);
        setMaximum(static_cast<int>(outline_->lastPass()));
        setValue(static_cast<int>(workspace_.player.cursor().pass));
        update();
    });
    connect(&workspace.player, &Player::moved, this, [this] { setValue(workspace_.player.cursor().pass); });
    connect(&workspace.player, &Player::ticked, this, qOverload<>(&QWidget::update));
}

double Scrubber::xOf(double pass) const {
    return timelineInset + (width() - 2 * timelineInset) * pass / std::max(1, maximum());
}

u32 Scrubber::passAt(double x) const {
    // A pass's tick lies to the left of its end, and a click on the tick means that pass.
    const double pass = (x - timelineInset) / (width() - 2 * timelineInset) * maximum();
    return static_cast<u32>(std::clamp<double>(std::ceil(pass - 0.15), 0, maximum()));
}

double Scrubber::position() const {
    const Playhead head = workspace_.player.playhead();
    double played = head.phase;
    if (const Frame* frame = workspace_.session.frameOf(head.cursor.pass)) {
        const Cursor cursor = settle(*frame, head.cursor);
        if (cursor.event)
            played = (*cursor.event + played) / frame->steps[*cursor.step].events.size();
        if (cursor.tick)
            played = (*cursor.tick + played) / (frame->steps[*cursor.step].ticks.back() + 1);
        if (cursor.step)
            played = (*cursor.step + played) / static_cast<double>(frame->steps.size());
    }
    return std::clamp<double>(head.cursor.pass + played - 1, 0, maximum());
}

bool Scrubber::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip || !outline_)
        return QSlider::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const u32 pass = passAt(help->pos().x());
    const PassInfo& info = outline_->passes[pass];
    const QString text = tr("Pass %1: %2\n%3").arg(grouped(pass), qs(info.label()), qs(info.kernel));
    QToolTip::showText(help->globalPos(), plainTip(text.trimmed()), this);
    return true;
}

void Scrubber::paintTicks(QPainter& painter, double knob) const {
    const Theme& theme = workspace_.look.colors();
    const u32 passes = outline_->lastPass();
    const double pitch = xOf(1) - xOf(0);
    const bool apart = pitch >= narrowestTick;
    const double gap = apart ? std::min(3.0, pitch / 4) : 0;
    // Passes too narrow to stand apart are drawn as one band for as long as their kernel stays the same.
    const u32 shortest = static_cast<u32>(std::ceil(1 / pitch));
    painter.setRenderHint(QPainter::Antialiasing, apart);
    for (u32 first = 1, end = 1; first <= passes; first = end) {
        end = lesser(first + shortest, passes + 1);
        while (!apart && end <= passes && kernels_[end] == kernels_[first])
            end += shortest;
        end = lesser(end, passes + 1);
        const double tall = 6 + 4 * (kernels_[first] % 4);
        QRectF tick(QPointF(xOf(first - 1) + gap / 2, (height() - tall) / 2),
                    QPointF(xOf(end - 1) - gap / 2, (height() + tall) / 2));
        const QColor color = kernelColor(kernels_[first], theme);
        const double radius = apart ? 2 : 0;
        if (tick.right() > knob) {
            painter.setBrush(mix(chromeColor(theme), color, 0.3));
            painter.drawRoundedRect(tick, radius, radius);
            tick.setRight(knob);
        }
        if (tick.width() > 0) {
            painter.setBrush(color);
            painter.drawRoundedRect(tick, radius, radius);
        }
    }
}

void Scrubber::paintEvent(QPaintEvent*) {
    if (!outline_)
        return;
    const Theme& theme = workspace_.look.colors();
    const double knob = xOf(position());
    QPainter painter(this);
    painter.setPen(Qt::NoPen);
    paintTicks(painter, knob);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(chromeColor(theme), 2));
    painter.setBrush(theme.ink);
    painter.drawRoundedRect(QRectF(knob - 3.5, height() / 2.0 - 13, 7, 26), 3.5, 3.5);
}

void Scrubber::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton)
        workspace_.player.seek(passAt(event->position().x()));
}

void Scrubber::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons() & Qt::LeftButton)
        workspace_.player.seek(passAt(event->position().x()));
}

} // namespace sortscope
