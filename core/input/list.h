#pragma once

#include "core/input/read.h"

namespace sortscope {

/// What stands inside the brackets, if the text is `[3, 1]`, `array([3, 1], dtype=int8)`, `int a[] = {3, 1};` or the
/// like. Throws InputError for a list whose bracket does not close at its end.
std::optional<std::string_view> bracketedList(const Source& source);

/// Reads `text`, a part of the source, as numbers between spaces, commas, semicolons and line ends.
KeyVector readList(const Source& source, std::string_view text, bool bracketed, const ReadOptions& options,
                   const Progress& progress);

} // namespace sortscope
