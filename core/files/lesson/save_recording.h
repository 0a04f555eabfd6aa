#pragma once

#include "core/recorded/play/program_run.h"

namespace sortscope {

/// Throws now what saveRecording() would, since the program may run long. `inputs` may be any words.
void checkRecordingPath(const std::string& path, const std::vector<std::string>& inputs);

/// As a lesson.
void saveRecording(const std::shared_ptr<const ProgramRecording>& recording, const std::string& path);

} // namespace sortscope
