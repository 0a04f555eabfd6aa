#pragma once

class QWidget;

namespace sortscope {

class Workspace;

/// Times the chosen algorithms over growing sizes, beside CUB on a GPU and std::sort.
void showSweepDialog(QWidget* parent, Workspace& workspace);

} // namespace sortscope
