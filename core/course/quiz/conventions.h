#pragma once

#include "core/model/outline.h"

// All that a student must be told for a run to have one right answer, a sentence or two each. A question may add more.

namespace sortscope {

/// Those that hold for any algorithm on these keys.
std::vector<std::string> generalConventions(const Outline& outline);
std::vector<std::string> rulesOfSort(const Outline& outline);

} // namespace sortscope
