#pragma once

#include "core/keys/dataset.h"
#include "core/model/spec.h"

namespace sortscope {

/// Whether all keys are integers from 0 up.
bool hasDecimalDigits(const Dataset& data);

/// The powers of ten at whose digit some keys differ, ascending. Needs hasDecimalDigits.
std::vector<u64> differingDecimalPlaces(const Dataset& data);

/// " inverted" or the like, where these bits of the codes are not the keys' own. `flipped` are those of them that an
/// integer's code has the other way round.
std::string flipOfBits(const RunSpec& spec, u64 bits, u64 flipped);

/// What a student must know to find the digits of these keys, where they are not plain numbers from 0 up.
void addRulesForBits(const Dataset& data, std::vector<std::string>& rules);

} // namespace sortscope
