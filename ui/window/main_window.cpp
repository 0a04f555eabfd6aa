#include "ui/window/main_window.h"

#include "ui/chrome/actions.h"
#include "ui/chrome/dialog_keeper.h"
#include "ui/chrome/style.h"
#include "ui/chrome/widgets.h"
#include "ui/code/code_desk.h"
#include "ui/course/tools.h"
#include "ui/dialogs/export_dialog.h"
#include "ui/dialogs/help.h"
#include "ui/metrics/sweep_dialog.h"
#include "ui/panels/algorithm_menu.h"
#include "ui/panels/bars.h"
#include "ui/panels/canvas.h"
#include "ui/panels/picture_area.h"
#include "ui/panels/side_panels.h"
#include "ui/panels/toasts.h"
#include "ui/scene/painter.h"
#include "ui/session/workspace.h"
#include "ui/sound/sound.h"
#include "ui/window/bindings.h"
#include "ui/window/focus_keys.h"
#include "ui/window/importer.h"
#include "ui/window/lesson_saver.h"
#include "ui/window/run_editor.h"
#include "ui/window/saved_layout.h"
#include "ui/window/scene_keys.h"

#include <QApplication>
#include <QClipboard>
#include <QDropEvent>
#include <QInputDialog>
#include <QMenuBar>
#include <QMessageBox>
#include <QScreen>
#include <QSettings>

namespace sortscope {

struct MainWindow::Parts {
    Parts(MainWindow& window, const WindowStart& start)
        : settingsPath(start.settingsPath), workspace(start.backends, start.memoryBudget), saver(window, workspace),
          editor(window, workspace, saver, start.recoveryFolder),
          actions(window, *window.menuBar(), algorithmMenu(window)),
          code(window, workspace, actions, std::bind_front(&MainWindow::load, &window),
               std::bind_front(&RunEditor::revise, &editor), start.recoveryFolder),
          importer(window, workspace, editor, code) {}

    QMenu* algorithmMenu(QWidget& window) {
        const auto current = [this] {
            return workspace.session.run().program ? "" : workspace.session.spec().algorithm;
        };
        return makeAlgorithmMenu(&window, current, std::bind_front(&RunEditor::chooseAlgorithm, &editor));
    }

    QString settingsPath;
    Workspace workspace;
    LessonSaver saver;
    RunEditor editor;
    Actions actions;
    CodeDesk code;
    Importer importer;
    std::optional<Sound> sound;

