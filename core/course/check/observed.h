#pragma once

#include "core/course/check/dump.h"
#include "core/sorts/algorithms/catalog.h"
#include "core/sorts/engine/built_in_run.h"

namespace sortscope {

/// A row of a dump in the terms of a run.
struct ObservedRow {
    /// See Observation::ranks.
    std::vector<u32> ranks;
    /// Empty if the dump has keys alone. `none` for a value that is no origin, and beside padding.
    std::vector<u32> origins;
    /// If so, a row of n cells is the start of the array. If not, it is all of the array but its padding.
    bool showsPadding = false;

    bool operator==(const ObservedRow&) const = default;
};

enum class Compared : u8 { Keys, Elements };

/// A dump in the terms of a run, so that rows can be compared as plain integers.
struct Observation {
    u32 n = 0;
    bool descending = false;
    /// By origin: the place of its key among the distinct keys, in the run's order.
    std::vector<u32> ranks;
    u32 paddingRank = 0;
    /// The key that sorts last, NaNs aside. NaN if there is none.
    double lastKey = 0;
    /// By rank: the first origin that has it.
    std::vector<u32> firstOrigins;
    /// By rank, from paddingRank: how the dump prints its padding, and then each number that is no key.
    std::vector<std::string> otherTexts = {"pad"};
    /// One for each of Dump::rows.
    std::vector<ObservedRow> rows;
    /// The dump's cells are indices into the input, not keys.
    bool indicesOnly = false;
    bool hasOrigins = false;

    /// Whether the dump would print two elements alike.
    bool alike(u32 a, u32 b) const { return hasOrigins ? lesser(a, n) == lesser(b, n) : ranks[a] == ranks[b]; }
    bool holds(u32 row, u32 index, u32 origin, Compared compared = Compared::Elements) const;
    /// Those of an array's origins that the row has cells for.
    std::vector<u32> asPrinted(u32 row, std::vector<u32> origins) const;
    /// How many of the row's cells differ from the array, counted up to `limit`.
    u32 differences(u32 row, const std::vector<u32>& origins, Compared compared, u32 limit = none) const;
    bool matches(u32 row, const std::vector<u32>& origins, Compared compared) const {
        return differences(row, origins, compared, 1) == 0;
    }
};

/// Takes the keys out of the dump's rows. With `indicesOnly` false, a dump of indices is still recognised unless the
/// keys could be indices themselves. Throws InputError if the dump's numbers are too rounded to tell the keys apart.
Observation observe(Dump& dump, const Outline& outline, bool indicesOnly);

} // namespace sortscope
