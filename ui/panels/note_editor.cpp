#include "ui/panels/note_editor.h"

#include "ui/chrome/widgets.h"
#include "ui/export/note_band.h"
#include "ui/export/slides.h"
#include "ui/session/lesson_scene.h"
#include "ui/session/workspace.h"

#include <QScopedValueRollback>

#include <algorithm>

namespace sortscope {
namespace {

constexpr int mostNoteLines = 5;

} // namespace

NoteEditor::NoteEditor(Workspace& workspace) : workspace_(workspace) {
    named(this, "note", tr("Note"));
    setTabChangesFocus(true);
    // Dropped files are for the window.
    setAcceptDrops(false);
    connect(this, &QPlainTextEdit::textChanged, this, [this] {
        if (!refreshing_)
            setNoteOnScreen(workspace_, toPlainText());
    });
    for (const auto slot : {&NoteEditor::refresh, &NoteEditor::fitNotes}) {
        connect(&workspace.notebook, &Notebook::changed, this, slot);
        connect(&workspace.look, &Look::changed, this, slot);
    }
    connect(&workspace.notebook, &Notebook::changed, this, [this] { setHidden(!hasFocus() && notes().empty()); });
    connect(&workspace.player, &Player::moved, this, &NoteEditor::refresh);
    connect(&workspace.session, &Session::opened, this, &NoteEditor::refresh);
    hide();
}

void NoteEditor::edit() {
    if (!workspace_.requireLesson())
        return;
    workspace_.player.stop();
    fitNotes();
    show();
    setFocus();
    moveCursor(QTextCursor::End);
}

void NoteEditor::focusInEvent(QFocusEvent* event) {
    QPlainTextEdit::focusInEvent(event);
    refresh();
}

void NoteEditor::focusOutEvent(QFocusEvent* event) {
    QPlainTextEdit::focusOutEvent(event);
    if (event->reason() == Qt::PopupFocusReason || event->reason() == Qt::ActiveWindowFocusReason)
        return;
    refresh();
    setHidden(notes().empty());
}

void NoteEditor::showEvent(QShowEvent* event) {
    QPlainTextEdit::showEvent(event);
    window()->installEventFilter(this);
    fitNotes();
}

bool NoteEditor::eventFilter(QObject* watched, QEvent* event) {
    if (watched == window() && event->type() == QEvent::Resize)
        fitNotes();
    return QPlainTextEdit::eventFilter(watched, event);
}

void NoteEditor::resizeEvent(QResizeEvent* event) {
    QPlainTextEdit::resizeEvent(event);
    fitNotes();
}

void NoteEditor::refresh() {
    const QScopedValueRollback guard(refreshing_, true);
    // A note may tell the result that the class is predicting. And while runs change, it belongs to neither.
    const bool withheld = (workspace_.player.withholdsOutcome() && !hasFocus()) || workspace_.session.isChangingRun();
    const QString note = withheld ? QString() : noteOnScreen(workspace_);
    const bool ofScene = showsSceneNote(workspace_);
    const std::pair owner(workspace_.mainPass(), ofScene ? workspace_.notebook.lesson().shownScene : none);
    // Setting the text also clears the undo history, which must not reach from one note into another.
    const bool isOther = std::exchange(owner_, owner) != owner;
    if (note != toPlainText()) {
        setPlainText(note);
        fitNotes();
    } else if (isOther) {
        document()->clearUndoRedoStacks();
    }
    if (withheld != isReadOnly())
        setReadOnly(withheld);
    const bool silent = withheld || (workspace_.look->presenting && !hasFocus());
    setPlaceholderText(silent ? QString()
                              : (hasFocus() ? tr("Write a note for this %1, and press Esc when done.")
                                            : tr("No note for this %1. Press N to write one."))
                                    .arg(ofScene ? tr("scene") : tr("pass")));
    setRole(this, note.isEmpty() && silent ? "blank" : "");
}

QStringList NoteEditor::notes() const {
    const std::optional<u32> run = workspace_.notebook.shownRun();
    return run ? notesOfRun(workspace_.notebook.lesson(), *run) : QStringList();
}

void NoteEditor::setTypeSize(int size) {
    // Through a style sheet, since a change of role or theme undoes setFont() on a widget that has been shown.
    if (const QString sheet = QString("#note { font-size: %1px; }").arg(size); sheet != styleSheet())
        setStyleSheet(sheet);
}

void NoteEditor::fitNotes() {
    const Look& look = workspace_.look;
    if (look->presenting) {
        const NoteBand band(notes(), {width(), window()->height()}, look->typeScale);
        setTypeSize(band.typeSize(toPlainText()));
        setFixedHeight(std::max(band.height(), band.oneLineHeight()));
        return;
    }
    const int size = qRound(look->typeScale * 14);
    setTypeSize(size);
    const int line = noteLineHeight(size);
    // As high as the longest note, so that the picture keeps its size. On a low screen a long note scrolls.
    const qsizetype most = std::clamp(window()->height() / 9 / line, 2, mostNoteLines);
    qsizetype lines = 1;
    for (const QString& note : notes()) {
        if (lines < most)
            lines = std::clamp(noteLines(note, size, std::max(100, width() - 48)).size(), lines, most);
    }
    setFixedHeight(static_cast<int>(lines) * line + 26);
}

} // namespace sortscope
