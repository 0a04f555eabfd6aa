#include "ui/panels/note_editor.h"

#include "ui/session/workspace.h"

#include <QScopedValueRollback>

namespace sortscope {

NoteEditor::NoteEditor(Workspace& workspace) : workspace_(workspace) {
    setObjectName("note");
    setAccessibleName(tr("Note for this pass"));
    setTabChangesFocus(true);
    // Dropped files are for the window.
    setAcceptDrops(false);
    connect(this, &QPlainTextEdit::textChanged, this, [this] {
        if (!refreshing_)
            workspace_.notebook.setNote(pass_, toPlainText());
    });
    connect(&workspace.notebook, &Notebook::changed, this, &NoteEditor::refresh);
    connect(&workspace.player, &Player::moved, this, &NoteEditor::refresh);
    connect(&workspace.look, &Look::changed, this, &NoteEditor::refresh);
    refresh();
}

void NoteEditor::edit() {
    workspace_.player.setPlaying(false);
    workspace_.look.change([](Preferences& look) { look.showNote = true; });
    setFocus();
    moveCursor(QTextCursor::End);
}

void NoteEditor::focusOutEvent(QFocusEvent* event) {
    QPlainTextEdit::focusOutEvent(event);
    if (event->reason() != Qt::PopupFocusReason && event->reason() != Qt::ActiveWindowFocusReason)
        workspace_.look.change([](Preferences& look) { look.showNote = false; });
}

void NoteEditor::refresh() {
    const Look& look = workspace_.look;
    const QScopedValueRollback guard(refreshing_, true);
    const QString note = workspace_.notebook.note(workspace_.mainPass());
    // Setting the text also clears the undo history, which must not reach from one pass's note into another's.
    if (std::exchange(pass_, workspace_.mainPass()) != workspace_.mainPass() || note != toPlainText())
        setPlainText(note);
    setPlaceholderText(look->presenting ? QString()
                                        : tr("No note for this pass. Press N to write one, and Esc when done."));
    const int size = qRound(look->typeScale * (look->presenting ? std::max(18, window()->height() / 38) : 14));
    if (font().pixelSize() != size) {
        setFont(sceneFont(Face::Regular, size));
        setFixedHeight(3 * fontMetrics().lineSpacing() + 24);
    }
    setHidden(!look->showNote && !hasFocus() && workspace_.notebook.notes().empty());
}

} // namespace sortscope
