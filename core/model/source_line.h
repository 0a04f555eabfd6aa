#pragma once

#include "core/base/ints.h"

#include <compare>

namespace sortscope {

/// A line of a user's program.
struct SourceLine {
    /// An index into ProgramReport::files, or `none` where the line is not known.
    u32 file = none;
    /// Counted from 1, as a compiler does.
    u32 number = 0;

    bool isKnown() const { return file != none; }
    auto operator<=>(const SourceLine&) const = default; // NOLINT(modernize-use-nullptr): clang-tidy 14 sees a 0
};

} // namespace sortscope
