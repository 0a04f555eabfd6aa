#include "ui/code/code_desk.h"

#include "core/sorts/engine/listing.h"
#include "ui/chrome/actions.h"
#include "ui/chrome/widgets.h"
#include "ui/code/program_dialogs.h"
#include "ui/code/record_dialog.h"

#include <QAction>
#include <QApplication>
#include <QFileDialog>
#include <QMessageBox>
#include <QPointer>

namespace sortscope {
namespace {

/// More would make the text slow to edit, and the run too large to log.
constexpr u32 mostEditedKeys = 1 << 16;

QWidget* makeCover(QAction* run) {
    QLabel* title = plainLabel(QObject::tr("This program has not run yet"), "heading");
    QLabel* text = paragraph(QObject::tr("sortscope builds it and runs it on the CPU, with no GPU. Then you can step "
                                         "through its launches here, and see what is wrong with it."),
                             "hint");
    title->setAlignment(Qt::AlignCenter);
    text->setAlignment(Qt::AlignCenter);
    QPushButton* button = pushButton(QObject::tr("Run (Ctrl+R)"), "runFirst", [run] { run->trigger(); });
    setRole(button, "primary");
    QWidget* card = columnWidget({nullptr, title, text, rowWidget({nullptr, button, nullptr}), nullptr}, {}, 12);
    card->setFixedWidth(320);
    QWidget* cover = named(rowWidget({nullptr, card, nullptr}), "cover");
    setRole(cover, "paper");
    QObject::connect(button, &QPushButton::clicked, cover, [cover] { cover->window()->setFocus(); });
    return cover;
}

int askAbout(QWidget& window, const QString& title, const QString& text, const QString& save, const QString& discard) {
    QMessageBox question(QMessageBox::NoIcon, title, text,
                         QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &window);
    question.setTextFormat(Qt::PlainText);
    question.button(QMessageBox::Save)->setText(save);
    question.button(QMessageBox::Discard)->setText(discard);
    question.setDefaultButton(QMessageBox::Save);
    return question.exec();
}

} // namespace

CodeDesk::CodeDesk(QWidget& window, Workspace& workspace, const Actions& actions, LoadRun load, ReviseRun revise,
                   const QString& recoveryFolder)
    : window_(window), workspace_(workspace), actions_(actions), drafts_(program_, recoveryFolder),
      runner_(workspace, program_, std::move(load), std::move(revise)),
      pane_(new CodePane(workspace, actions, program_, runner_)), cover_(makeCover(actions[Act::RunProgram])) {
    bind();
    connect(&drafts_, &Drafts::failed, this, [this](const QString& text) { workspace_.notify(text, Tone::Trouble); });
    connect(&program_, &OpenProgram::edited, this, &CodeDesk::changed);
    connect(&program_, &OpenProgram::opened, &runner_, &ProgramRunner::changed);
    connect(&workspace.session, &Session::opened, this, [this](bool isNew) {
        const ProgramRecording* recording = workspace_.session.shownRecording();
        // It may have to ask, and the session is in the midst of telling everyone.
        // A lecture must not stop for that question.
        if (isNew && recording && !runner_.isOwn(*recording) && !(hasEdits() && workspace_.notebook.isLecture()))
            QMetaObject::invokeMethod(this, &CodeDesk::openShownSource, Qt::QueuedConnection);
        enableActions();
    });
    connect(&workspace, &Workspace::noticeOutdated, this, [this] {
        if (std::exchange(covers_, false))
            emit changed();
    });
    connect(this, &CodeDesk::changed, this, &CodeDesk::enableActions);
    connect(&runner_, &ProgramRunner::changed, this, &CodeDesk::enableActions);
    connect(&workspace.notebook, &Notebook::changed, this, &CodeDesk::enableActions);
    connect(qApp, &QApplication::focusChanged, pane_, [this] { enableActions(); });
    enableActions();
}

void CodeDesk::bind() {
    const auto bindTo = [this](Act act, std::function<void()> effect) { onTrigger(actions_[act], std::move(effect)); };
    const auto reveal = [this] { workspace_.look.change([](Preferences& look) { look.showInspector = true; }); };
    bindTo(Act::RunProgram, [this] { runner_.run(); });
    bindTo(Act::StopProgram, [this] { runner_.stop(); });
    bindTo(Act::CompareOrder, [this] { runner_.compareOrders(); });
    bindTo(Act::CompareEdit, [this] { runner_.compareWithEarlier(); });
    bindTo(Act::EditKernel, [this] { editKernel(); });
    bindTo(Act::RecordProgram, [this] {
        if (!recordDialog_)
            recordDialog_ = makeRecordDialog(window_, workspace_, [this](const QString& path) { emit recorded(path); });
        recordDialog_->show();
        recordDialog_->raise();
    });
    bindTo(Act::NextFinding, [this] { pane_->seeker().goToNeighbour(true); });
    bindTo(Act::PreviousFinding, [this] { pane_->seeker().goToNeighbour(false); });
    connect(&pane_->seeker(), &Seeker::findingVisited, this, [this] { window_.setFocus(); });
    bindTo(Act::FindText, [this, reveal] {
        reveal();
        pane_->beginFinding();
    });
    bindTo(Act::SaveCode, [this] {
        SourceDocument& shown = pane_->editor()->source();
        if ((!shown.path().isEmpty() || hasEdits() || saveAs(shown)) && saveEdits())
            runner_.runAgain();
    });
    bindTo(Act::SaveCodeAs, [this] {
        if (saveAs(pane_->editor()->source()))
            runner_.runAgain();
    });
    bindTo(Act::CloseCode, [this] {
        if (mayDropEdits())
            show({});
    });
    bindTo(Act::ProgramOptions, [this] {
        if (const auto options = askForOptions(&window_, program_.options)) {
            program_.options = *options;
            runner_.runAgain();
        }
    });
    bindTo(Act::CorrectKeys, [this] {
        const auto recording = workspace_.session.run().program;
        const auto choice = recording ? askForKeyChoice(&window_, *recording) : std::nullopt;
        if (choice && *choice != recording->choice)
            runner_.choose(*choice);
    });
}

void CodeDesk::enableActions() {
    const auto& outline = workspace_.session.outline();
    const bool showsProgram = workspace_.session.shownRecording() && !covers_;
    for (const Act act :
         {Act::RunProgram, Act::SaveCode, Act::SaveCodeAs, Act::CloseCode, Act::ProgramOptions, Act::FindText})
        actions_[act]->setEnabled(isOpen());
    for (const Act act : {Act::CorrectKeys, Act::NextFinding, Act::PreviousFinding})
        actions_[act]->setEnabled(showsProgram);
    actions_[Act::CompareOrder]->setEnabled(showsProgram && outline && outline->source);
    // They would act on the run behind the cover.
    for (const Act act : {Act::Export, Act::CopyPicture, Act::SaveLesson, Act::SaveLessonAs, Act::Compare, Act::Note})
        actions_[act]->setEnabled(!covers_);
    actions_[Act::StopProgram]->setEnabled(runner_.isRunning());
    actions_[Act::CompareEdit]->setEnabled(runner_.hasEarlier());
    actions_[Act::EditKernel]->setEnabled(outline && !covers_ &&
                                          (outline->can.rerun || (outline->program && outline->source)));

    // One key saves whatever the user is working on.
    const bool savesCode = isOpen() && (covers_ || pane_->isAncestorOf(window_.focusWidget()) ||
                                        (hasEdits() && !workspace_.notebook.hasUnsavedNotes()));
    for (const auto& [code, lesson] :
         {std::pair(Act::SaveCode, Act::SaveLesson), std::pair(Act::SaveCodeAs, Act::SaveLessonAs)}) {
        QAction* other = actions_[savesCode ? lesson : code];
        if (const QKeySequence keys = other->shortcut(); !keys.isEmpty()) {
            other->setShortcut({});
            actions_[savesCode ? code : lesson]->setShortcut(keys);
        }
    }
}

void CodeDesk::openFiles(const QStringList& paths) {
    // Once to refuse a bad file before any question, and again since the answer may save one of them.
    if (!workspace_.attempt([&] { readDocuments(paths); }) || !mayDropEdits() ||
        !workspace_.attempt([&] { show(readDocuments(paths)); }))
        return;
    workspace_.player.stop();
    covers_ = true;
    recover();
    emit changed();
    pane_->editor()->setFocus();
}

void CodeDesk::recover() {
    if (!drafts_.restore())
        return;
    workspace_.look.change([](Preferences& look) { look.showInspector = true; });
    workspace_.notify(tr("sortscope did not close normally last time. Your unsaved code is back."));
}

bool CodeDesk::mayDropEdits() {
    if (!hasEdits())
        return true;
    QStringList names;
    for (const auto& document : program_.documents())
        if (document->isModified())
            names << document->title();
    const int answer = askAbout(window_, tr("Unsaved code"), tr("Save your changes to %1 first?").arg(names.join(", ")),
                                tr("&Save"), tr("&Discard the changes"));
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && saveEdits());
}

