#pragma once

#include "core/files/lesson/lesson.h"
#include "ui/session/backend_switch.h"

#include <QMainWindow>

namespace sortscope {

class Workspace;

struct WindowStart {
    /// Without data, the window opens on the algorithm's small example.
    RunSpec spec;
    /// Takes the place of `spec`.
    std::optional<Lesson> lesson;
    QString lessonPath;
    /// A file to open after the first picture, as if the user had chosen it.
    QString dataPath;
    /// The files of a program, to show ready to run.
    QStringList programPaths;
    BackendPlan backends;
    u64 memoryBudget = automaticMemoryBudget;
    /// The INI file that remembers the layout and the preferences. If empty, nothing is remembered.
    QString settingsPath;
    /// Where unsaved work waits out a crash. If empty, it is not kept.
    QString recoveryFolder;
};

/// Puts the window's parts together.
class MainWindow : public QMainWindow {
public:
    /// Throws InputError for a run that cannot start.
    explicit MainWindow(const WindowStart& start);
    ~MainWindow() override;

    Workspace& workspace();
    /// See LoadRun.
    bool load(const RunOpener& run, u32 pass = 0);

protected:
    void changeEvent(QEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    struct Parts;

    void buildLayout();
    void bindFiles();
    void bindWindow();
    void arrange();
    void showTitle();
    void escape();
    void restore();
    void remember() const;

    std::unique_ptr<Parts> parts_;
};

} // namespace sortscope
