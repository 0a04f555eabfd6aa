#pragma once

#include "core/model/moment.h"

namespace sortscope {

/// One merge, as far as the threads that share it have come.
struct MergeTrace {
    /// How many keys are taken from each run. As a cell of the grid, the next key of each.
    struct Point {
        u32 left = 0;
        u32 right = 0;

        u32 diagonal() const { return left + right; }
    };

    /// One thread's binary search along a diagonal, and its walk from there.
    struct Share {
        u32 block = 0;
        u32 thread = 0;
        u32 diagonal = 0;
        /// The bounds of the search: the least and the most keys that may still come from the left run.
        u32 low = 0;
        u32 high = 0;
        std::vector<Point> probes;
        /// How many keys it has merged by comparing them, and whether it has yet to compare any.
        u32 merged = 0;
        bool goesOn = false;

        bool isFound() const { return low == high; }
        Point at(u32 left) const { return {left, diagonal - left}; }
    };

    /// An index into Frame::buffers, and the two runs in it.
    u32 buffer = 0;
    Range left;
    Range right;
    /// By diagonal.
    std::vector<Share> shares;
    /// An index into `shares`: the search that is under way at the cursor, or `none`.
    u32 current = none;
    /// The left run and then the right, with `none` for keys out of view. Empty for a long merge.
    std::vector<u32> origins;
    /// One point for each diagonal. Empty unless all the keys are known.
    std::vector<Point> path;

    u32 total() const { return left.size() + right.size(); }
};

/// The merge of the thread at the cursor, or else of the block that has the followed key, or else the first, in the
/// latest step that has one.
std::optional<MergeTrace> traceMerge(const Frame& frame, const Moment& moment, u32 followed);

} // namespace sortscope
