#pragma once

#include "ui/session/workspace.h"

namespace sortscope {

class Actions;
class PictureArea;

/// Adds the kernel check, the network lab, the quiz and the worksheets to the window's Course menu. The lab keeps
/// its network in the settings file, unless the path is empty.
void installCourseTools(Workspace& workspace, const Actions& actions, PictureArea& pictures, const LoadRun& load,
                        const QString& settingsPath);

} // namespace sortscope
