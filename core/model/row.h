#pragma once

#include "core/base/ints.h"

#include <optional>
#include <string>
#include <vector>

namespace sortscope {

/// The part of the array that a view shows, and how finely.
struct Viewport {
    /// Clamped to the array.
    Range range = {0, none};
    /// A range of up to this many elements comes back as elements, and a longer one as a summary.
    u32 maxElements = 1024;
    /// The summary's width, at most. Also bounds the chunks and tasks that come back.
    u32 columns = 1024;
    /// The summary's height.
    u32 levels = 128;

    bool operator==(const Viewport&) const = default;

    /// Every element and every chunk.
    static Viewport everything() { return {{0, none}, none, none, 0}; }
};

/// The viewport's range, within an array of this length.
inline Range clampedRange(const Viewport& viewport, u32 length) {
    const u32 end = lesser(viewport.range.end, length);
    return {lesser(viewport.range.begin, end), end};
}

/// Every element of a range, reduced to columns. Nothing is sampled.
struct Summary {
    struct Column {
        /// The levels (see KeyScale) of the least and the greatest key. Meaningless where `keys` is 0.
        float least = 0;
        float greatest = 0;
        /// How many of its cells hold a number, a NaN, and padding. Any others are not written yet.
        u32 keys = 0;
        u32 nans = 0;
        u32 padding = 0;

        bool operator==(const Column&) const = default;
    };

    /// Column c starts at range.begin + c * range.size() / columns.size().
    std::vector<Column> columns;
    u32 levels = 0;
    /// At [column * levels + l]: how many of the column's keys stand at a level from l / levels to (l + 1) / levels.
    std::vector<u32> density;

    bool operator==(const Summary&) const = default;
};

enum class ChunkRole : u8 {
    Open,    ///< Still to be sorted: a task, a bucket, the input.
    Forward, ///< A run that is, or is being, sorted in the run's direction.
    Reverse, ///< The same, against the run's direction.
    Settled, ///< No task will touch it again.
};

struct Chunk {
    Range range;
    ChunkRole role = ChunkRole::Open;
    /// A bucket's name: "< p1", "7". Mostly empty.
    std::string label;

    bool operator==(const Chunk&) const = default;
};

/// A window of one buffer at one moment.
struct Row {
    Range range;
    /// Origins, or a table's numbers row by row, with `none` where nothing is written yet. Empty if summarised.
    std::vector<u32> values;
    std::optional<Summary> summary;
    /// The chunks that overlap the range, in order and without gaps. Only the array as it stands has chunks, and they
    /// are left out where there are more of them than columns.
    std::vector<Chunk> chunks;
    /// How many chunks overlap the range, also where they are left out.
    u32 chunkCount = 0;
    /// The indices at which the run differs from its reference, ascending. A summary has the first of each column.
    std::vector<u32> differences;

    bool operator==(const Row&) const = default;
};

} // namespace sortscope
