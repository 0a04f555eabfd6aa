#pragma once

class QWidget;

namespace sortscope {

/// The arrow keys and Space step through the run, except while a control that needs them has the focus. Qt's own
/// controls, apart from text fields, would lose them to the window's shortcuts. And a key that is held down repeats
/// only the commands that allow it.
void shareKeysWithControls(QWidget& window);

} // namespace sortscope
