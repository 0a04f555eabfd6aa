#pragma once

#include "core/base/progress.h"
#include "core/recorded/program/sources.h"

namespace sortscope {

/// Compiles each unit to LLVM's bitcode, beside its copy, and returns the paths. Throws BuildError.
std::vector<std::string> compileUnits(const ProgramJob& job, const ProgramSources& sources, const Progress& progress);

} // namespace sortscope
