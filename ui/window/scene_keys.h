#pragma once

class QWidget;

namespace sortscope {

class Actions;
class RunEditor;
class Workspace;

/// Makes the Scenes menu work, and the keys that clickers send.
void bindScenes(QWidget& window, const Actions& actions, Workspace& workspace, RunEditor& editor);

} // namespace sortscope
