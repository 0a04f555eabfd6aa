#pragma once

#include "core/files/input/read.h"
#include "core/files/lesson/lesson.h"
#include "ui/session/worker.h"

#include <QCoreApplication>

class QMimeData;
class QWidget;

namespace sortscope {

struct ImportQuestion;
class CodeDesk;
class RunEditor;
class Workspace;

/// Brings in programs, data and lessons from files, drops and the clipboard. The reading is done in jobs.
class Importer {
    Q_DECLARE_TR_FUNCTIONS(Importer)

public:
    Importer(QWidget& window, Workspace& workspace, RunEditor& editor, CodeDesk& code);

    void askForFile();
    /// One file of any kind, or the files of one program.
    void openFiles(const QStringList& paths);
    /// A lesson inside the program.
    void openBuiltIn(const QString& path);

    static bool canTake(const QMimeData& content);
    /// Files or some text, which messages will call by `name`.
    void take(const QMimeData& content, const std::string& name);

    /// Shows a lesson at once, and checks its small runs in the background.
    void startOnLesson(const Lesson& lesson, const QString& path);

private:
    /// Called anew for each try, so that no file is held while a dialog is open, and an edit to it counts.
    using Loader = std::function<RawInput()>;

    void open(Loader load, const QString& path);
    /// The body of a job: it runs on the job's thread, and what it returns on the window's. `seen` is the table in
    /// which the user chose the columns.
    std::function<void()> read(const Loader& load, const RawInput& source, ReadOptions options,
                               const std::optional<TablePreview>& seen, const Progress& progress);
    void ask(const Loader& load, const ImportQuestion& question);
    /// Part of a job. Its reply, if it has one, tells the user what is wrong with that run.
    Worker::Reply check(const Lesson& lesson, u32 index, const std::shared_ptr<Backend>& backend,
                        const Progress& progress);
    /// Those on screen, in idle time and without a progress bar, which would disturb a lecture.
    void checkLargeRuns();

    QWidget& window_;
    Workspace& workspace_;
    RunEditor& editor_;
    CodeDesk& code_;
    QString folder_;
    std::shared_ptr<JobState> checking_;
    /// Last, so that its thread stops before anything that its jobs use is destroyed.
    Worker checker_;
};

} // namespace sortscope
