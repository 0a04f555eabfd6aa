#pragma once

#include "core/base/parallel.h"
#include "core/model/outline.h"
#include "core/model/row.h"

#include <algorithm>
#include <cmath>

namespace sortscope {

inline constexpr float paddingLevel = 2;

/// `levelAt` gives for each index its key's level, `paddingLevel`, or less than 0 where nothing is written.
template <class LevelAt>
Summary summarise(Range range, const Viewport& viewport, const LevelAt& levelAt) {
    const u32 columns = std::clamp(viewport.columns, 1U, range.size());
    const u32 levels = greater(viewport.levels, 1);
    Summary summary{std::vector<Summary::Column>(columns), levels, std::vector<u32>(std::size_t{columns} * levels)};
    const auto count = [&](u32 number, float level) {
        Summary::Column& column = summary.columns[number];
        if (level == paddingLevel || std::isnan(level)) {
            ++(std::isnan(level) ? column.nans : column.padding);
        } else if (level >= 0) {
            column.least = column.keys++ == 0 ? level : std::min(column.least, level);
            column.greatest = std::max(column.greatest, level);
            ++summary.density[std::size_t{number} * levels + lesser(static_cast<u32>(level * levels), levels - 1)];
        }
    };
    parallelFor(columns, 16, [&](Range part) {
        for (u32 column = part.begin; column < part.end; ++column) {
            const Range own = partOf(range, column, columns);
            for (u32 index = own.begin; index < own.end; ++index)
                count(column, levelAt(index));
        }
    });
    return summary;
}

/// Makes rows of arrays that lie in the host's memory.
class RowMaker {
public:
    explicit RowMaker(std::shared_ptr<const Outline> outline) : outline_(std::move(outline)) {}

    /// `cells` has an element or `none` for each of the outline's cells. The row has no chunks.
    Row window(const std::vector<u32>& cells, const Viewport& viewport);

private:
    Summary summariseElements(const std::vector<u32>& cells, Range range, const Viewport& viewport);

    std::shared_ptr<const Outline> outline_;
    /// By element, once a summary has needed them.
    std::vector<float> levels_;
};

/// Its index, or `none`.
u32 findElement(const std::vector<u32>& cells, u32 element);

} // namespace sortscope
