#include "ui/code/code_pane.h"

#include "core/files/output/program_report.h"
#include "ui/chrome/actions.h"
#include "ui/chrome/icons.h"
#include "ui/chrome/widgets.h"

#include <QAction>
#include <QApplication>
#include <QLineEdit>
#include <QScrollBar>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>

#include <algorithm>

namespace sortscope {

CodePane::CodePane(Workspace& workspace, const Actions& actions, OpenProgram& program, ProgramRunner& runner)
    : workspace_(workspace), program_(program), runner_(runner), seeker_(workspace, runner),
      tabs_(named(new QTabBar, "files", tr("Files"))), editors_(new QStackedWidget),
      status_(named(paragraph(), "codeStatus")), conflict_(named(new QFrame, "conflict")),
      sought_(named(new QLineEdit, "sought", tr("Find"))), findBar_(makeFindBar()),
      report_(new ReportPanel(workspace, actions, runner, seeker_)), halves_(new QSplitter(Qt::Vertical)) {
    named(this, "codePane");
    setAttribute(Qt::WA_StyledBackground);
    setRole(this, "side");
    setMinimumWidth(320);
    tabs_->setExpanding(false);
    tabs_->setFocusPolicy(Qt::TabFocus);
    QToolButton* run = actionButton(actions[Act::RunProgram], true);
    setRole(run, "run");
    // Whoever clicks has left the text, and wants the arrow keys to step.
    connect(run, &QToolButton::clicked, this, [this] { window()->setFocus(); });
    QWidget* header = rowWidget({tabs_, nullptr, run, actionButton(actions[Act::StopProgram], true),
                                 actionButton(actions[Act::ProgramOptions]), actionButton(actions[Act::CloseCode])},
                                {5, 4, 6, 4}, 4);
    row(conflict_,
        {paragraph(tr("Another program has changed this file, and you have unsaved edits."), "error"),
         pushButton(tr("Load the file"), "loadFile",
                    [this] {
                        if (workspace_.attempt([this] { editor()->source().reload(); }))
                            runner_.runAgain();
                    })},
        {14, 4, 8, 6})
        ->setStretch(0, 1);
    status_->setContentsMargins(14, 6, 10, 6);
    halves_->setHandleWidth(1);
    halves_->setChildrenCollapsible(false);
    QWidget* upper = columnWidget({conflict_, editors_, farLine_, findBar_, status_}, {}, 0);
    static_cast<QBoxLayout*>(upper->layout())->setStretch(1, 1);
    halves_->addWidget(upper);
    halves_->addWidget(report_);
    column(this, {header, halves_}, {}, 0)->setStretch(1, 1);

    connect(halves_, &QSplitter::splitterMoved, this, [this] { isDivided_ = true; });
    connect(report_, &ReportPanel::listChanged, this, &CodePane::fitReport, Qt::QueuedConnection);
    connect(tabs_, &QTabBar::currentChanged, this, [this](int tab) {
        if (tab >= 0)
            showDocument(*program_.documents()[tab]);
    });
    connect(&program, &OpenProgram::closing, this, [this] {
        const QSignalBlocker quiet(tabs_);
        while (tabs_->count() > 0)
            tabs_->removeTab(0);
        qDeleteAll(editors_->findChildren<MarkedEditor*>());
        findBar_->hide();
        followed_ = {};
    });
    for (const auto signal : {&OpenProgram::edited, &OpenProgram::documentAdded})
        for (const auto slot : {&CodePane::showTabs, &CodePane::showMarks, &CodePane::showStatus})
            connect(&program, signal, this, slot);
    for (const auto slot : {&CodePane::showErrors, &CodePane::showMarks, &CodePane::showStatus})
        connect(&runner, &ProgramRunner::changed, this, slot);
    connect(&workspace.session, &Session::opened, this, &CodePane::showStatus);
    connect(&workspace.session, &Session::dataChanged, this, &CodePane::follow);
    connect(&workspace.player, &Player::moved, this, &CodePane::follow);
    connect(&workspace.look, &Look::changed, this, &CodePane::applyLook);
    const auto revealFinding = [this] {
        if (runner_.shown() && seeker_.finding() != none)
            reveal(linesOf(runner_.shown()->report.findings[seeker_.finding()]));
    };
    connect(&seeker_, &Seeker::findingChanged, this, [this, revealFinding] {
        showMarks();
        if (!isTyping() && workspace_.player.cursor().pass == 0)
            QTimer::singleShot(0, this, revealFinding);
    });
    connect(&seeker_, &Seeker::findingVisited, this, revealFinding);
    connect(farLine_, &FarLine::chosen, this, [this](SourceLine line) {
        reveal({line.file, {line.number, line.number + 1}});
    });
    connect(report_, &ReportPanel::errorChosen, this, [this](const Diagnostic& error) {
        if (const SourceDocument* document = program_.find(error.file))
            edit(*document, static_cast<int>(error.line) - 1, static_cast<int>(error.column) - 1);
    });
}

MarkedEditor* CodePane::editor() const {
    return static_cast<MarkedEditor*>(editors_->currentWidget());
}

void CodePane::beginFinding() {
    if (const QString selected = editor()->textCursor().selectedText(); !selected.isEmpty())
        sought_->setText(selected.section(QChar::ParagraphSeparator, 0, 0));
    findBar_->show();
    sought_->setFocus();
    sought_->selectAll();
}

void CodePane::edit(const SourceDocument& document, int line, int column) {
    showDocument(document);
    editor()->moveTo(line, column);
    editor()->setFocus();
}

QWidget* CodePane::makeFindBar() {
    auto* bar = new QWidget;
    QLabel* missed = plainLabel({}, "error");
    const auto find = [this, missed](bool backwards) {
        missed->setText(sought_->text().isEmpty() || editor()->findAround(sought_->text(), backwards)
                            ? QString()
                            : tr("Not found"));
    };
    const auto close = [this, bar] {
        editor()->setFocus();
        bar->hide();
    };
    const auto button = [this](const QString& text, const char* keys, const std::function<void()>& act) {
        auto* action = new QAction(text, this);
        action->setShortcut(QKeySequence(keys));
        onTrigger(action, act);
        addAction(action);
        return actionButton(action, true);
    };
    sought_->setPlaceholderText(tr("Find"));
    row(bar,
        {sought_, missed, button(tr("Previous"), "Shift+F3", [find] { find(true); }),
         button(tr("Next"), "F3", [find] { find(false); }), button(tr("Done"), "", close)},
        {10, 6, 6, 0});
    connect(sought_, &QLineEdit::textEdited, this, [this, find] {
        QTextCursor start = editor()->textCursor();
        start.setPosition(start.selectionStart());
        editor()->setTextCursor(start);
        find(false);
    });
    filterEvents(sought_, bar, [find, close](QObject*, QEvent* event) {
        if (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress)
            return false;
        const auto* stroke = static_cast<QKeyEvent*>(event);
        if (stroke->key() != Qt::Key_Escape && stroke->key() != Qt::Key_Return && stroke->key() != Qt::Key_Enter)
            return false;
        event->accept();
        if (event->type() == QEvent::KeyPress && stroke->key() == Qt::Key_Escape)
            close();
        else if (event->type() == QEvent::KeyPress)
            find(stroke->modifiers() & Qt::ShiftModifier);
        return true;
    });
    bar->hide();
    return bar;
}

/// A program may have hundreds of headers, so each gets its editor when it is first shown.
void CodePane::showDocument(const SourceDocument& document) {
    const SourceDocuments& documents = program_.documents();
    const auto place = std::ranges::find(documents, &document, &std::unique_ptr<SourceDocument>::get);
    const QSignalBlocker quiet(tabs_);
    tabs_->setCurrentIndex(static_cast<int>(place - documents.begin()));
    const QList<MarkedEditor*> editors = editors_->findChildren<MarkedEditor*>();
    const auto known = std::ranges::find(editors, &document, [](const MarkedEditor* each) { return &each->source(); });
    MarkedEditor* shown = known == editors.end() ? new MarkedEditor(**place) : *known;
    if (known == editors.end()) {
        editors_->addWidget(shown);
        shown->setErrors(errors_);
        connect(shown, &MarkedEditor::lineClicked, this, &CodePane::seek);
        connect(shown->verticalScrollBar(), &QScrollBar::valueChanged, this, &CodePane::showFarLine,
                Qt::QueuedConnection);
    }
    editors_->setCurrentWidget(shown);
    applyLook();
    showMarks();
    showStatus();
}

void CodePane::showTabs() {
    const SourceDocuments& documents = program_.documents();
    for (int tab = 0; tab < std::ssize(documents); ++tab) {
        const SourceDocument& document = *documents[tab];
        const QString text = withoutMnemonics(document.title()) + (document.isModified() ? " •" : "");
        if (tab == tabs_->count())
            tabs_->addTab(text);
        else if (text != tabs_->tabText(tab))
            tabs_->setTabText(tab, text);
        tabs_->setTabToolTip(tab, plainTip(document.path().isEmpty() ? tr("Not saved in any file") : document.path()));
    }
}

void CodePane::applyLook() {
    const Look& look = workspace_.look;
    // Where there is room, the type grows until a line of 80 characters and its costs fill the pane.
    const int fitting = std::clamp(width() / 60, 12, 15);
    const int size = qRound(look->typeScale * (look->presenting ? std::max(fitting, width() / 44) : fitting));
    if (MarkedEditor* shown = editor()) {
        shown->setLook(look.colors(), size);
        farLine_->setLook(look.colors(), size);
        shown->setCostsShown(look->showCosts && !look->presenting && width() > 40 * size);
    }
    const int words = qRound(look->typeScale * (look->presenting ? std::max(13, window()->height() / 52) : 13));
    const QString sheet = QString("#codeStatus, #card QLabel, #card QToolButton { font-size: %1px; } "
                                  "#output { font-family: '%2'; font-size: %3px; }")
                              .arg(words)
                              .arg(sceneFont(Face::Mono, size).family())
                              .arg(size);
    if (sheet != styleSheet())
        setStyleSheet(sheet);
    fitReport();
    // Once the new sizes have taken effect, the lit lines may be out of view.
    if (std::exchange(fittedTo_, {this->size(), size}) != std::pair(this->size(), size))
        QTimer::singleShot(0, this, [this] {
            followed_ = {};
            follow();
        });
}

void CodePane::fitReport() {
    const int report = std::min(report_->wantedHeight(), halves_->height() * 2 / 5);
    if (!isDivided_)
        halves_->setSizes({halves_->height() - report, report});
}

void CodePane::showErrors() {
    if (runner_.errors() == errors_ && runner_.isRunning())
        return;
    const bool areNew = std::exchange(errors_, runner_.errors()) != runner_.errors();
    for (MarkedEditor* each : editors_->findChildren<MarkedEditor*>())
        each->setErrors(errors_);
    const SourceDocument* document = errors_.empty() ? nullptr : program_.find(errors_.front().file);
    if (areNew && document && (!isTyping() || document == &editor()->source())) {
        showDocument(*document);
        editor()->reveal({errors_.front().line, errors_.front().line + 1});
    }
}

void CodePane::showMarks() {
    if (MarkedEditor* shown = editor()) {
        const u32 file = fileOf(shown->source());
        shown->setMarks(file == none ? RunMarks() : marksFor(workspace_, file, seeker_.finding()));
    }
    showFarLine();
}

/// Only while the finding's other line is in view.
void CodePane::showFarLine() {
    const ProgramRecording* recording = runner_.shown();
    if (!editor() || !recording || seeker_.finding() >= recording->report.findings.size())
        return farLine_->present({});
    const Finding& finding = recording->report.findings[seeker_.finding()];
    const auto isInView = [&, file = fileOf(editor()->source())](const Witness& witness) {
        return witness.line.isKnown() && witness.line.file == file && editor()->isInView(witness.line.number);
    };
    const Witness& hidden = isInView(finding.witness) ? finding.other : finding.witness;
    if (!hidden.line.isKnown() || isInView(finding.witness) == isInView(finding.other))
        return farLine_->present({});
    const SourceFile& file = recording->report.files[hidden.line.file];
    const QString name =
        finding.witness.line.file == finding.other.line.file ? "" : qs(file.name).section('/', -1) + ':';
    const auto row = static_cast<qsizetype>(hidden.line.number) - 1;
    farLine_->present({{hidden.line, name + QString::number(hidden.line.number),
                        qs(file.text).section('\n', row, row).simplified(), deedOf(*recording, finding, hidden)}});
}

void CodePane::showStatus() {
    if (!editor())
        return;
    const ProgramRecording* recording = runner_.shown();
    const bool isCurrent = recording && std::ranges::all_of(recording->report.files, [this](const SourceFile& file) {
                               return program_.find(file.name) && program_.find(file.name)->holds(file.text);
                           });
    const QString earlier = recording && !isCurrent ? tr(" The picture is of the earlier text.") : QString();
    QString text = runner_.isRunning()         ? tr("Building and running…")
                   : runner_.wasStopped()      ? tr("You stopped the program.") + earlier
                   : !runner_.errors().empty() ? tr("The program does not build.") + earlier
                   : isCurrent                 ? qs(verdictText(*recording))
                   : recording                 ? earlier.trimmed() + tr(" Ctrl+R runs this one.")
                                               : tr("Ctrl+R builds this program and runs it on the CPU.");
    if (!runner_.hasEverRun())
        text += tr(" Running is no sandbox: a program can do all that you can, so run only code that you trust.");
    status_->setText(text);
    setRole(status_, runner_.errors().empty() || runner_.isRunning() ? "hint" : "error");
    conflict_->setVisible(editor()->source().hasConflict());
    report_->setVisible(report_->hasReport() || runner_.isRunning() || runner_.wasStopped());
}

void CodePane::follow() {
    showMarks();
    const FileLines lit = runner_.shown() ? litLines(workspace_) : FileLines();
    if (std::exchange(followed_, lit) != lit && !isTyping())
        reveal(lit);
}

void CodePane::reveal(const FileLines& place) {
    const SourceDocument* document =
        place.file == none ? nullptr : program_.find(runner_.shown()->report.files[place.file].name);
    if (!document || fileOf(*document) == none)
        return;
    if (document != &editor()->source())
        showDocument(*document);
    // On the way to an event, its whole kernel is lit for a moment. That must not scroll away what is in view.
    if (!place.isKernel || !seeker_.isAiming())
        editor()->reveal(place.lines);
}

void CodePane::seek(u32 line, bool isInMargin) {
    const u32 file = fileOf(editor()->source());
    if (isInMargin)
        window()->setFocus();
    if ((file == none || !seeker_.goToLine({file, line})) && isInMargin)
        workspace_.notify(file == none ? tr("This text has not run yet. Ctrl+R runs it.")
                                       : tr("No thread runs line %1 in this run.").arg(line));
}

u32 CodePane::fileOf(const SourceDocument& document) const {
    if (!runner_.shown())
        return none;
    const std::vector<SourceFile>& files = runner_.shown()->report.files;
    const auto found = std::ranges::find(files, document.name().toStdString(), &SourceFile::name);
    return found != files.end() && document.holds(found->text) ? static_cast<u32>(found - files.begin()) : none;
}

bool CodePane::isTyping() const {
    return editor() && window()->focusWidget() == editor();
}

} // namespace sortscope
