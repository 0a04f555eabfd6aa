#include "ui/panels/bars.h"

#include "ui/chrome/actions.h"
#include "ui/chrome/icons.h"
#include "ui/chrome/widgets.h"
#include "ui/export/stage.h"
#include "ui/panels/scrubber.h"
#include "ui/session/workspace.h"

#include <QMenu>

namespace sortscope {
namespace {

QString shortened(const QWidget* widget, const QString& text, int width) {
    return withoutMnemonics(widget->fontMetrics().elidedText(text, Qt::ElideMiddle, width));
}

QString badgeText(const BackendInfo& backend, BackendSwitch::State state) {
    if (backend.kind == BackendKind::Cuda)
        return "CUDA: " + qs(backend.device).remove("NVIDIA ");
    switch (state) {
    case BackendSwitch::State::GpuStarting: return QObject::tr("CPU, starting CUDA");
    case BackendSwitch::State::GpuMissing: return QObject::tr("CPU: no GPU");
    case BackendSwitch::State::GpuFailed: return QObject::tr("CPU: the GPU failed");
    case BackendSwitch::State::Steady: break;
    }
    return "CPU: " + qs(backend.device);
}

/// Says where the kernels of the run on screen ran, and offers the other backend.
QWidget* backendBadge(Workspace& workspace, const Actions& actions) {
    QToolButton* button = named(menuButton(QObject::tr("Backend"), actions.menu(MenuId::Backend), "badge"), "badge");
    const auto refresh = [button, &session = workspace.session, &backends = workspace.backends] {
        if (!session.outline())
            return;
        const std::optional<BackendInfo>& backend = session.outline()->backend;
        button->setVisible(backend && !session.outline()->program);
        if (!backend)
            return;
        button->setText(shortened(button, badgeText(*backend, backends.state()), 170));
        button->setIcon(icon(backends.state() == BackendSwitch::State::GpuFailed ? Glyph::Warning : Glyph::Chip));
        QString tip = backend->kind == BackendKind::Cuda
                          ? QObject::tr("The kernels run on %1.")
                          : QObject::tr("The kernels run on the CPU (%1). The passes are those that a GPU would make; "
                                        "the times are not.");
        tip = tip.arg(qs(backend->device));
        if (!backends.reason().isEmpty())
            tip += "\n\n" + capitalised(backends.reason());
        button->setToolTip(plainTip(tip));
        button->setAccessibleDescription(tip);
    };
    QObject::connect(&workspace.session, &Session::opened, button, refresh);
    QObject::connect(&workspace.backends, &BackendSwitch::changed, button, refresh);
    return button;
}

class TopBar : public QWidget {
public:
    TopBar(Workspace& workspace, const Actions& actions) {
        setObjectName("topBar");
        setRole(this, "bar");
        QToolButton* algorithm = menuButton(tr("Algorithm"), actions.menu(MenuId::Algorithm), "picker");
        QToolButton* input = menuButton(tr("Input"), actions.menu(MenuId::Input), "picker");
        QToolButton* lessons = menuButton(tr("Lessons"), actions.menu(MenuId::Lessons));
        QToolButton* exports = menuButton(tr("Export"), actions.menu(MenuId::Export));
        algorithm->setToolTip(tr("Algorithm (A)"));
        lessons->setIcon(icon(Glyph::Lessons));
        exports->setIcon(icon(Glyph::Export));
        QWidget* views = rowWidget(
            {actionButton(actions[Act::Bars]), actionButton(actions[Act::Cells]), actionButton(actions[Act::Dots])}, {},
            0);
        QToolButton* direction = actionButton(actions[Act::Descending], true);
        QToolButton* compare = actionButton(actions[Act::Compare], true);
        QToolButton* present = actionButton(actions[Act::Present], true);
        QLabel* emulated = named(plainLabel({}, "hint"), "emulated");
        emulated->setContentsMargins(8, 0, 6, 0);
        emulated->hide();
        row(this,
            {algorithm, input, actionButton(actions[Act::Shuffle]), direction, nullptr, views, nullptr, lessons,
             compare, present, exports, backendBadge(workspace, actions), emulated},
            {10, 4, 8, 8}, 4);
        named_ = {direction, exports, lessons, present, compare};
        setMinimumWidth(640);

        connect(actions[Act::PickAlgorithm], &QAction::triggered, this, [algorithm] {
            const QWidget* window = algorithm->window();
            algorithm->menu()->popup(algorithm->isVisible() ? algorithm->mapToGlobal(QPoint(0, algorithm->height()))
                                                            : window->mapToGlobal(QPoint(20, 20)));
        });
        connect(&workspace.session, &Session::opened, this,
                [algorithm, input, emulated, &actions, &session = workspace.session] {
                    const Outline& outline = *session.outline();
                    const Dataset& data = outline.data();
                    algorithm->setText(shortened(algorithm, qs(outline.title), 260));
                    emulated->setVisible(outline.program != nullptr);
                    emulated->setText(
                        outline.backend
                            ? shortened(emulated, tr("Recorded on %1").arg(qs(outline.backend->device)), 240)
                            : tr("Emulated on the CPU"));
                    emulated->setToolTip(outline.backend ? tr("Its times were measured on that GPU.")
                                                         : tr("No GPU ran this program, so it has no times."));
                    if (outline.program)
                        input->menu()->insertAction(actions[Act::TypeKeys], actions[Act::CorrectKeys]);
                    else
                        input->menu()->removeAction(actions[Act::CorrectKeys]);
                    input->setText(shortened(input, qs(data.name), 190));
                    input->setToolTip(plainTip(
                        tr("%1\n%2 of type %3").arg(qs(data.name), counted(data.size(), "key"), qs(data.typeName()))));
                });
        connect(&workspace.session, &Session::opened, this, &TopBar::fit, Qt::QueuedConnection);
        connect(&workspace.backends, &BackendSwitch::changed, this, &TopBar::fit, Qt::QueuedConnection);
    }

protected:
    void resizeEvent(QResizeEvent*) override { fit(); }

private:
    /// In a narrow window, buttons give up their names one by one.
    void fit() {
        for (QToolButton* button : named_)
            button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        for (QToolButton* button : named_) {
            if (layout()->sizeHint().width() > width())
                button->setToolButtonStyle(Qt::ToolButtonIconOnly);
        }
    }

