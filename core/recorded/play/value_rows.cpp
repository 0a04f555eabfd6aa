#include "core/recorded/play/value_rows.h"

#include "core/base/parallel.h"
#include "core/recorded/play/chunks.h"
#include "core/recorded/rows.h"

#include <algorithm>

namespace sortscope {

bool ValueRow::suits(const Playback& playback) {
    const CapturedSort& sort = *playback.sort;
    return sort.isNoted && sort.isPermutation && !sort.sortsIndices && playback.outline->length == sort.n() &&
           playback.outline->scale.leastOrigin != none;
}

ValueRow::ValueRow(const Playback& playback, u32 region, u32 time)
    : playback_(&playback), array_(playback.trail->regions()[region].array), time_(time), levels_(playback.outline->n) {
    const CapturedSort& sort = *playback.sort;
    const KeyField& field = sort.field;
    parallelFor(sort.n(), 1 << 15, [&](Range part) {
        const ArrayHistory::Content content =
            playback.recording->history.read(array_, {part.begin * field.stride, part.end * field.stride}, time);
        // A scale finds its ends among the keys that it is given.
        KeyBits values = field.read(content.bytes);
        KeyScale scale = playback.outline->scale;
        for (u32* end : {&scale.leastOrigin, &scale.greatestOrigin})
            values.push_back(sort.keys[std::exchange(*end, static_cast<u32>(values.size()))]);
        const Dataset data{field.typed(values)};
        const std::span own = std::span(levels_).subspan(part.begin, part.size());
        for (u32 index = 0; index < own.size(); ++index)
            own[index] = std::clamp(scale.level(data, index), 0.0F, 1.0F);
        for (const std::vector<Range>* blanks : {&content.unwritten, &content.filled})
            for (const Range bytes : *blanks)
                std::fill(own.begin() + bytes.begin / field.stride, own.begin() + divideUp(bytes.end, field.stride),
                          -1);
    });
}

Row ValueRow::summary(const Viewport& viewport) const {
    const Range range = clampedRange(viewport, playback_->outline->length);
    return {range, {}, summarise(range, viewport, [&](u32 index) { return levels_[index]; })};
}

std::vector<Chunk> ValueRow::chunks() const {
    const KeyField& field = playback_->sort->field;
    KeyBits ranks = field.read(playback_->recording->history, array_, {0, playback_->outline->n}, time_);
    parallelFor(playback_->outline->n, 1 << 16, [&](Range part) {
        for (u64& bits : std::span(ranks).subspan(part.begin, part.size()))
            bits = field.rank(bits);
    });
    return sortedRuns(*playback_, std::move(ranks));
}

} // namespace sortscope
