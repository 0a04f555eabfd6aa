#pragma once

#include "core/sorts/plan/algorithm_info.h"

// A run's keys as C.

namespace sortscope {

/// Their type, their order and their padding. Keys that an `int` holds become `int`, and words their ranks.
Blanks orderBlanks(const Dataset& data, bool descending);

/// The keys themselves, and how to print them. The user's text appears only inside quotes.
Blanks inputBlanks(const Dataset& data);

} // namespace sortscope
