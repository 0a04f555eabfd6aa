#include "ui/panels/canvas.h"

#include "ui/export/stage.h"
#include "ui/scene/marks.h"
#include "ui/scene/painter.h"
#include "ui/session/workspace.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace sortscope {
namespace {

constexpr double wheelNotch = 120;
constexpr double zoomPerNotch = 1.5;
constexpr int linesPerNotch = 3;
constexpr int behindGraceMs = 250;

} // namespace

Canvas::Canvas(Workspace& workspace, Pane pane) : workspace_(workspace), pane_(pane) {
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMouseTracking(true);
    setMinimumSize(200, pane == Pane::Main || pane == Pane::Rival ? 100 : 60);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    grace_.setSingleShot(true);
    connect(&grace_, &QTimer::timeout, this, qOverload<>(&QWidget::update));
    connect(&workspace.session, &Session::dataChanged, this, &Canvas::follow);
    connect(&workspace.session, &Session::opened, this, qOverload<>(&QWidget::update));
    connect(&workspace.player, &Player::ticked, this, &Canvas::follow);
    connect(&workspace.look, &Look::changed, this, [this, tuned = workspace.look->showTuned]() mutable {
        if (std::exchange(tuned, workspace_.look->showTuned) != workspace_.look->showTuned)
            scroll_ = 0;
        publishShape();
        invalidate();
    });
    connect(&workspace.player, &Player::predictingChanged, this, &Canvas::invalidate);
}

const Scene* Canvas::scene() const {
    if (!scene_ && data_)
        scene_ = buildScene(*data_, state());
    return scene_ ? &*scene_ : nullptr;
}

ViewState Canvas::state() const {
    const Look& look = workspace_.look;
    return {.cursor = head_.cursor,
            .phase = head_.phase,
            .theme = look->theme,
            .showCaption = pane_ == Pane::Main || pane_ == Pane::Rival || isAlone(),
            .showLegend = look->showLegend && pane_ != Pane::Listing,
            .warpSize = look->warpSize,
            .showTuned = look->showTuned,
            .hideFuture = workspace_.player.hidesFuture(),
            .scroll = scroll_};
}

void Canvas::scrollBy(int lines) {
    if (const Scene* shown = scene()) {
        scroll_ = std::clamp(scroll_ + lines, shown->leastScroll, shown->greatestScroll);
        invalidate();
    }
}

void Canvas::setSecondAlone(bool isAlone) {
    if (std::exchange(secondIsAlone_, isAlone) == isAlone)
        return;
    publishShape();
    invalidate();
}

ViewKind Canvas::kind() const {
    const Look& look = workspace_.look;
    return pane_ == Pane::Listing ? ViewKind::Source : pane_ == Pane::Second ? look->secondView : look->mainView;
}

double Canvas::textScale() const {
    const Look& look = workspace_.look;
    if (pane_ == Pane::Listing)
        return 1;
    if (!look->presenting)
        return look->typeScale;
    const bool crowded = !isAlone() && (pane_ == Pane::Second || workspace_.session.rival());
    return look->typeScale * presentedTextScale(window()->height(), crowded);
}

void Canvas::publishShape() {
    const bool isNeeded = isVisible() || (secondIsAlone_ && pane_ != Pane::Second);
    workspace_.session.setShape(pane_, isNeeded ? std::optional(PaneShape{kind(), size(), textScale()}) : std::nullopt);
}

void Canvas::follow() {
    const auto& data = workspace_.session.data(pane_);
    Playhead head = head_;
    // Until the next pass arrives, the last picture stands still.
    const auto current = data ? workspace_.player.playheadFor(pane_, *data) : std::nullopt;
    setBehind(data && !current && !state().showCaption);
    if (current)
        head = *current;
    else if (data && data != data_)
        head = {{data->request.pass}};
    if (data && data->request.kind == ViewKind::Source)
        head.phase = 1;
    if (data == data_ && head == head_)
        return;
    if (head.cursor != head_.cursor || !data || !data_ || data->request.kind != data_->request.kind)
        scroll_ = 0;
    data_ = data;
    head_ = head;
    invalidate();
}

void Canvas::invalidate() {
    scene_.reset();
    update();
}

void Canvas::setBehind(bool behind) {
    if (std::exchange(behind_, behind) == behind)
        return;
    if (behind)
        grace_.start(behindGraceMs);
    else
        update();
}

