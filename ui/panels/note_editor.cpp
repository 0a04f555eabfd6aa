#include "ui/panels/note_editor.h"

#include "ui/chrome/widgets.h"
#include "ui/session/workspace.h"

#include <QScopedValueRollback>

#include <algorithm>

namespace sortscope {
namespace {

constexpr int mostNoteLines = 5;

} // namespace

NoteEditor::NoteEditor(Workspace& workspace) : workspace_(workspace) {
    named(this, "note", tr("Note for this pass"));
    setTabChangesFocus(true);
    // Dropped files are for the window.
    setAcceptDrops(false);
    connect(this, &QPlainTextEdit::textChanged, this, [this] {
        if (!refreshing_)
            workspace_.notebook.setNote(pass_, toPlainText());
    });
    for (const auto slot : {&NoteEditor::refresh, &NoteEditor::fitNotes}) {
        connect(&workspace.notebook, &Notebook::changed, this, slot);
        connect(&workspace.look, &Look::changed, this, slot);
    }
    connect(&workspace.notebook, &Notebook::changed, this,
            [this] { setHidden(!hasFocus() && workspace_.notebook.notes().empty()); });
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
    setHidden(workspace_.notebook.notes().empty());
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
    const QString note = withheld ? QString() : workspace_.notebook.note(workspace_.mainPass());
    // Setting the text also clears the undo history, which must not reach from one pass's note into another's.
    if (std::exchange(pass_, workspace_.mainPass()) != workspace_.mainPass() || note != toPlainText())
        setPlainText(note);
    if (withheld != isReadOnly())
        setReadOnly(withheld);
    const bool silent = withheld || (workspace_.look->presenting && !hasFocus());
    setPlaceholderText(silent       ? QString()
                       : hasFocus() ? tr("Write a note for this pass, and press Esc when done.")
                                    : tr("No note for this pass. Press N to write one."));
    setRole(this, note.isEmpty() && silent ? "blank" : "");
}

void NoteEditor::fitNotes() {
    const Look& look = workspace_.look;
    const int size = qRound(look->typeScale * (look->presenting ? std::max(18, window()->height() / 38) : 14));
    // Through a style sheet, since a change of role or theme undoes setFont() on a widget that has been shown.
    if (const QString sheet = QString("#note { font-size: %1px; }").arg(size); sheet != styleSheet())
        setStyleSheet(sheet);
    const QFontMetrics metrics(sceneFont(Face::Regular, size));
    // As high as the longest note, so that the picture keeps its size from pass to pass.
    const QRect room(0, 0, std::max(100, width() - 48), 0);
    const int line = metrics.lineSpacing();
    int tallest = line;
    for (const auto& [pass, text] : workspace_.notebook.notes()) {
        if (tallest < mostNoteLines * line)
            tallest = std::max(tallest, metrics.boundingRect(room, Qt::TextWordWrap, qs(text)).height());
    }
    // On a low screen the picture comes first, and a long note scrolls.
    const int lines = std::clamp(window()->height() / (look->presenting ? 5 : 9) / line, 2, mostNoteLines);
    setFixedHeight(std::min(tallest, lines * (line + 1)) + 26);
}

} // namespace sortscope
