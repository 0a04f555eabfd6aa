#pragma once

#include "core/model/row.h"

#include <functional>

namespace sortscope {

/// Ranges in ascending order that do not overlap, worked out on demand: there may be millions.
struct RangeList {
    u32 count = 0;
    std::function<Range(u32)> at;
    /// No range is longer.
    u32 longest = none;

    /// The positions in the list of those that reach into `window`.
    Range overlapping(Range window) const;
};

/// [0, length) cut into pieces of `size`. The last may be short.
RangeList evenRanges(u32 length, u32 size);
RangeList listedRanges(std::vector<Range> ranges);

/// The pieces of `size` that the ranges fall into, and the number of each range's first piece.
struct Pieces {
    std::vector<u32> first;
    RangeList list;
};
Pieces piecesOf(const std::vector<Range>& ranges, u32 size);

/// The rows "begin" and "end" of a table, with `extra` behind them.
std::vector<u32> rangeCells(const std::vector<Range>& ranges, const std::vector<u32>& extra = {});

/// Ranges that are chunks. `describe` gives range j's role and label.
struct ChunkSet {
    RangeList ranges;
    std::function<void(u32 j, Chunk& chunk)> describe;

    ChunkSet(RangeList ranges, ChunkRole role);
    ChunkSet(RangeList ranges, std::function<void(u32, Chunk&)> describe);
};

/// How a pass leaves the array cut up.
class Chunking {
public:
    /// Sorted runs of `size`.
    static Chunking runs(u32 length, u32 size);
    /// Runs of `size` that take turns in their direction.
    static Chunking alternatingRuns(u32 length, u32 size, ChunkRole first = ChunkRole::Forward);
    static Chunking unsorted(u32 length);
    /// Ranges that cover the array, none of them empty.
    static Chunking covering(ChunkSet chunks);
    /// Ranges that may be empty. What lies between them is settled.
    static Chunking among(u32 length, std::vector<ChunkSet> chunks);

    /// Sets the row's chunks for its range, unless there are more than `limit`.
    void fill(Row& row, u32 limit) const;
    /// See PassInfo::runLength.
    u32 runLength() const { return runLength_; }

private:
    std::vector<ChunkSet> sets_;
    /// 0 where the one set covers the array.
    u32 gappedLength_ = 0;
    u32 runLength_ = 0;
};

/// Gives the blocks of a launch that work on a window of the array, in ascending order.
using BlockFinder = std::function<std::vector<u32>(Range window)>;

/// Block b works on range b.
BlockFinder blocksOver(RangeList ranges);
/// The element at an index belongs to the thread threadOf(index), counted over the grid.
BlockFinder blocksOfThreads(u32 blockThreads, std::function<u32(u32 index)> threadOf);
/// Thread t works on range t.
BlockFinder blocksOfThreads(u32 blockThreads, RangeList ranges);

} // namespace sortscope
