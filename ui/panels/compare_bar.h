#pragma once

class QWidget;

namespace sortscope {

class Actions;
class Workspace;

/// Above two compared pictures: the first run's name, and the pickers for the second's algorithm and settings.
QWidget* makeCompareBar(Workspace& workspace, const Actions& actions);

/// Starts a comparison with a relative of the algorithm, if it has one, or ends it.
void setComparing(Workspace& workspace, bool comparing);

} // namespace sortscope
