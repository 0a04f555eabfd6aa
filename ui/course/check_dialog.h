#pragma once

#include "core/check/check.h"
#include "ui/session/workspace.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QLabel;
class QPlainTextEdit;
class QScrollArea;
class QSpinBox;

namespace sortscope {

class SceneWidget;

/// Check my kernel: a dump is pasted or opened, and both runs are shown with their difference marked.
class CheckDialog : public QDialog {
    Q_OBJECT

public:
    CheckDialog(QWidget* parent, Workspace& workspace, LoadRun load);

    /// The file is read again at each check, so that a student can mend, run and check again.
    void openFile(const QString& path);
    void saveThreadTable(const QString& path);

protected:
    void showEvent(QShowEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QWidget* makeChoices();
    QWidget* makeButtons();
    RunSpec chosenSpec() const;
    void check();
    void showResult(std::shared_ptr<const CheckedDump> checked, const QString& error);
    QRectF fitPicture();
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
    SceneWidget* picture_ = nullptr;
    QScrollArea* scroll_ = nullptr;
    QPushButton* showButton_ = nullptr;
    /// Empty while the dump is the pasted text.
    QString path_;
    std::shared_ptr<const CheckedDump> checked_;
    /// Counts the checks, so that a slow one cannot replace a later one's result.
    u32 latestCheck_ = 0;
};

} // namespace sortscope
