#pragma once

#include "core/recorded/program/read_log.h"

namespace sortscope {

/// One finding for each cause: the errors in the order in which they happened, then the notes.
std::vector<Finding> findingsOf(const EmulatorLog& log);

} // namespace sortscope
