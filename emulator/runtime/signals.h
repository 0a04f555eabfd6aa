#pragma once

namespace sortscope::emulated {

/// From now on a crash, or a request to stop, ends the log with a fault that names the line.
void catchSignals();

} // namespace sortscope::emulated
