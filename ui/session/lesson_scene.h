#pragma once

#include "core/files/lesson/lesson.h"

namespace sortscope {

class Workspace;

/// All that is on screen, with the notebook. A lecture keeps its scenes as they are.
Lesson lessonOnScreen(const Workspace& workspace);

/// Sets the comparison, zoom, followed key and views of the lesson's first scene, whose run the session has.
void showScene(const Lesson& lesson, Workspace& workspace);

} // namespace sortscope
