#pragma once

#include "core/files/input/layout.h"

namespace sortscope {

/// JSON records, JSON Lines, or arrays of rows, columns or strings, as a table with one column for each field. Empty
/// for any other text, a plain array of numbers included. Throws InputError for records that are not valid JSON.
std::optional<LaidOutText> tableOfJson(const RawInput& source, const ReadOptions& options);

} // namespace sortscope
