#pragma once

namespace sortscope {

/// Ends the process if it is still there after a moment. Some work cannot be cancelled, such as the
/// start of CUDA, and nobody should wait for its result after the window has closed. A file that is being written is
/// waited for, until it is whole or gone.
void quitSoon(int status = 0);

} // namespace sortscope
