#pragma once

#include "core/course/quiz/worksheet.h"
#include "ui/session/workspace.h"

#include <QDialog>

class QCheckBox;
class QLabel;
class QLineEdit;
class QMenu;
class QSpinBox;

namespace sortscope {

class ScenePreview;

/// Makes worksheets for the window's algorithm and settings, and any others, with a preview of the first.
class WorksheetDialog : public QDialog {
    Q_OBJECT

public:
    WorksheetDialog(QWidget* parent, Workspace& workspace);

    /// Writes the answer key beside it.
    void save(const QString& path);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeForm();
    WorksheetRequest request() const;
    void followWindow();
    void refresh();
    void chooseFile();

    Workspace& workspace_;
    QLineEdit* title_ = nullptr;
    QSpinBox* variants_ = nullptr;
    QSpinBox* keys_ = nullptr;
    QSpinBox* seed_ = nullptr;
    /// Their actions are in the order of algorithms() and of questionKinds.
    QMenu* others_ = nullptr;
    QMenu* kinds_ = nullptr;
    QCheckBox* ownKeys_ = nullptr;
    QCheckBox* showKey_ = nullptr;
    QLabel* error_ = nullptr;
    ScenePreview* preview_ = nullptr;
    QPushButton* saveButton_ = nullptr;
    /// The algorithm that the number of keys was chosen for.
    std::string algorithm_;
};

} // namespace sortscope
