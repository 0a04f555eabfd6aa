#pragma once

class QWidget;

namespace sortscope {

class Actions;
class Canvas;
class Workspace;

/// The tabs under the main picture. Each follows the same cursor.
QWidget* makeSecondView(Workspace& workspace, const Actions& actions, Canvas* canvas);

} // namespace sortscope
