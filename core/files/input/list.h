#pragma once

#include "core/files/input/read.h"

namespace sortscope {

/// What stands inside the brackets, if the text is `[3, 1]`, `array([3, 1], dtype=int8)`, `int a[] = {3, 1};` or the
/// like. Throws InputError for a bracket that does not close, and for an array that is declared with another size.
std::optional<std::string_view> bracketedList(const RawInput& source, std::string_view text);

/// Reads `text`, a part of the source, as keys between spaces, commas, semicolons and line ends. In brackets, or where
/// the options ask for a list, nothing is in doubt.
Dataset readList(const RawInput& source, std::string_view text, bool bracketed, const ReadOptions& options,
                 const Progress& progress);

} // namespace sortscope
