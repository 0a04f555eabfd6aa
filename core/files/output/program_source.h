#pragma once

#include "core/model/program_report.h"

namespace sortscope {

/// Writes a program's first file to `path`, and its others beside it, where they may replace nothing. Returns all the
/// paths. Throws InputError, or what OutputFile throws.
std::vector<std::string> saveProgramSource(const ProgramReport& report, const std::string& path);

} // namespace sortscope
