#include "core/recorded/rows.h"

#include "core/base/parallel.h"

#include <algorithm>
#include <cmath>

namespace sortscope {

Row RowMaker::window(const std::vector<u32>& cells, const Viewport& viewport) {
    Row row{clampedRange(viewport, outline_->length)};
    if (row.range.size() <= viewport.maxElements)
        row.values.assign(cells.begin() + row.range.begin, cells.begin() + row.range.end);
    else
        row.summary = summarise(cells, row.range, viewport);
    return row;
}

Summary RowMaker::summarise(const std::vector<u32>& cells, Range range, const Viewport& viewport) {
    const Outline& run = *outline_;
    if (levels_.empty()) {
        levels_.resize(run.length + run.oddElements.size());
        parallelFor(static_cast<u32>(levels_.size()), 1 << 15, [&](Range part) {
            for (u32 element = part.begin; element < part.end; ++element)
                levels_[element] = run.isPadding(element) ? 1 : run.level(element);
        });
    }
    const u32 columns = std::clamp(viewport.columns, 1U, range.size());
    const u32 levels = greater(viewport.levels, 1);
    Summary summary{std::vector<Summary::Column>(columns), levels, std::vector<u32>(std::size_t{columns} * levels)};
    const auto count = [&](u32 index, u32 element) {
        Summary::Column& column = summary.columns[index];
        const float level = levels_[element];
        if (run.isPadding(element) || std::isnan(level)) {
            ++(std::isnan(level) ? column.nans : column.padding);
            return;
        }
        column.least = column.keys++ == 0 ? level : std::min(column.least, level);
        column.greatest = std::max(column.greatest, level);
        ++summary.density[std::size_t{index} * levels + lesser(static_cast<u32>(level * levels), levels - 1)];
    };
    parallelFor(columns, 16, [&](Range part) {
        for (u32 column = part.begin; column < part.end; ++column) {
            const Range own = partOf(range, column, columns);
            for (const u32 element : std::span(cells).subspan(own.begin, own.size()))
                if (element != none)
                    count(column, element);
        }
    });
    return summary;
}

u32 findElement(const std::vector<u32>& cells, u32 element) {
    const auto found = std::ranges::find(cells, element);
    return found == cells.end() ? none : static_cast<u32>(found - cells.begin());
}

} // namespace sortscope
