#pragma once

#include "core/recorded/keys/find_sorts.h"

namespace sortscope {

/// Data that may be the keys of a sort, with what speaks for that.
struct SortGuess {
    CapturedSort sort;
    /// The share of the keys that the result has.
    double kept = 0;
    /// It has enough of them to be their result, and not a table.
    bool isResult = false;
    bool hasChanged = false;
    bool isReordered = false;
    bool wasSorted = false;
    /// How often its values were compared with each other, and whether that is often for their number.
    u64 comparisons = 0;
    bool wasCompared = false;
    /// The times at which its arrays changed.
    Range busy;

    bool isUploaded() const { return sort.input.time % 2 == 1; }
    bool sortsUnsorted() const { return sort.isSorted && sort.isPermutation && isReordered; }
};

/// For each arrival that looks like the input of a sort, the likeliest result. Its passes are not set.
std::vector<SortGuess> guessSorts(const Capture& capture, const ArrayHistory& history, const KeyChoice& choice);

} // namespace sortscope
