#pragma once

#include "core/files/input/read.h"

namespace sortscope {

/// Returns false to end the scan.
using TokenSink = std::function<bool(std::string_view token)>;

/// Goes through the key tokens of a list or a column, from the start each time. They point into the source.
using TokenScan = std::function<void(const TokenSink&)>;

/// The mark that the first telling token uses. `1,234` and `1.234` tell nothing; where there are only such, the one
/// that `usual` is the mark of is taken as a fraction, and the other is ambiguous.
char findDecimalMark(const RawInput& source, const TokenScan& scan, char usual);

/// --decimal comma and --decimal point.
std::vector<Reading> decimalReadings();

/// Offers to read without the line of `place`, and with it.
AmbiguousInput firstLineInDoubt(const RawInput& source, const char* place, std::string_view doubt);

/// Converts every token: to the type that is asked for, or else to the first that holds them all, or else to words.
Dataset collectKeys(const RawInput& source, const TokenScan& scan, const ReadOptions& options, char decimalMark,
                    const Progress& progress);

/// Tells the options' listener what was taken. `column` is empty for a list, and `body` for a binary file.
void reportReading(const RawInput& source, const ReadOptions& options, const Dataset& data, std::string_view column,
                   std::string_view body = {});

/// Throws InputError for more keys than any algorithm takes.
void checkKeyCount(const RawInput& source, u64 count);

} // namespace sortscope