    QWidget* topBar = nullptr;
    QWidget* passPanel = nullptr;
    PictureArea* pictures = nullptr;
    QWidget* inspector = nullptr;
    QSplitter* columns = nullptr;
    /// The columns or the cover, and the code beside them.
    QSplitter* stage = nullptr;
    QWidget* transport = nullptr;
    /// The code has taken the pass list's room, and the user has asked for it back.
    bool squeezesPassList = false;
    bool keepsPassList = false;
    /// A scene shows its own views, so the code waits until the user asks for it.
    bool holdsCodeBack = false;
    Toasts* toasts = nullptr;
    ExportDialog* exportDialog = nullptr;
};

MainWindow::MainWindow(const WindowStart& start) : parts_(std::make_unique<Parts>(*this, start)) {
    Workspace& workspace = parts_->workspace;
    parts_->editor.start(!start.lesson                   ? start.spec
                         : start.lesson->run().recording ? RunSpec()
                                                         : start.lesson->run().opener().spec);
    if (!start.settingsPath.isEmpty())
        workspace.look.restore(QSettings(start.settingsPath, QSettings::IniFormat));
    applyTheme(workspace.look.colors());
    connect(&workspace.look, &Look::themeChanged, this, [&look = workspace.look] { applyTheme(look.colors()); });

    bindStepping(parts_->actions, workspace);
    bindViews(parts_->actions, workspace);
    bindRun(parts_->actions, workspace, parts_->editor);
    bindBuiltInLessons(parts_->actions, parts_->importer);
    connect(&parts_->code, &CodeDesk::recorded, this,
            [this](const QString& path) { parts_->importer.openFiles({path}); });
    buildLayout();
    bindFiles();
    bindWindow();
    bindScenes(*this, parts_->actions, workspace, parts_->editor);
    parts_->sound.emplace(workspace);
    installCourseTools(workspace, parts_->actions, *parts_->pictures, std::bind_front(&MainWindow::load, this),
                       parts_->settingsPath);
    restore();

    if (start.lesson)
        parts_->importer.startOnLesson(*start.lesson, start.lessonPath);
    if (!start.dataPath.isEmpty())
        parts_->importer.openFiles({start.dataPath});
    if (!start.programPaths.isEmpty())
        parts_->importer.openFiles(start.programPaths);
    else if (!start.lesson)
        parts_->code.recover();
}

MainWindow::~MainWindow() {
    // The widgets refer to the parts, so they go first, and nothing may call back into them meanwhile.
    hide();
    Workspace& workspace = parts_->workspace;
    for (QObject* model :
         std::initializer_list<QObject*>{&workspace, &workspace.look, &workspace.session, &workspace.player,
                                         &workspace.jobs, &workspace.notebook, &parts_->code})
        model->blockSignals(true);
    workspace.jobs.cancelIf([](const Jobs::Entry&) { return true; });
    delete centralWidget();
    qDeleteAll(findChildren<QDialog*>(Qt::FindDirectChildrenOnly));
}

Workspace& MainWindow::workspace() {
    return parts_->workspace;
}

bool MainWindow::load(const RunOpener& run, u32 pass) {
    return parts_->editor.change(run, {pass});
}

void MainWindow::buildLayout() {
    Parts& parts = *parts_;
    parts.topBar = makeTopBar(parts.workspace, parts.actions);
    parts.columns = named(new QSplitter, "columns");
    parts.columns->setHandleWidth(1);
    parts.columns->setChildrenCollapsible(false);
    parts.columns->addWidget(
        parts.passPanel =
            makePassPanel(parts.workspace, parts.actions, std::bind_front(&RunEditor::changeSettings, &parts.editor)));
    parts.columns->addWidget(parts.pictures = new PictureArea(parts.workspace, parts.actions));
    parts.columns->addWidget(parts.inspector = makeDetailPanel(parts.workspace, parts.actions));
    for (const auto& [place, stretch] : {std::pair(0, 0), std::pair(1, 2), std::pair(2, 1)})
        parts.columns->setStretchFactor(place, stretch);

    parts.stage = named(new QSplitter, "stage");
    parts.stage->setHandleWidth(1);
    parts.stage->setChildrenCollapsible(false);
    parts.stage->addWidget(rowWidget({parts.columns, parts.code.cover()}, {}, 0));
    parts.stage->addWidget(parts.code.pane());
    parts.stage->setSizes({5100, 4900});

    QWidget* body = columnWidget({parts.stage});
    parts.toasts = new Toasts(parts.workspace, body);
    setCentralWidget(new QWidget);
    column(centralWidget(), {parts.topBar, body, parts.transport = makeTransport(parts.workspace, parts.actions)}, {},
           0)
        ->setStretch(1, 1);

    menuBar()->setFont(QApplication::font());
    setAcceptDrops(true);
    setFocusProxy(parts.pictures->mainCanvas());
    setFocus();
    shareKeysWithControls(*this);
    keepDialogs(this);
    // Without a least size of its own, the window would grow past the screen for whatever its panels ask.
    setMinimumSize(QSize(800, 440).boundedTo(roomOnScreen(*this)));
    connect(&parts.workspace.look, &Look::changed, this, &MainWindow::arrange);
    connect(parts.pictures, &PictureArea::crowdingChanged, this, &MainWindow::arrange);
    connect(&parts.code, &CodeDesk::changed, this, &MainWindow::arrange);
    connect(&parts.code, &CodeDesk::changed, this, &MainWindow::showTitle);
    connect(&parts.workspace.session, &Session::opened, this, &MainWindow::showTitle);
    connect(&parts.workspace.notebook, &Notebook::changed, this, &MainWindow::showTitle);
    arrange();
}

void MainWindow::bindFiles() {
    Parts& parts = *parts_;
    const Actions& actions = parts.actions;
    onTrigger(actions[Act::Open], [&parts] { parts.importer.askForFile(); });
    onTrigger(actions[Act::SaveLesson], [&parts] { parts.saver.save(); });
    onTrigger(actions[Act::SaveLessonAs], [&parts] { parts.saver.saveAs(); });
    onTrigger(actions[Act::Paste], [&parts] {
        if (const QMimeData* content = QApplication::clipboard()->mimeData())
            parts.importer.take(*content, "pasted text");
    });
    onTrigger(actions[Act::CopyPicture], [this, &parts] {
        if (const Scene picture = parts.pictures->picture(); !picture.size.isEmpty()) {
            QApplication::clipboard()->setImage(renderScene(picture, std::max(2.0, devicePixelRatio())));
            parts.workspace.notify(tr("The picture is on the clipboard."));
        }
    });
    onTrigger(actions[Act::Export], [this, &parts] {
        if (!parts.workspace.session.outline())
            return;
        parts.workspace.player.stop();
        if (!parts.exportDialog) {
            parts.exportDialog = new ExportDialog(this, parts.workspace);
            connect(parts.exportDialog, &ExportDialog::lessonChosen, this,
                    [&parts](const QString& path) { parts.saver.saveTo(path); });
        }
        parts.exportDialog->begin();
    });
}

void MainWindow::bindWindow() {
    const Actions& actions = parts_->actions;
    Workspace& workspace = parts_->workspace;
    onTrigger(actions[Act::Quit], [this] { close(); });
    onTrigger(actions[Act::Present], [this] { setWindowState(windowState() ^ Qt::WindowFullScreen); });
    onTrigger(actions[Act::PassList], [this, &workspace] {
        if (!parts_->squeezesPassList)
            return;
        parts_->keepsPassList = true;
        workspace.look.change([](Preferences& look) { look.showPassList = true; });
        arrange();
    });
    const auto holdCodeBack = [this](bool hold) {
        parts_->holdsCodeBack = hold;
        arrange();
    };
    connect(&workspace, &Workspace::sceneShown, this, [holdCodeBack] { holdCodeBack(true); });
    connect(&workspace.notebook, &Notebook::changed, this, &MainWindow::arrange);
    for (const Act act : {Act::EditKernel, Act::FindText, Act::RunProgram, Act::NextFinding, Act::PreviousFinding})
        onTrigger(actions[act], [holdCodeBack] { holdCodeBack(false); });
    onTrigger(actions[Act::Inspector], [this, &workspace, holdCodeBack] {
        if (!parts_->holdsCodeBack || !workspace.look->presenting)
            return;
        workspace.look.change([](Preferences& look) { look.showInspector = true; });
        holdCodeBack(false);
    });
    onTrigger(actions[Act::Escape], [this] { escape(); });
    onTrigger(actions[Act::Shortcuts], [this] { showShortcutSheet(this, *menuBar()); });
    onTrigger(actions[Act::Sweep], [this, &workspace] { showSweepDialog(this, workspace); });
    onTrigger(actions[Act::About], [this] { showAbout(this); });
    onTrigger(actions[Act::GoToPass], [this, &workspace] {
        bool accepted = false;
        const int last = static_cast<int>(workspace.session.lastPass());
        const int pass = QInputDialog::getInt(this, tr("Go to pass"), tr("Pass, from 0 to %1:").arg(last),
                                              static_cast<int>(workspace.player.cursor().pass), 0, last, 1, &accepted);
        if (accepted)
            workspace.player.seek(pass);
    });
}

void MainWindow::arrange() {
    const Look& look = parts_->workspace.look;
    menuBar()->setHidden(look->presenting);
    const CodeDesk& code = parts_->code;
    const bool isLecture = parts_->workspace.notebook.isLecture();
    parts_->holdsCodeBack = parts_->holdsCodeBack && isLecture && !code.covers();
    const bool showsCode = code.covers() || (code.isOpen() && look->showInspector && !parts_->holdsCodeBack);
    // The code takes the inspector's place, and on a small screen that of the pass list too.
    parts_->squeezesPassList =
        showsCode && !parts_->keepsPassList && width() < (parts_->pictures->isCrowded() ? 2200 : 1500);
    parts_->topBar->setHidden(look->presenting || code.covers());
    parts_->transport->setHidden(code.covers());
    parts_->columns->setHidden(code.covers());
    code.cover()->setVisible(code.covers());
    code.pane()->setVisible(showsCode);
    parts_->passPanel->setVisible(!look->presenting && look->showPassList && !parts_->squeezesPassList);
    parts_->inspector->setVisible(!look->presenting && look->showInspector && !showsCode &&
                                  !parts_->pictures->isCrowded());
}

void MainWindow::resizeEvent(QResizeEvent* event) {
    QMainWindow::resizeEvent(event);
    arrange();
}

void MainWindow::showTitle() {
    const Notebook& notebook = parts_->workspace.notebook;
    const auto& outline = parts_->workspace.session.outline();
    if (!outline)
        return;
    const CodeDesk& code = parts_->code;
    const QString subject = code.covers()              ? code.title()
                            : notebook.title().empty() ? qs(outline->title + ", " + outline->data().name)
                                                       : qs(notebook.title());
    setWindowTitle(tr("%1%2 – sortscope")
                       .arg(subject, notebook.hasUnsavedNotes()
                                         ? (notebook.isLecture() ? tr(" (unsaved scenes)") : tr(" (unsaved notes)"))
                                     : code.hasEdits() ? tr(" (unsaved code)")
                                                       : QString()));
}

/// Presenting is the full screen, whether a key or the window manager asked for it, so the two cannot disagree.
void MainWindow::changeEvent(QEvent* event) {
    QMainWindow::changeEvent(event);
    if (event->type() != QEvent::WindowStateChange || isMinimized() ||
        parts_->workspace.look->presenting == isFullScreen())
        return;
    const bool isLecture = parts_->workspace.notebook.isLecture();
    parts_->holdsCodeBack = parts_->holdsCodeBack || isFullScreen();
    parts_->workspace.look.change([&](Preferences& preferences) {
        const bool showedSecond = preferences.secondIsShown();
        preferences.presenting = isFullScreen();
        preferences.presentSecond = false;
        preferences.arrowsTurnScenes = true;
        // A scene is the same in the window and on the full screen.
        if (isLecture)
            preferences.showSecondView(showedSecond);
    });
    setFocus();
}

void MainWindow::escape() {
    Workspace& workspace = parts_->workspace;
    if (focusWidget() != focusProxy() && !parts_->code.covers())
        setFocus();
    else if (parts_->toasts->dismiss())
        return;
    else if (workspace.look->presenting)
        setWindowState(windowState() & ~Qt::WindowFullScreen);
    else
        workspace.session.select(none);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    const auto& jobs = parts_->workspace.jobs.running();
    const bool keepsWorking =
        !jobs.empty() &&
        QMessageBox::question(this, tr("Quit"), tr("%1 is not finished. Quit anyway?").arg(jobs.front().title),
                              QMessageBox::Yes | QMessageBox::No, QMessageBox::No) != QMessageBox::Yes;
    if (keepsWorking || !parts_->code.mayDropEdits() || !parts_->saver.mayDropNotes()) {
        event->ignore();
        return;
    }
    remember();
    parts_->editor.finish();
    parts_->code.finish();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (Importer::canTake(*event->mimeData())) {
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    // Never a move, which would have the source delete its file or text.
    event->setDropAction(Qt::CopyAction);
    event->accept();
    parts_->importer.take(*event->mimeData(), "dropped text");
}

void MainWindow::restore() {
    const QSize roomy(1440, 860);
    resize(roomy.boundedTo(screen()->availableSize() * 0.9));
    parts_->columns->setSizes({205, std::max(width(), 1280) - 555, 350});
    if (parts_->settingsPath.isEmpty())
        return;
    const QSettings settings(parts_->settingsPath, QSettings::IniFormat);
    if (!restoreLayout(settings, *this, {parts_->columns, parts_->pictures}) && size() != roomy)
        setWindowState(Qt::WindowMaximized);
}

void MainWindow::remember() const {
    if (parts_->settingsPath.isEmpty())
        return;
    QSettings settings(parts_->settingsPath, QSettings::IniFormat);
    parts_->workspace.look.remember(settings);
    if (!parts_->workspace.look->presenting)
        saveLayout(settings, *this, {parts_->columns, parts_->pictures});
}

} // namespace sortscope
