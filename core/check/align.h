#pragma once

#include "core/check/reference.h"

namespace sortscope {

enum class Compared : u8 { Keys, Elements };

/// Which pass each row of a dump stands for.
struct Alignment {
    /// For the leading rows that are right.
    std::vector<u32> passes;
    /// If a row is wrong, the passes that it and the rows after it most likely stand for.
    std::vector<u32> guesses;

    bool allRight() const { return guesses.empty(); }
};

/// Compares the rows of a dump with rows of origins.
class RowMatcher {
public:
    RowMatcher(const Dump& dump, const Observation& seen, u32 n) : dump_(dump), seen_(seen), n_(n) {}

    /// A row without its padding gets the missing cells from `expected`, so that its indices are the array's.
    ObservedRow filledOut(u32 row, const std::vector<u32>& expected) const;
    bool cellMatches(const ObservedRow& row, const std::vector<u32>& expected, u32 index, Compared compared) const;
    /// How many cells differ, counted up to `limit`.
    u32 differences(u32 row, const std::vector<u32>& expected, Compared compared, u32 limit = none) const;

    /// Rows may leave out passes, and repeat them.
    Alignment align(Reference& reference, Compared compared) const;

    /// The pass from `first` on that moves elements and comes nearest to the row.
    u32 nearestPass(Reference& reference, u32 row, u32 first) const;

private:
    std::vector<u32> matchInOrder(Reference& reference, Compared compared, bool repeats) const;
    std::vector<u32> passesByLabel(const Reference& reference, bool startsWithInput) const;

    const Dump& dump_;
    const Observation& seen_;
    u32 n_;
};

} // namespace sortscope
