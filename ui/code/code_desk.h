#pragma once

#include "ui/code/code_pane.h"
#include "ui/code/drafts.h"

class QDialog;

namespace sortscope {

/// A user's own CUDA in the window: the commands that open, save, run and close it, and the pane that shows it.
class CodeDesk : public QObject {
    Q_OBJECT

public:
    /// The window is to lay out pane() and cover().
    CodeDesk(QWidget& window, Workspace& workspace, const Actions& actions, LoadRun load, ReviseRun revise,
             const QString& recoveryFolder);

    /// These files make one program. Nothing is compiled or run.
    void openFiles(const QStringList& paths);
    /// Brings back edits that a crash cut off, if there are any.
    void recover();
    /// True if no edits are unsaved, or the user has now saved them or given them up.
    bool mayDropEdits();
    /// The window closes in the normal way, so there is nothing to recover.
    void finish() { drafts_.finish(); }

    QWidget* pane() const { return pane_; }
    /// It stands in for the pictures until a program that was opened has run, since they are of something else.
    QWidget* cover() const { return cover_; }
    bool isOpen() const { return program_.isOpen(); }
    bool covers() const { return covers_; }
    /// Of the program's first file, or empty.
    QString title() const { return isOpen() ? program_.documents().front()->title() : QString(); }
    bool hasEdits() const { return program_.hasEdits(); }

signals:
    /// Any of the above.
    void changed();
    /// A recording from the GPU has been saved, and is to be opened.
    void recorded(const QString& path);

private:
    void bind();
    void enableActions();
    void show(SourceDocuments documents);
    void editKernel();
    void openShownSource();
    bool save(SourceDocument& document);
    bool saveAs(SourceDocument& document);
    bool saveEdits();

    QWidget& window_;
    Workspace& workspace_;
    const Actions& actions_;
    OpenProgram program_;
    Drafts drafts_;
    ProgramRunner runner_;
    CodePane* pane_;
    QWidget* cover_;
    QDialog* recordDialog_ = nullptr;
    bool covers_ = false;
};

} // namespace sortscope
