#include "ui/window/scene_keys.h"

#include "ui/chrome/actions.h"
#include "ui/chrome/widgets.h"
#include "ui/session/lesson_scene.h"
#include "ui/session/workspace.h"
#include "ui/window/run_editor.h"

#include <QAction>
#include <QKeyEvent>

namespace sortscope {
namespace {

void turnScene(Workspace& workspace, bool forwards) {
    Notebook& notebook = workspace.notebook;
    Player& player = workspace.player;
    const u32 shown = notebook.lesson().shownScene;
    // A result that the class is predicting comes before the next scene.
    if (!notebook.isLecture() || (forwards && player.isPredicting() && !player.isRevealed()))
        forwards ? player.stepForward() : player.stepBack();
    else if (!forwards)
        notebook.turnTo(greater(shown, 1) - 1);
    else if (shown + 1 < notebook.lesson().scenes.size())
        notebook.turnTo(shown + 1);
}

void letArrowsTurn(Look& look, bool turn) {
    look.change([turn](Preferences& each) { each.arrowsTurnScenes = turn; });
}

/// A black screen, which any key or click takes away.
QWidget* makeBlank(QWidget& window, Look& look) {
    QWidget* blank = named(new QWidget(&window), "blankScreen", QObject::tr("Blank screen"));
    blank->setAttribute(Qt::WA_StyledBackground);
    blank->setStyleSheet("background: black;");
    blank->setCursor(Qt::BlankCursor);
    blank->hide();
    filterEvents(blank, blank, [blank](QObject*, QEvent* event) {
        if (event->type() == QEvent::MouseButtonPress)
            blank->hide();
        return false;
    });
    QObject::connect(&look, &Look::changed, blank, [blank, &look] {
        if (!look->presenting)
            blank->hide();
    });
    return blank;
}

/// These keys mean what the buttons of a clicker say. Those that have shortcuts do so while a lecture is presented.
void listenToClickers(QWidget& window, const Actions& actions, Workspace& workspace, QWidget* blank) {
    const auto effectOf = [&actions, &workspace, blank](const QKeyEvent& stroke) -> std::function<void()> {
        const Look& look = workspace.look;
        const int key = stroke.key();
        if (blank->isVisible())
            return [blank, isHeld = stroke.isAutoRepeat()] { blank->setVisible(isHeld); };
        if (key == Qt::Key_MediaNext || key == Qt::Key_Forward || key == Qt::Key_MediaPrevious || key == Qt::Key_Back)
            return [&workspace, key] { turnScene(workspace, key == Qt::Key_MediaNext || key == Qt::Key_Forward); };
        if (!look->presenting || !workspace.notebook.isLecture() || stroke.modifiers() & ~Qt::KeypadModifier)
            return {};
        if (key == Qt::Key_Period)
            return [&actions] { actions[Act::Blank]->trigger(); };
        if (look->arrowsTurnScenes && (key == Qt::Key_Right || key == Qt::Key_Left))
            return [&workspace, key] { turnScene(workspace, key == Qt::Key_Right); };
        return {};
    };
    filterEvents(&window, &window, [effectOf](QObject*, QEvent* event) {
        if (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress)
            return false;
        const std::function<void()> effect = effectOf(*static_cast<QKeyEvent*>(event));
        if (!effect)
            return false;
        event->accept();
        if (event->type() == QEvent::KeyPress)
            effect();
        return true;
    });
}

} // namespace

void bindScenes(QWidget& window, const Actions& actions, Workspace& workspace, RunEditor& editor) {
    Notebook& notebook = workspace.notebook;
    Look& look = workspace.look;
    const auto shown = [&notebook] { return notebook.lesson().shownScene; };
    onTrigger(actions[Act::NextScene], [&workspace] { turnScene(workspace, true); });
    onTrigger(actions[Act::PreviousScene], [&workspace] { turnScene(workspace, false); });
    // Whoever uses these has no need of the arrow keys for scenes.
    for (const Act act : {Act::NextScene, Act::PreviousScene, Act::Into})
        onTrigger(actions[act], [&look] { letArrowsTurn(look, false); });
    onTrigger(actions[Act::SceneArrows], [&look] { letArrowsTurn(look, !look->arrowsTurnScenes); });
    onTrigger(actions[Act::ReturnToScene], [&notebook, shown] { notebook.turnTo(shown()); });
    onTrigger(actions[Act::AddScene], [&workspace] { addScene(workspace); });
    onTrigger(actions[Act::UpdateScene], [&workspace] { updateScene(workspace); });
    onTrigger(actions[Act::DeleteScene], [&workspace] { deleteScene(workspace); });
    onTrigger(actions[Act::SceneEarlier], [&workspace, shown] { moveScene(workspace, shown(), shown() - 1); });
    onTrigger(actions[Act::SceneLater], [&workspace, shown] { moveScene(workspace, shown(), shown() + 1); });
    onTrigger(actions[Act::Undo], [&notebook] { notebook.undo(); });
    onTrigger(actions[Act::Redo], [&notebook] { notebook.redo(); });
    onTrigger(actions[Act::CloseLesson], [&editor] { editor.closeLesson(); });

    QWidget* blank = makeBlank(window, look);
    onTrigger(actions[Act::Blank], [blank, &window] {
        blank->setGeometry(window.rect());
        blank->show();
        blank->raise();
    });
    listenToClickers(window, actions, workspace, blank);

    const auto enable = [&actions, &notebook, &look] {
        for (const Act act : {Act::ReturnToScene, Act::UpdateScene, Act::DeleteScene, Act::SceneEarlier,
                              Act::SceneLater, Act::CloseLesson})
            actions[act]->setEnabled(notebook.isLecture());
        actions[Act::SceneArrows]->setEnabled(notebook.isLecture() && look->presenting);
        actions[Act::Blank]->setEnabled(look->presenting);
        actions[Act::Undo]->setEnabled(!notebook.draft()->earlier.empty());
        actions[Act::Redo]->setEnabled(!notebook.draft()->undone.empty());
    };
    QObject::connect(&notebook, &Notebook::changed, &actions, enable);
    QObject::connect(&look, &Look::changed, &actions, enable);
    enable();
}

} // namespace sortscope
