#pragma once

class QWidget;

namespace sortscope {

class Actions;
class Workspace;

/// The pickers for the algorithm and the input, and the ways to show the run to others.
QWidget* makeTopBar(Workspace& workspace, const Actions& actions);

/// The step and play buttons, the timeline and the speed. A presentation keeps the timeline and a hint.
QWidget* makeTransport(Workspace& workspace, const Actions& actions);

} // namespace sortscope
