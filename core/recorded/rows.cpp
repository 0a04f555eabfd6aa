#include "core/recorded/rows.h"

#include <algorithm>

namespace sortscope {

Row RowMaker::window(const std::vector<u32>& cells, const Viewport& viewport) {
    Row row{clampedRange(viewport, outline_->length)};
    if (row.range.size() <= viewport.maxElements)
        row.values.assign(cells.begin() + row.range.begin, cells.begin() + row.range.end);
    else
        row.summary = summariseElements(cells, row.range, viewport);
    return row;
}

Summary RowMaker::summariseElements(const std::vector<u32>& cells, Range range, const Viewport& viewport) {
    const Outline& run = *outline_;
    if (levels_.empty()) {
        levels_.resize(run.length + run.oddElements.size());
        parallelFor(static_cast<u32>(levels_.size()), 1 << 15, [&](Range part) {
            for (u32 element = part.begin; element < part.end; ++element)
                levels_[element] = run.isPadding(element) ? paddingLevel : run.level(element);
        });
    }
    return summarise(range, viewport, [&](u32 index) { return cells[index] == none ? -1 : levels_[cells[index]]; });
}

u32 findElement(const std::vector<u32>& cells, u32 element) {
    const auto found = std::ranges::find(cells, element);
    return found == cells.end() ? none : static_cast<u32>(found - cells.begin());
}

} // namespace sortscope
