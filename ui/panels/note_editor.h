#pragma once

#include <QPlainTextEdit>

namespace sortscope {

class Workspace;

/// The note of the scene or the pass, under the picture. It is there while a lesson has notes, or once the user asks
/// for it.
class NoteEditor : public QPlainTextEdit {
public:
    explicit NoteEditor(Workspace& workspace);

    /// Shows it and puts the text cursor at the end of the note.
    void edit();

protected:
    void focusInEvent(QFocusEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;
    void showEvent(QShowEvent* event) override;
    /// Its type and its height depend on the height of the window.
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void refresh();
    /// Those that take turns here.
    QStringList notes() const;
    void setTypeSize(int size);
    void fitNotes();

    Workspace& workspace_;
    /// The pass and the scene whose note it holds.
    std::pair<unsigned, unsigned> owner_;
    bool refreshing_ = false;
};

} // namespace sortscope