void CodeDesk::show(SourceDocuments documents) {
    covers_ = false;
    program_.open(std::move(documents));
    if (isOpen())
        workspace_.look.change([](Preferences& look) { look.showInspector = true; });
    else
        window_.setFocus();
}

void CodeDesk::editKernel() {
    const auto outline = workspace_.session.outline();
    if (outline->program) {
        workspace_.look.change([](Preferences& look) { look.showInspector = true; });
        openShownSource();
        if (pane_->editor())
            pane_->editor()->setFocus();
        return;
    }
    if (outline->n > mostEditedKeys) {
        workspace_.notify(tr("A listing holds its keys as text, so take up to %1 keys to edit it here.")
                              .arg(grouped(mostEditedKeys)));
        return;
    }
    SourceFile listing{outline->spec.algorithm + ".cu"};
    if (!workspace_.attempt([&] { listing.text = listingProgram(outline->spec); }) || !mayDropEdits())
        return;
    show(documentsOf({listing}));
    runner_.claimShownRun();
    const Range kernel =
        outline->source->find(outline->passes[lesser(greater(workspace_.mainPass(), 1), outline->lastPass())]).lines;
    pane_->edit(*program_.documents().front(), static_cast<int>(kernel.begin), 0);
    QTimer::singleShot(0, pane_->editor(), [editor = pane_->editor(), kernel] {
        editor->reveal({kernel.begin + 1, kernel.end + 1});
    });
}

