#pragma once

class QString;

namespace sortscope {

class WindowHost;

/// Adds the kernel check, the network lab, the quiz and the worksheets to the window's Course menu. The lab keeps
/// its network in the settings file, unless the path is empty.
void installCourseTools(WindowHost& host, const QString& settingsPath);

} // namespace sortscope
