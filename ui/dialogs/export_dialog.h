#pragma once

#include "ui/dialogs/export_order.h"

#include <QDialog>
#include <QTimer>

class QCheckBox;
class QComboBox;
class QDoubleSpinBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QPushButton;
class QSpinBox;
class QStackedWidget;

namespace sortscope {

class ScenePreview;
struct JobState;

/// Every format, view and range of passes in one place, beside a preview. It keeps its choices between uses.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    ExportDialog(QWidget* parent, Workspace& workspace);

    /// Opens on the run, the position and the look that are on screen.
    void begin();
    void accept() override;
    void done(int result) override;

signals:
    /// A lesson is saved by whoever keeps its notes.
    void lessonChosen(const QString& path);

private:
    enum class Span : u8 { Moment, All, Range, Scenes };

    void addFields();
    void addPreview();
    QString extension() const;
    bool isLessonFormat() const;
    /// A lesson and a program stand for the whole run.
    bool picksPasses() const;
    /// Null for a lesson or a data format.
    const PictureFormatInfo* pictureFormat() const;
    Span span() const;
    bool takesScenes() const;
    /// For scenes, their numbers.
    Range passes() const;
    QString path() const;
    ExportRequest request() const;
    PictureRequest pictureRequest() const;
    void offerScenes();

    void formatChosen();
    void pathEdited();
    void browse();
    void refresh();
    void showFields();
    void showProblem(const QString& problem);
    void requestPreview();
    void dropPreview();
    bool mayOverwrite();

    Workspace& workspace_;
    QFormLayout* form_ = nullptr;
    QComboBox* format_ = nullptr;
    QComboBox* view_ = nullptr;
    QComboBox* span_ = nullptr;
    QWidget* range_ = nullptr;
    QSpinBox* from_ = nullptr;
    QSpinBox* to_ = nullptr;
    QCheckBox* steps_ = nullptr;
    QWidget* size_ = nullptr;
    QSpinBox* width_ = nullptr;
    QSpinBox* height_ = nullptr;
    QComboBox* theme_ = nullptr;
    QCheckBox* caption_ = nullptr;
    QCheckBox* legend_ = nullptr;
    QCheckBox* handout_ = nullptr;
    QDoubleSpinBox* seconds_ = nullptr;
    QComboBox* cells_ = nullptr;
    QLineEdit* path_ = nullptr;
    QLabel* status_ = nullptr;
    QPushButton* accept_ = nullptr;
    QPushButton* copy_ = nullptr;

    QStackedWidget* previews_ = nullptr;
    ScenePreview* picture_ = nullptr;
    QPlainTextEdit* text_ = nullptr;
    QTimer previewDelay_;
    std::shared_ptr<JobState> previewJob_;
    /// The file name that was last proposed, which may be replaced as long as the user has not changed it.
    QString proposedName_;
};

} // namespace sortscope
