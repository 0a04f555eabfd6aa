#pragma once

class QWidget;

namespace sortscope {

class Actions;
class Workspace;

/// The element that the user follows: where it came from, which thread has it, its partner and its path so far.
QWidget* makeElementPanel(Workspace& workspace, const Actions& actions);

} // namespace sortscope
