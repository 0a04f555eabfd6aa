#pragma once

class QString;
class QWidget;

namespace sortscope {

class Actions;
class Session;
class Workspace;

/// Above two compared pictures: the first run's name, and the pickers for the second's algorithm and settings.
QWidget* makeCompareBar(Workspace& workspace, const Actions& actions);

/// Starts a comparison with a relative of the algorithm, if it has one, or ends it.
void setComparing(Workspace& workspace, bool comparing);

/// Of the second run, which must be on screen.
QString rivalTitle(const Session& session);

} // namespace sortscope