    QList<QToolButton*> named_;
};

class Transport : public QWidget {
public:
    Transport(Workspace& workspace, const Actions& actions)
        : workspace_(workspace), buttons_(new QWidget), options_(new QWidget), position_(plainLabel({}, "hint")),
          hint_(plainLabel({}, "hint")), zoom_(actionButton(actions[Act::Fit], true)),
          speed_(menuButton(tr("Speed"), actions.menu(MenuId::Speed))) {
        setObjectName("transport");
        setRole(this, "bar");
        QToolButton* play = actionButton(actions[Act::Play]);
        setRole(play, "primary");
        row(buttons_,
            {actionButton(actions[Act::First]), actionButton(actions[Act::Back]), play,
             actionButton(actions[Act::Forward]), actionButton(actions[Act::Last]),
             actionButton(actions[Act::Into], true), actionButton(actions[Act::Out], true)},
            {}, 2)
            ->insertSpacing(5, 10);
        speed_->setToolTip(tr("Speed ([ and ])"));
        speed_->setMinimumWidth(72);
        position_->setAlignment(Qt::AlignCenter);
        hint_->setMinimumWidth(250);
        hint_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
        row(options_, {zoom_, actionButton(actions[Act::Predict], true), speed_}, {}, 2);
        row(this, {buttons_, new Scrubber(workspace), position_, options_, hint_}, {10, 6, 10, 6}, 10)
            ->setStretch(1, 1);

        connect(&workspace.player, &Player::moved, this, &Transport::refresh);
        connect(&workspace.session, &Session::rangeChanged, this, &Transport::refresh);
        connect(&workspace.look, &Look::changed, this, &Transport::refresh);
        connect(&workspace.notebook, &Notebook::changed, this, &Transport::refresh);
        refresh();
    }

private:
    void refresh() {
        const Player& player = workspace_.player;
        const Session& session = workspace_.session;
        const bool presenting = workspace_.look->presenting;
        setMinimumHeight(presenting ? presentedTimelineHeight : 0);
        setMaximumHeight(presenting ? presentedTimelineHeight : QWIDGETSIZE_MAX);
        buttons_->setHidden(presenting);
        options_->setHidden(presenting);
        hint_->setVisible(presenting);
        const Lesson& lesson = workspace_.notebook.lesson();
        const QString scene = tr("Scene %1 of %2   ·   ").arg(lesson.shownScene + 1).arg(lesson.scenes.size());
        hint_->setMinimumWidth(lesson.isLecture() ? 440 : 250);
        hint_->setText(player.isHeld() && player.isPredicting() ? tr("What happens next?   → reveals it")
                       : player.isPredicting()                  ? tr("Predicting   ·   P stops   ·   Esc leaves")
                       : lesson.isLecture() && workspace_.look->arrowsTurnScenes
                           ? scene + tr("← → scenes   ·   Enter steps inside")
                       : lesson.isLecture() ? scene + tr("PgDn next   ·   ← → step   ·   Backspace returns")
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

    Workspace& workspace_;
    QWidget* buttons_;
    QWidget* options_;
    QLabel* position_;
    QLabel* hint_;
    QToolButton* zoom_;
    QToolButton* speed_;
};

} // namespace

QWidget* makeTopBar(Workspace& workspace, const Actions& actions) {
    return new TopBar(workspace, actions);
}

QWidget* makeTransport(Workspace& workspace, const Actions& actions) {
    return new Transport(workspace, actions);
}

} // namespace sortscope
