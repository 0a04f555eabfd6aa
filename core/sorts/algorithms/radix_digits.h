#pragma once

#include "core/keys/dataset.h"

namespace sortscope {

/// Whether all keys are integers from 0 up.
bool hasDecimalDigits(const Dataset& data);

/// The powers of ten at whose digit some keys differ, ascending. Needs hasDecimalDigits.
std::vector<u64> differingDecimalPlaces(const Dataset& data);

/// What a student must know to find the digits of these keys, where they are not plain numbers from 0 up.
void addRulesForBits(const Dataset& data, std::vector<std::string>& rules);

} // namespace sortscope