void Canvas::paintVeil(QPainter& painter) const {
    const Theme& colors = workspace_.look.colors();
    Scene veil;
    veil.scale = textScale();
    veil.size = QSizeF(size()) / veil.scale;
    const QRectF whole({}, veil.size);
    const QString text = tr("This is still pass %1").arg(grouped(data_->request.pass));
    veil.add(Box{whole, faded(colors.background, 0.7)});
    addBadge(veil, centredWithin(whole.center(), {textWidth(text, Face::Bold, 14) + 24, 30}, whole), text, 14,
             colors.muted);
    paintScene(painter, veil);
}

void Canvas::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    const Scene* shown = scene();
    if (!shown || data_->request.size != QSizeF(size()))
        painter.fillRect(rect(), workspace_.look.colors().background);
    if (shown) {
        paintScene(painter, *shown);
        if (behind_ && !grace_.isActive())
            paintVeil(painter);
    } else if (workspace_.session.outline() && !RunKeeper::isSmall(*workspace_.session.outline())) {
        painter.setPen(workspace_.look.colors().muted);
        painter.drawText(rect(), Qt::AlignCenter, tr("This view follows when the main picture is ready."));
    }
}

void Canvas::wheelEvent(QWheelEvent* event) {
    const Scene* shown = scene();
    if (!shown)
        return;
    const QPoint turn = event->angleDelta();
    const bool zooms = !shown->axis.range.empty();
    const bool scrolls = shown->leastScroll < shown->greatestScroll && (pane_ == Pane::Second || !zooms);
    if (std::abs(turn.x()) > std::abs(turn.y()) || event->modifiers() & Qt::ShiftModifier) {
        if (zooms && turn.x() + turn.y() != 0)
            workspace_.pan(-0.1 * (turn.x() + turn.y()) / wheelNotch);
    } else if (scrolls && !(event->modifiers() & Qt::ControlModifier)) {
        constexpr int perLine = static_cast<int>(wheelNotch) / linesPerNotch;
        wheelRest_ -= turn.y();
        scrollBy(wheelRest_ / perLine);
        wheelRest_ %= perLine;
    } else if (zooms && turn.y() != 0) {
        zoomAt(event->position(), std::pow(zoomPerNotch, turn.y() / wheelNotch));
    }
}

void Canvas::zoomAt(QPointF point, double factor) {
    const Range range = scene()->axis.range;
    if (!range.empty())
        workspace_.zoom(factor, (scene()->indexAt(point) - range.begin) / range.size());
}

void Canvas::mousePressEvent(QMouseEvent* event) {
    window()->setFocus();
    if (event->button() == Qt::LeftButton)
        drag_ = Drag{event->position(), workspace_.session.range()};
}

void Canvas::mouseMoveEvent(QMouseEvent* event) {
    const Scene* shown = scene();
    if (!shown)
        return;
    if (!drag_) {
        setCursor(shown->hitAt(event->position()) != Hit() ? Qt::PointingHandCursor : Qt::ArrowCursor);
        return;
    }
    const QPointF way = event->position() - drag_->start;
    drag_->moved = drag_->moved || way.manhattanLength() >= QApplication::startDragDistance();
    const QRectF plot = shown->plotRect();
    if (!drag_->moved || shown->axis.range.empty() || plot.isEmpty())
        return;
    setCursor(Qt::ClosedHandCursor);
    const double share = shown->axis.vertical ? way.y() / plot.height() : way.x() / plot.width();
    const Range from = drag_->range;
    Session& session = workspace_.session;
    session.setRange(windowAt(from.begin - share * from.size(), from.size(), session.outline()->length));
}

void Canvas::mouseReleaseEvent(QMouseEvent* event) {
    if (drag_ && !drag_->moved && scene())
        click(event->position());
    drag_.reset();
    unsetCursor();
}

void Canvas::mouseDoubleClickEvent(QMouseEvent* event) {
    if (!scene() || pane_ == Pane::Second || pane_ == Pane::Listing)
        return;
    if (const Hit hit = scene()->hitAt(event->position()); hit.origin < data_->outline->n) {
        workspace_.session.select(hit.origin);
        emit workspace_.editRequested();
    } else {
        zoomAt(event->position(), 8);
    }
}

void Canvas::click(QPointF point) {
    const Hit hit = scene()->hitAt(point);
    Session& session = workspace_.session;
    if (hit.pass != none && hit.pass != workspace_.mainPass())
        workspace_.player.seek(hit.pass);
    else if (!hit.task.empty())
        session.setRange(windowAt(hit.task.begin, hit.task.size(), session.outline()->length));
    else if (hit.origin != none || pane_ == Pane::Main)
        session.select(hit.origin == session.selected() ? none : hit.origin);
}

} // namespace sortscope
