#pragma once

#include "core/check/dump.h"
#include "core/run/run.h"

namespace sortscope {

/// A row of a dump in the terms of a run.
struct ObservedRow {
    /// See Observation::ranks.
    std::vector<u32> ranks;
    /// Empty if the dump has keys alone. `none` for a value that is no origin, and beside padding.
    std::vector<u32> origins;
};

/// A dump in the terms of a run, so that rows can be compared as plain integers.
struct Observation {
    /// By origin: the place of its key among the distinct keys, in the run's order. A number in the dump that is no key
    /// gets a rank above paddingRank.
    std::vector<u32> ranks;
    u32 paddingRank = 0;
    /// By rank: the first origin that has it.
    std::vector<u32> firstOrigins;
    /// One for each of Dump::rows.
    std::vector<ObservedRow> rows;
    /// The dump's cells are indices into the input, not keys.
    bool indicesOnly = false;
    bool hasOrigins = false;
};

/// With `indicesOnly` false, a dump of indices is still recognised unless the keys could be indices themselves.
/// Throws InputError if the dump's numbers are too rounded to tell the keys apart.
Observation observe(const Dump& dump, Run& run, bool indicesOnly);

} // namespace sortscope
