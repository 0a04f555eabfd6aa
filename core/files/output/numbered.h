#pragma once

#include "core/base/ints.h"

#include <string>
#include <vector>

// Exports with a file for each pass.

namespace sortscope {

inline constexpr u32 maxSeriesFiles = 2000;

/// Whether the file's name has `%d` or `%03d`. Folders are taken as they are, and so is a `%d` that starts a word.
bool isNumbered(const std::string& path);

/// The files that an export writes, and those that it removes.
struct Series {
    std::vector<std::string> paths;
    /// The rest of a longer series, of which `paths` replace a part. Left there, it would pass for part of the new one.
    std::vector<std::string> outdated;

    /// "3 files, p0.png to p2.png", and what was removed.
    std::string summary() const;
};

/// What becomes of the rest of a longer series.
enum class Leftovers : u8 {
    /// For an export of only some passes, which may be meant to patch the others.
    Refuse,
    Remove,
};

/// A name that is not numbered gives one file. Throws InputError if it refuses leftovers, naming them.
Series planSeries(const std::string& path, Range numbers, Leftovers leftovers);

} // namespace sortscope
