#pragma once

#include "app/cli/run_options.h"
#include "ui/window/main_window.h"

namespace sortscope {

/// Completes `start` with the request's backend and the user's folders, and returns when the window has closed. The
/// process must then end, with `status`.
void showWindow(WindowStart start, const RunRequest& request, ExitStatus status,
                const std::function<void(MainWindow&)>& prepare = {});

} // namespace sortscope
