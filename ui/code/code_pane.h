#pragma once

#include "ui/code/far_line.h"
#include "ui/code/report_panel.h"
#include "ui/code/run_marks.h"

class QLineEdit;
class QSplitter;

namespace sortscope {

/// The open program beside the picture: its files, what its run says about their lines, and its report.
class CodePane : public QWidget {
    Q_OBJECT

public:
    CodePane(Workspace& workspace, const Actions& actions, OpenProgram& program, ProgramRunner& runner);

    /// Of the file in view. Null while no program is open.
    MarkedEditor* editor() const;
    void beginFinding();
    /// Shows the document, with the text cursor there. Both count from 0.
    void edit(const SourceDocument& document, int line, int column);
    Seeker& seeker() { return seeker_; }

protected:
    void resizeEvent(QResizeEvent*) override { applyLook(); }

private:
    QWidget* makeFindBar();
    void showDocument(const SourceDocument& document);
    void showTabs();
    void applyLook();
    void fitReport();
    void showErrors();
    void showMarks();
    void showFarLine();
    void showStatus();
    void follow();
    void reveal(const FileLines& place);
    void seek(u32 line, bool isInMargin);
    /// The document's number in the run on screen, or `none` unless it has the very text that ran.
    u32 fileOf(const SourceDocument& document) const;
    bool isTyping() const;

    Workspace& workspace_;
    OpenProgram& program_;
    ProgramRunner& runner_;
    Seeker seeker_;
    QTabBar* tabs_;
    QStackedWidget* editors_;
    FarLine* farLine_ = new FarLine;
    QLabel* status_;
    QWidget* conflict_;
    QLineEdit* sought_;
    QWidget* findBar_;
    ReportPanel* report_;
    QSplitter* halves_;
    /// The user has chosen how high the report is.
    bool isDivided_ = false;
    std::vector<Diagnostic> errors_;
    /// What was last scrolled to, so that the text stays where the user puts it.
    FileLines followed_;
    /// The pane's size, and its type's.
    std::pair<QSize, int> fittedTo_;
};

} // namespace sortscope
