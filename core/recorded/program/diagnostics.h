#pragma once

#include "core/recorded/program/sources.h"

namespace sortscope {

/// The errors in what clang or the emulator printed. One inside a library's header goes to the user's line that led
/// there, and one that comes of what the emulator lacks says so.
std::vector<Diagnostic> readDiagnostics(std::string_view printed, const ProgramSources& sources);

} // namespace sortscope
