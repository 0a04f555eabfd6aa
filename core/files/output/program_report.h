#pragma once

#include "core/files/output/json.h"
#include "core/recorded/play/program_run.h"

namespace sortscope {

/// A few sentences: what ran, which keys were found, and whether they ended up sorted.
std::string verdictText(const ProgramRecording& recording);

/// The findings as a compiler prints its errors, and a last line with the verdict. Without the program's output.
std::string reportText(const ProgramRecording& recording);

/// A table of what each line's accesses cost.
std::string lineCostsText(const ProgramReport& report);

/// See docs/your-cuda.md.
Json reportJson(const ProgramRecording& recording);

} // namespace sortscope
