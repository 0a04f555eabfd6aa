#pragma once

#include <QCoreApplication>

class QWidget;

namespace sortscope {

struct LessonTarget;
class Workspace;

/// Saves the lesson that is open, and stands between its unsaved changes and anything that would lose them.
class LessonSaver {
    Q_DECLARE_TR_FUNCTIONS(LessonSaver)

public:
    LessonSaver(QWidget& window, Workspace& workspace) : window_(window), workspace_(workspace) {}

    /// These return once the file is written, or is not. The window answers input meanwhile.
    void save();
    void saveAs();
    void saveTo(const QString& path);

    /// True if no notes are unsaved, or the user has now saved them or given them up.
    bool mayDropNotes();

private:
    bool canSave();
    /// A lecture does not hold the run on screen until that is in a scene, so the user is asked.
    bool mayLeaveOutRun();
    /// Returns how the file has changed, if that kept it from being written.
    QString write(const LessonTarget& target);

    QWidget& window_;
    Workspace& workspace_;
};

} // namespace sortscope
