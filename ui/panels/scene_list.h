#pragma once

class QWidget;

namespace sortscope {

class Actions;
class Workspace;

/// The scenes of a lecture, with the buttons that edit them. A click shows one, and a drag moves it. It is hidden for
/// any other lesson.
QWidget* makeSceneList(Workspace& workspace, const Actions& actions);

} // namespace sortscope
