#pragma once

#include "core/base/progress.h"
#include "core/recorded/capture.h"
#include "core/recorded/program/job.h"

namespace sortscope {

/// Builds a user's program and runs it on the CPU, in a process of its own but with the user's rights. Call it only
/// when the user asks for that. A program that crashes or reaches a limit gives a capture too.
///
/// Throws BuildError, InputError for a file that cannot be read, SystemError and Cancelled.
std::shared_ptr<const Capture> runProgram(const ProgramJob& job, const Progress& progress = {});

} // namespace sortscope
