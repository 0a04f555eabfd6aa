#pragma once

#include "core/model/outline.h"

namespace sortscope {

/// All that a student must be told for a run to have one right answer, a sentence or two each.
std::vector<std::string> conventionsOf(const Outline& outline);

} // namespace sortscope
