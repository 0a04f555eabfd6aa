#pragma once

class QObject;

namespace sortscope {

/// Looks after every dialog of the application while `owner` lives: it fits the screen, and when it closes, the keys go
/// to the window behind it.
void keepDialogs(QObject* owner);

} // namespace sortscope
