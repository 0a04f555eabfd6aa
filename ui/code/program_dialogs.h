#pragma once

#include "core/recorded/play/program_run.h"
#include "core/recorded/program/job.h"

class QWidget;

namespace sortscope {

/// Arguments, input, -I, -D, the version of C++ and the time limit. Nothing if the user cancels.
std::optional<ProgramJob> askForOptions(QWidget* parent, ProgramJob options);

/// Shows what was found, and lets the user correct it and rename arrays.
std::optional<KeyChoice> askForKeyChoice(QWidget* parent, const ProgramRecording& recording);

} // namespace sortscope
