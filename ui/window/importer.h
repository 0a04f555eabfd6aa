#pragma once

#include "core/input/read.h"
#include "core/lesson/lesson.h"

#include <QCoreApplication>

class QMimeData;
class QWidget;

namespace sortscope {

class RunEditor;
class Workspace;

/// Brings in data and lessons from files, drops and the clipboard. The reading is done in jobs.
class Importer {
    Q_DECLARE_TR_FUNCTIONS(Importer)

public:
    Importer(QWidget& window, Workspace& workspace, RunEditor& editor)
        : window_(window), workspace_(workspace), editor_(editor) {}

    void askForFile();
    void openFile(const QString& path);

    static bool canTake(const QMimeData& content);
    /// A file or some text, which messages will call by `name`.
    void take(const QMimeData& content, const std::string& name);

    /// Shows a lesson at once, and checks its recording in the background.
    void startOnLesson(const Lesson& lesson, const QString& path);

private:
    void open(std::function<Source()> load, const QString& path);
    /// The body of a job: it runs on the job's thread, and what it returns on the window's.
    std::function<void()> read(const Source& source, const std::optional<TablePreview>& preview,
                               const ReadOptions& options, const Progress& progress);
    void askHowToRead(const Source& source, const std::optional<TablePreview>& preview, const ReadOptions& tried,
                      const QString& problem);

    QWidget& window_;
    Workspace& workspace_;
    RunEditor& editor_;
    QString folder_;
};

} // namespace sortscope
