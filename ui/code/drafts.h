#pragma once

#include "ui/code/open_program.h"
#include "ui/session/worker.h"

#include <QLockFile>

namespace sortscope {

/// Keeps a program's unsaved edits on disk, so that the next window finds them after a crash or a kill. Each window
/// with edits has one locked file.
class Drafts : public QObject {
    Q_OBJECT

public:
    /// With no folder it does nothing.
    Drafts(OpenProgram& program, QString folder);

    /// Opens the latest draft that another window left behind; if a program is open, only a draft of that one.
    bool restore();
    /// For a window that closes in the normal way.
    void finish();

signals:
    void failed(const QString& message);

private:
    void mirror();

    OpenProgram& program_;
    QString folder_;
    QString path_;
    std::optional<QLockFile> lock_;
    bool hasFailed_ = false;
    QTimer pause_;
    std::optional<Worker> worker_;
};

} // namespace sortscope
