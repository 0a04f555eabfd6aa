#pragma once

#include "core/course/check/check_recording.h"
#include "ui/session/workspace.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QLabel;
class QPlainTextEdit;
class QSpinBox;

namespace sortscope {

/// Opens a dump that was checked with `keepsRows`, at its fault. False as for LoadRun.
bool showCheck(const CheckResult& result, Workspace& workspace, const LoadRun& load);

/// Goes to the first fault of the program on screen, beside the sort that it was compared with.
void showCheck(const CheckedRecording& checked, Workspace& workspace);

/// Check my kernel: a dump is pasted or opened, and judged. Without one, the program on screen is.
class CheckDialog : public QDialog {
    Q_OBJECT

public:
    CheckDialog(QWidget* parent, Workspace& workspace, LoadRun load);

    /// The file is read again at each check, so that a student can mend, run and check again.
    void openFile(const QString& path);
    void saveThreadTable(const QString& path);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeChoices();
    QWidget* makeButtons();
    RunSpec chosenSpec() const;
    void check();
    void checkProgram();
    void showPlaceholder();
    void showLines(QStringList lines, bool hasFault);
    void showResult(std::shared_ptr<const CheckedDump> checked, const QString& error);
    void showInWindow();

    Workspace& workspace_;
    LoadRun load_;
    QComboBox* algorithm_ = nullptr;
    QCheckBox* descending_ = nullptr;
    QComboBox* input_ = nullptr;
    QSpinBox* blockSize_ = nullptr;
    QPlainTextEdit* text_ = nullptr;
    QLabel* headline_ = nullptr;
    QLabel* details_ = nullptr;
    QPushButton* showButton_ = nullptr;
    /// Empty while the dump is the pasted text.
    QString path_;
    std::shared_ptr<const CheckedDump> checked_;
    std::shared_ptr<const CheckedRecording> checkedProgram_;
};

} // namespace sortscope
