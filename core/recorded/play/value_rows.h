#pragma once

#include "core/model/row.h"
#include "core/recorded/play/playback.h"

namespace sortscope {

/// A buffer of a recording from a GPU, by its values alone. Finding out which key each value is takes seconds for
/// millions of them, and a summary does not need it.
class ValueRow {
public:
    /// Not for a sort with padding, indices or lost keys, where a value does not say what a cell is.
    static bool suits(const Playback& playback);

    ValueRow(const Playback& playback, u32 region, u32 time);

    /// For a range of more than `viewport.maxElements`. It has no chunks.
    Row summary(const Viewport& viewport) const;
    std::vector<Chunk> chunks() const;

private:
    const Playback* playback_;
    u32 array_;
    u32 time_;
    /// By index. Negative where nothing is written.
    std::vector<float> levels_;
};

} // namespace sortscope
