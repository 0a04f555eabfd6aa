#pragma once

#include "core/course/check/way.h"

namespace sortscope {

/// How far a way explains a dump, in which rows may leave out passes, and repeat them.
struct Fit {
    Way way;
    /// For each of the leading rows that are right: the passes after which the array looks like it.
    std::vector<Range> passes;

    u32 rightRows() const { return static_cast<u32>(passes.size()); }
    /// One pass for each right row.
    std::vector<u32> rightPasses() const;
    /// The passes that can move keys, and that no row shows.
    std::vector<u32> unshownPasses() const;
};

Fit fitWay(Way way, const Observation& seen, Compared compared, const Progress& progress);

/// Calls `visit` with the array after each pass from 0, until that returns false.
void replay(const Way& way, const Observation& seen, const Progress& progress,
            const std::function<bool(u32 pass, const Arrangement&)>& visit);

/// Whether the row has the elements that `expected` has, in any order inside each bucket.
bool sameInBuckets(const Observation& seen, u32 row, const Arrangement& expected, const std::vector<Range>& buckets);

/// What the wrong row may stand for.
struct Candidate {
    const Way* way = nullptr;
    /// The pass of the row before, and its own.
    u32 from = 0;
    u32 pass = 0;
    /// The passes after `from`, up to `pass`, that can move keys.
    u32 movingPasses = 0;
    /// With only the cells that the row prints.
    Arrangement expected;
    u32 wrongCells = 0;
    /// Every key is in the right bucket of a scatter.
    bool rightBuckets = false;

    // The evidence.
    /// The row's label names the pass.
    bool labelled = false;
    /// How many of the next rows follow this way.
    u32 confirmed = 0;
    /// How many of two counts agree: that of the rows, and one in their labels.
    u32 counts = 0;
    /// The row is far nearer to this pass than to any other.
    bool nearest = false;
};

struct WrongRow {
    u32 row = 0;
    /// Those with the best evidence, each with another expected row. Empty if the rows do not show the pass.
    std::vector<Candidate> candidates;
};

/// The fits have equally many right rows. The wrong row is the next, unless one of the last repeats the row before it
/// where a pass is due. It is the number of rows if none is wrong. The candidates point into `fits`.
WrongRow findWrongRow(const std::vector<Fit>& fits, const Dump& dump, const Observation& seen,
                      const Progress& progress);

} // namespace sortscope