/// A lesson's source is on no disk, whatever its files are called. A run of this window leads back to its files.
void CodeDesk::openShownSource() {
    const auto recording = workspace_.session.run().program;
    if (!recording || recording->report.files.empty() || runner_.isOwn(*recording) || !mayDropEdits() ||
        workspace_.session.run().program != recording)
        return;
    SourceDocuments documents;
    try {
        documents = readDocuments(runner_.pathsOf(*recording));
    } catch (const InputError&) {
        // The recording has the text that ran.
    }
    show(documents.empty() ? documentsOf(recording->report.files) : std::move(documents));
    runner_.claimShownRun();
    emit pane_->seeker().findingChanged();
}

bool CodeDesk::save(SourceDocument& document) {
    if (document.path().isEmpty())
        return saveAs(document);
    document.followDisk();
    const QPointer<SourceDocument> alive = &document;
    const int answer =
        !document.hasConflict()
            ? QMessageBox::Discard
            : askAbout(window_, tr("The file has changed"),
                       tr("Another program has changed %1 since you began your edits.").arg(document.title()),
                       tr("&Save under another name…"), tr("&Replace the file"));
    if (!alive || answer == QMessageBox::Cancel)
        return false;
    return answer == QMessageBox::Save ? saveAs(document)
                                       : workspace_.attempt([&] { document.saveAs(document.path(), false); });
}

bool CodeDesk::saveAs(SourceDocument& document) {
    QFileDialog dialog(&window_, tr("Save %1").arg(document.title()), {}, tr("CUDA (*.cu *.cuh *.h);;All files (*)"));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("cu");
    dialog.selectFile(document.path().isEmpty() ? document.title() : document.path());
    const QPointer<SourceDocument> alive = &document;
    // The files of a lesson find each other by the names that they came with.
    const bool renames = program_.isOnDisk() || program_.documents().size() == 1;
    if (dialog.exec() != QDialog::Accepted || !alive ||
        !workspace_.attempt([&] { document.saveAs(dialog.selectedFiles().value(0), renames); }))
        return false;
    program_.followDisk();
    return true;
}

bool CodeDesk::saveEdits() {
    // NOLINTNEXTLINE(modernize-loop-convert): a run may add headers while a dialog is open.
    for (std::size_t number = 0; number < program_.documents().size(); ++number)
        if (SourceDocument& document = *program_.documents()[number]; document.isModified() && !save(document))
            return false;
    return true;
}

} // namespace sortscope
