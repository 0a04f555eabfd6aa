#include "ui/window/bindings.h"

#include "core/model/kernel_source.h"
#include "ui/chrome/actions.h"
#include "ui/chrome/icons.h"
#include "ui/chrome/widgets.h"
#include "ui/panels/compare_bar.h"
#include "ui/session/workspace.h"
#include "ui/window/importer.h"
#include "ui/window/run_editor.h"

#include <QAction>
#include <QDir>

#include <algorithm>

namespace sortscope {
namespace {

constexpr double slowestSpeed = 0.25;
constexpr double fastestSpeed = 64;
constexpr double typeStep = 1.125;

/// Makes `action` a tick that shows `isOn`, whenever `sender` emits `signal` and after the action itself.
template <class Sender>
void tickWhile(QAction* action, const Sender& sender, void (Sender::*signal)(), const std::function<bool()>& isOn) {
    const auto show = [action, isOn] { action->setChecked(isOn()); };
    action->setCheckable(true);
    QObject::connect(&sender, signal, action, show);
    QObject::connect(action, &QAction::triggered, &sender, show);
    show();
}

template <class Value>
void bindChoice(QAction* action, Look& look, Value Preferences::*member, Value value) {
    onTrigger(action, [&look, member, value] { look.change([&](Preferences& each) { each.*member = value; }); });
    tickWhile(action, look, &Look::changed, [&look, member, value] { return (*look).*member == value; });
}

void bindSwitch(QAction* action, Look& look, bool Preferences::*member) {
    onTrigger(action, [&look, member] { look.change([&](Preferences& each) { each.*member = !(each.*member); }); });
    tickWhile(action, look, &Look::changed, [&look, member] { return (*look).*member; });
}

void bindSpeed(const Actions& actions, Player& player) {
    const auto scale = [&player](double factor) {
        player.setSpeed(std::clamp(player.speed() * factor, slowestSpeed, fastestSpeed));
    };
    onTrigger(actions[Act::Faster], [scale] { scale(2); });
    onTrigger(actions[Act::Slower], [scale] { scale(0.5); });
    for (int doublings = 0; slowestSpeed * (1 << doublings) <= fastestSpeed; ++doublings) {
        const double speed = slowestSpeed * (1 << doublings);
        QAction* action =
            actions.add(MenuId::Speed, QString("speed%1").arg(speed), QString::number(speed) + QChar(u'×'));
        onTrigger(action, [&player, speed] { player.setSpeed(speed); });
        tickWhile(action, player, &Player::moved, [&player, speed] { return player.speed() == speed; });
    }
}

void bindMainViews(const Actions& actions, Look& look) {
    const auto show = [&look](ViewKind kind) {
        look.change([](Preferences& each) { each.enlargeSecond = false; });
        look.showView(kind);
    };
    for (const auto& choice : {std::pair(Act::Bars, ViewKind::Array), std::pair(Act::Cells, ViewKind::Cells),
                               std::pair(Act::Dots, ViewKind::Dots)}) {
        const ViewKind kind = choice.second;
        onTrigger(actions[choice.first], [show, kind] { show(kind); });
        tickWhile(actions[choice.first], look, &Look::changed, [&look, kind] { return look->mainView == kind; });
    }
    onTrigger(actions[Act::NextMainView], [&look, show] {
        const ViewKind now = look->mainView;
        show(now == ViewKind::Array ? ViewKind::Cells : now == ViewKind::Cells ? ViewKind::Dots : ViewKind::Array);
    });
}

/// A view's key shows it, and hides it if it is shown.
void bindSecondViews(const Actions& actions, Workspace& workspace) {
    Look& look = workspace.look;
    const auto hide = [&look] {
        look.change([](Preferences& each) {
            each.showSecondView(false);
            each.featuredView = each.mainView;
        });
    };
    const auto showsTotals = [&workspace] {
        return workspace.look->secondIsShown() && workspace.look->showTotals && workspace.session.rival();
    };
    int key = 0;
    for (const ViewInfo& view : views()) {
        if (isMainView(view.kind))
            continue;
        QAction* action = actions.add(MenuId::SecondView, qs(view.name), qs(view.title), QString::number(++key));
        const auto isShown = [&look, &view, showsTotals] {
            return look->secondIsShown() && look->secondView == view.kind && !showsTotals();
        };
        onTrigger(action, [&workspace, &view, isShown, hide] {
            const auto& outline = workspace.session.outline();
            if (isShown())
                hide();
            else if (!outline || viewApplies(view.kind, *outline))
                workspace.look.showView(view.kind);
            else
                workspace.notify(QObject::tr("%1 has no %2 view.").arg(qs(outline->title), qs(view.title)));
        });
        tickWhile(action, look, &Look::changed, isShown);
    }
    onTrigger(actions[Act::Totals], [&workspace, showsTotals, hide] {
        if (showsTotals()) {
            hide();
            return;
        }
        if (!workspace.session.rival())
            setComparing(workspace, true);
        workspace.look.change([](Preferences& each) {
            each.showTotals = true;
            each.showSecondView(true);
        });
    });
    tickWhile(actions[Act::Totals], look, &Look::changed, showsTotals);
    onTrigger(actions[Act::Enlarge], [&look] {
        look.change([](Preferences& each) {
            each.enlargeSecond = !each.secondIsAlone();
            each.showSecondView(true);
            each.featuredView = each.enlargeSecond ? each.secondView : each.featuredView;
        });
    });
    tickWhile(actions[Act::Enlarge], look, &Look::changed, [&look] { return look->secondIsAlone(); });
}

void bindThemes(const Actions& actions, Look& look) {
    for (const Theme& each : themes())
        bindChoice(actions.add(MenuId::Theme, qs(each.name), capitalised(qs(each.name))), look, &Preferences::theme,
                   each.kind);
    onTrigger(actions[Act::NextTheme], [&look] {
        const auto next = static_cast<std::size_t>(&look.colors() - themes().data() + 1) % themes().size();
        look.change([next](Preferences& each) { each.theme = themes()[next].kind; });
    });
}

void bindBackends(const Actions& actions, Workspace& workspace) {
    BackendSwitch& backends = workspace.backends;
    actions[Act::UseGpu]->setEnabled(backends.offersGpu());
    onTrigger(actions[Act::UseGpu], [&backends] { backends.useGpu(); });
    onTrigger(actions[Act::UseCpu], [&backends] { backends.useCpu(); });
    for (const auto& choice : {std::pair(Act::UseGpu, BackendKind::Cuda), std::pair(Act::UseCpu, BackendKind::Cpu)}) {
        tickWhile(actions[choice.first], workspace.session, &Session::metricsChanged,
                  std::bind_front(&Session::runsOn, &workspace.session, choice.second));
    }
}

} // namespace

void bindStepping(const Actions& actions, Workspace& workspace) {
    Player& player = workspace.player;
    onTrigger(actions[Act::Play], [&player] { player.setPlaying(!player.isAdvancing()); });
    onTrigger(actions[Act::Forward], [&player] { player.stepForward(); });
    onTrigger(actions[Act::Back], [&player] { player.stepBack(); });
    onTrigger(actions[Act::Into], [&player] { player.stepInto(); });
    onTrigger(actions[Act::Out], [&player] { player.stepOut(); });
    onTrigger(actions[Act::First], [&player] { player.seek(0); });
    onTrigger(actions[Act::Last], [&player] { player.seek(none); });
    onTrigger(actions[Act::Predict], [&player] { player.setPredicting(!player.isPredicting()); });
    tickWhile(actions[Act::Predict], player, &Player::predictingChanged, [&player] { return player.isPredicting(); });
    bindSpeed(actions, player);

    const auto follow = [&actions, &player, playIcon = icon(Glyph::Play), pauseIcon = icon(Glyph::Pause)] {
        const QIcon& wanted = player.isAdvancing() ? pauseIcon : playIcon;
        if (actions[Act::Play]->icon().cacheKey() != wanted.cacheKey())
            actions[Act::Play]->setIcon(wanted);
    };
    QObject::connect(&player, &Player::moved, &actions, follow);

    onTrigger(actions[Act::SelectNext], [&workspace] { workspace.selectNeighbour(1); });
    onTrigger(actions[Act::SelectPrevious], [&workspace] { workspace.selectNeighbour(-1); });
    onTrigger(actions[Act::Reveal], [&workspace] { workspace.revealSelected(); });
}

void bindViews(const Actions& actions, Workspace& workspace) {
    Look& look = workspace.look;
    bindMainViews(actions, look);
    bindSecondViews(actions, workspace);
    bindThemes(actions, look);
    bindSwitch(actions[Act::PassList], look, &Preferences::showPassList);
    bindSwitch(actions[Act::Inspector], look, &Preferences::showInspector);
    bindSwitch(actions[Act::Legend], look, &Preferences::showLegend);
    bindSwitch(actions[Act::LineCosts], look, &Preferences::showCosts);
    bindSwitch(actions[Act::TunedKernel], look, &Preferences::showTuned);
    QObject::connect(&workspace.session, &Session::opened, &actions, [&actions, &session = workspace.session] {
        actions[Act::TunedKernel]->setEnabled(session.outline()->source && session.outline()->source->tuned());
    });
    bindSwitch(actions[Act::ReducedMotion], look, &Preferences::reducedMotion);
    bindSwitch(actions[Act::Sound], look, &Preferences::sound);
    bindChoice(actions[Act::Warp4], look, &Preferences::warpSize, 4U);
    bindChoice(actions[Act::Warp8], look, &Preferences::warpSize, 8U);
    bindChoice(actions[Act::Warp32], look, &Preferences::warpSize, 32U);

    const auto scaleType = [&look](double factor) {
        look.change([factor](Preferences& each) {
            if (const double scale = each.typeScale * factor; Preferences::allowsTypeScale(scale))
                each.typeScale = scale;
        });
    };
    onTrigger(actions[Act::LargerType], [scaleType] { scaleType(typeStep); });
    onTrigger(actions[Act::SmallerType], [scaleType] { scaleType(1 / typeStep); });
    onTrigger(actions[Act::ZoomIn], [&workspace] { workspace.zoom(2, workspace.zoomAnchor()); });
    onTrigger(actions[Act::ZoomOut], [&workspace] { workspace.zoom(0.5, workspace.zoomAnchor()); });
    onTrigger(actions[Act::Fit], [&workspace] { workspace.session.setRange({0, none}); });
    onTrigger(actions[Act::PanLeft], [&workspace] { workspace.pan(-0.25); });
    onTrigger(actions[Act::PanRight], [&workspace] { workspace.pan(0.25); });
}

void bindRun(const Actions& actions, Workspace& workspace, RunEditor& editor) {
    Session& session = workspace.session;
    onTrigger(actions[Act::TypeKeys], [&editor] { editor.askForKeys(InputDialog::Page::Type); });
    onTrigger(actions[Act::Generate], [&editor] { editor.askForKeys(InputDialog::Page::Generate); });
    onTrigger(actions[Act::Shuffle], [&editor] { editor.shuffle(); });
    onTrigger(actions[Act::Descending], [&editor] { editor.reverseDirection(); });
    onTrigger(actions[Act::PreviousRun], [&editor] { editor.goBack(); });
    onTrigger(actions[Act::NextRun], [&editor] { editor.goAhead(); });
    onTrigger(actions[Act::EditValue], [&editor] { editor.editSelectedKey(); });
    QObject::connect(&workspace, &Workspace::editRequested, actions[Act::EditValue], &QAction::trigger,
                     Qt::QueuedConnection);
    onTrigger(actions[Act::Compare], [&workspace] { setComparing(workspace, !workspace.session.rival()); });
    tickWhile(actions[Act::Compare], session, &Session::metricsChanged,
              [&session] { return session.rival().has_value(); });
    QObject::connect(&session, &Session::opened, &actions, [&session, direction = actions[Act::Descending]] {
        const bool descending = session.outline()->spec.descending;
        direction->setIconText(descending ? QObject::tr("Descending") : QObject::tr("Ascending"));
        direction->setIcon(icon(descending ? Glyph::Descending : Glyph::Ascending));
    });
    // A program makes its own keys, and picks its own direction.
    QObject::connect(&session, &Session::opened, &actions, [&session, &actions] {
        for (const Act act : {Act::Shuffle, Act::Descending, Act::EditValue})
            actions[act]->setEnabled(!session.outline()->program);
    });
    bindBackends(actions, workspace);
}

void bindBuiltInLessons(const Actions& actions, Importer& importer) {
    QFileInfoList files = QDir(":/resources/lessons").entryInfoList(QDir::Files);
    std::ranges::sort(files, {}, [](const QFileInfo& file) { return file.baseName().section(u'-', 0, 0).toInt(); });
    for (const QFileInfo& file : files) {
        const std::string title = readLessonTitle(RawInput::builtIn(file.filePath().toStdString()));
        onTrigger(actions.add(MenuId::Lessons, file.baseName(), withoutMnemonics(qs(title))),
                  [&importer, path = file.filePath()] { importer.openBuiltIn(path); });
    }
}

} // namespace sortscope
