#pragma once

#include "ui/views/view.h"

#include <QObject>

#include <functional>

class QAction;
class QWidget;

namespace sortscope {

/// Long work for the worker thread, on a run that is all its own. What it returns, if anything, is then called on the
/// UI thread.
using Job = std::function<std::function<void()>(const std::shared_ptr<Backend>& backend, const Progress& progress)>;

/// The window, as the tools that are added to it see it.
class WindowHost : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    /// The parent for dialogs.
    virtual QWidget* widget() = 0;
    /// Adds an entry to the Course menu. Its shortcut works everywhere and is on the shortcut sheet.
    virtual void addTool(QAction* action) = 0;

    /// The run on screen. Null only before the first picture.
    virtual std::shared_ptr<const Outline> outline() const = 0;
    virtual Cursor cursor() const = 0;
    virtual ThemeKind theme() const = 0;

    /// Replaces the run, and says so if it cannot run. False then, or if the user chose to keep unsaved notes.
    virtual bool load(const RunSpec& spec, u32 pass = 0) = 0;
    virtual void seek(u32 pass) = 0;
    /// Plays the next pass.
    virtual void stepForward() = 0;
    /// Plays on to the end.
    virtual void play() = 0;
    virtual void showView(ViewKind kind) = 0;
    /// Keeps the results of the passes after the cursor out of sight. Each `true` is undone by one `false`.
    virtual void hideFuture(bool hide) = 0;
    /// Follows an element, or `none`.
    virtual void select(u32 origin) = 0;

    /// Puts a widget beside the main picture, under a title and a close button. The window owns it, and deletes it when
    /// it is closed or replaced.
    virtual void showBeside(const QString& title, QWidget* panel) = 0;

    /// Runs a job with a progress bar and a cancel button, and shows any Error that it throws. If `context` has been
    /// deleted by the end, the result is dropped.
    virtual void runJob(const QString& title, QObject* context, Job job) = 0;
    /// Shows a line of plain text above the picture.
    virtual void notify(const QString& message) = 0;

signals:
    /// outline() is that of a new run.
    void runChanged();
    void cursorChanged();
    void themeChanged();
};

} // namespace sortscope
