#pragma once

#include "core/base/error.h"
#include "core/recorded/gpu/process_trace.h"
#include "core/recorded/play/program_run.h"

namespace sortscope {

/// The program ran, but there is no sort to keep. what() says why.
struct NothingRecorded : InputError {
    using InputError::InputError;
};

/// How a recorded command went.
struct CommandEnd {
    std::string command;
    /// One of the two.
    std::optional<int> exitStatus;
    int signal = 0;
    /// The user named a kernel, so its launches are kept even if no keys are found.
    bool hasChosenKernel = false;
};

/// The sorts of the process that has the largest, with that one shown. There is a log for each of the command's
/// processes that used CUDA. Throws NothingRecorded.
std::shared_ptr<const ProgramRecording> recordingOf(std::span<const std::string_view> logs, const CommandEnd& end);

} // namespace sortscope
