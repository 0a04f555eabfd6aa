#pragma once

#include "core/recorded/program/read_log.h"

namespace sortscope {

/// The cell of its array that a fault is about.
std::optional<std::int64_t> faultIndex(const Capture& capture, const ProgramFault& fault);

/// What happened, and what a beginner can do about it.
std::string explainFault(const EmulatorLog& log, const ProgramFault& fault);

} // namespace sortscope
