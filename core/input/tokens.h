#pragma once

#include "core/input/read.h"

namespace sortscope {

/// Returns false to end the scan.
using TokenSink = std::function<bool(std::string_view token)>;

/// Goes through the key tokens of a list or a column, from the start each time. They point into the source.
using TokenScan = std::function<void(const TokenSink&)>;

/// Whether it is a number with either decimal mark.
bool isNumeric(std::string_view token);

/// The mark that the first telling token uses. `1,234` and `1.234` tell nothing; where there are only such, the one
/// that `usual` is the mark of is taken as a fraction, and the other is refused as ambiguous.
char findDecimalMark(const Source& source, const TokenScan& scan, char usual);

/// Converts every token, to `type` or else to the first type that holds them all.
KeyVector collectKeys(const Source& source, const TokenScan& scan, std::optional<KeyType> type, char decimalMark,
                      const Progress& progress);

/// Throws InputError for more keys than any algorithm takes.
void checkKeyCount(const Source& source, u64 count);

} // namespace sortscope
