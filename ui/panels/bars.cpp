#include "ui/panels/bars.h"

#include "ui/chrome/actions.h"
#include "ui/chrome/icons.h"
#include "ui/chrome/widgets.h"
#include "ui/panels/scrubber.h"
#include "ui/session/workspace.h"

#include <QBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QToolButton>

namespace sortscope {
namespace {

QString shortened(const QWidget* widget, const QString& text, int width) {
    return withoutMnemonics(widget->fontMetrics().elidedText(text, Qt::ElideMiddle, width));
}

QString badgeText(const BackendInfo& backend, BackendSwitch::State state) {
    if (backend.kind == BackendKind::Cuda)
        return "CUDA: " + qs(backend.device).remove("NVIDIA ");
    switch (state) {
    case BackendSwitch::State::GpuStarting: return BackendBadge::tr("CPU, starting CUDA");
    case BackendSwitch::State::GpuMissing: return BackendBadge::tr("CPU: no GPU");
    case BackendSwitch::State::GpuFailed: return BackendBadge::tr("CPU: the GPU failed");
    case BackendSwitch::State::Steady: break;
    }
    return "CPU: " + qs(backend.device);
}

} // namespace

BackendBadge::BackendBadge(Workspace& workspace, const Actions& actions)
    : workspace_(workspace), button_(menuButton(tr("Backend"), actions.menu(MenuId::Backend), "badge")) {
    button_->setObjectName("badge");
    row(this, {button_});
    connect(&workspace.session, &Session::opened, this, &BackendBadge::refresh);
    connect(&workspace.backends, &BackendSwitch::changed, this, &BackendBadge::refresh);
}

void BackendBadge::refresh() {
    const auto& outline = workspace_.session.outline();
    if (!outline)
        return;
    setVisible(outline->backend.has_value());
    if (!outline->backend)
        return;
    const BackendSwitch& backends = workspace_.backends;
    button_->setText(shortened(button_, badgeText(*outline->backend, backends.state()), 170));
    button_->setIcon(icon(backends.state() == BackendSwitch::State::GpuFailed ? Glyph::Warning : Glyph::Chip));
    QString tip = outline->backend->kind == BackendKind::Cuda
                      ? tr("The kernels run on %1.").arg(qs(outline->backend->device))
                      : tr("The kernels run on the CPU (%1). The passes are those that a GPU would make; the times are "
                           "not.")
                            .arg(qs(outline->backend->device));
    if (!backends.reason().isEmpty())
        tip += "\n\n" + capitalised(backends.reason());
    button_->setToolTip(plainTip(tip));
    button_->setAccessibleDescription(tip);
}

TopBar::TopBar(Workspace& workspace, const Actions& actions) {
    setObjectName("topBar");
    setAttribute(Qt::WA_StyledBackground);
    setRole(this, "bar");
    QToolButton* algorithm = menuButton(tr("Algorithm"), actions.menu(MenuId::Algorithm), "picker");
    QToolButton* input = menuButton(tr("Input"), actions.menu(MenuId::Input), "picker");
    QToolButton* lessons = menuButton(tr("Lessons"), actions.menu(MenuId::Lessons));
    QToolButton* exports = menuButton(tr("Export"), actions.menu(MenuId::Export));
    algorithm->setObjectName("algorithmPicker");
    algorithm->setToolTip(tr("Algorithm (A)"));
    input->setObjectName("inputPicker");
    lessons->setObjectName("lessonPicker");
    lessons->setIcon(icon(Glyph::Lessons));
    exports->setIcon(icon(Glyph::Export));
    auto* views = new QWidget;
    row(views, {actionButton(actions[Act::Bars]), actionButton(actions[Act::Cells]), actionButton(actions[Act::Dots])},
        {}, 0);
    QToolButton* direction = actionButton(actions[Act::Descending], true);
    QToolButton* compare = actionButton(actions[Act::Compare], true);
    QToolButton* present = actionButton(actions[Act::Present], true);
    row(this,
        {algorithm, input, actionButton(actions[Act::Shuffle]), direction, nullptr, views, nullptr, lessons, compare,
         present, exports, new BackendBadge(workspace, actions)},
        {10, 4, 8, 8}, 4);
    named_ = {direction, exports, lessons, present, compare};
    setMinimumWidth(640);

    connect(actions[Act::PickAlgorithm], &QAction::triggered, this, [algorithm] {
        const QWidget* window = algorithm->window();
        algorithm->menu()->popup(algorithm->isVisible() ? algorithm->mapToGlobal(QPoint(0, algorithm->height()))
                                                        : window->mapToGlobal(QPoint(20, 20)));
    });
    connect(&workspace.session, &Session::opened, this, [algorithm, input, &session = workspace.session] {
        const Outline& outline = *session.outline();
        const Dataset& data = outline.data();
        algorithm->setText(qs(outline.title));
        input->setText(shortened(input, qs(data.name), 190));
        input->setToolTip(
            plainTip(tr("%1\n%2 of type %3").arg(qs(data.name), counted(data.size(), "key"), qs(data.typeName()))));
    });
    connect(&workspace.session, &Session::opened, this, &TopBar::fit, Qt::QueuedConnection);
    connect(&workspace.backends, &BackendSwitch::changed, this, &TopBar::fit, Qt::QueuedConnection);
}

void TopBar::fit() {
    for (QToolButton* button : named_)
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    for (QToolButton* button : named_) {
        if (layout()->sizeHint().width() > width())
            button->setToolButtonStyle(Qt::ToolButtonIconOnly);
    }
}

Transport::Transport(Workspace& workspace, const Actions& actions)
    : workspace_(workspace), buttons_(new QWidget), options_(new QWidget), position_(plainLabel({}, "hint")),
      hint_(plainLabel({}, "hint")), zoom_(actionButton(actions[Act::Fit], true)),
      speed_(menuButton(tr("Speed"), actions.menu(MenuId::Speed))) {
    setObjectName("transport");
    setAttribute(Qt::WA_StyledBackground);
    setRole(this, "bar");
    QToolButton* play = actionButton(actions[Act::Play]);
    setRole(play, "primary");
    row(buttons_,
        {actionButton(actions[Act::First]), actionButton(actions[Act::Back]), play, actionButton(actions[Act::Forward]),
         actionButton(actions[Act::Last]), actionButton(actions[Act::Into], true),
         actionButton(actions[Act::Out], true)},
        {}, 2)
        ->insertSpacing(5, 10);
    speed_->setObjectName("speedPicker");
    speed_->setToolTip(tr("Speed ([ and ])"));
    speed_->setMinimumWidth(72);
    position_->setObjectName("position");
    position_->setAlignment(Qt::AlignCenter);
    hint_->setMinimumWidth(250);
    hint_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    row(options_, {zoom_, actionButton(actions[Act::Predict], true), speed_}, {}, 2);
    row(this, {buttons_, new Scrubber(workspace), position_, options_, hint_}, {10, 6, 10, 6}, 10)->setStretch(1, 1);

    connect(&workspace.player, &Player::moved, this, &Transport::refresh);
    connect(&workspace.session, &Session::rangeChanged, this, &Transport::refresh);
    connect(&workspace.look, &Look::changed, this, &Transport::refresh);
    refresh();
}

void Transport::refresh() {
    const Player& player = workspace_.player;
    const Session& session = workspace_.session;
    const bool presenting = workspace_.look->presenting;
    buttons_->setHidden(presenting);
    options_->setHidden(presenting);
    hint_->setVisible(presenting);
    hint_->setText(player.isHeld() && player.isPredicting() ? tr("What happens next?   → reveals it")
                   : player.isPredicting()                  ? tr("Predicting   ·   P stops   ·   Esc leaves")
                                                            : tr("← → step   ·   P predicts   ·   Esc leaves"));
    speed_->setText(QString::number(player.speed()) + QChar(u'×'));

    const QString last = grouped(session.lastPass());
    position_->setText(grouped(player.cursor().pass) + " / " + last);
    // As wide as it can get, so that the timeline keeps its length.
    position_->setFixedWidth(static_cast<int>(last.size()) * 18 + 20);

    const Range range = session.range();
    const bool zoomedIn = session.outline() && range.size() < session.outline()->length;
    zoom_->setVisible(zoomedIn);
    if (zoomedIn)
        zoom_->defaultAction()->setIconText(grouped(range.begin) + QChar(u'–') + grouped(range.end - 1));
}

} // namespace sortscope
