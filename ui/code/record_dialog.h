#pragma once

#include "ui/session/workspace.h"

class QDialog;

namespace sortscope {

/// Asks for a command, records it on this machine's GPU, saves the lesson, and calls `open` with its path. Nothing runs
/// before the user presses Record.
QDialog* makeRecordDialog(QWidget& window, Workspace& workspace, std::function<void(const QString& path)> open);

} // namespace sortscope
