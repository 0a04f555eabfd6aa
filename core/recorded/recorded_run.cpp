#include "core/recorded/recorded_run.h"

#include "core/base/parallel.h"

#include <algorithm>
#include <cmath>

namespace sortscope {

Row RecordedRun::row(u32 pass, const Viewport& viewport, const Progress& /*progress*/) {
    const Recording::Pass& recorded = recording_->passes.at(pass);
    Row row{clampedRange(viewport, outline()->length)};
    if (row.range.size() <= viewport.maxElements)
        row.values.assign(recorded.cells.begin() + row.range.begin, recorded.cells.begin() + row.range.end);
    else
        row.summary = summarise(recorded.cells, row.range, viewport);

    const u32 stride = row.summary ? row.range.size() / static_cast<u32>(row.summary->columns.size()) : 1;
    const std::vector<u32>& differences = recorded.differences;
    for (auto next = std::ranges::lower_bound(differences, row.range.begin);
         next != differences.end() && *next < row.range.end;
         next = std::lower_bound(next, differences.end(), *next + stride))
        row.differences.push_back(*next);
    return row;
}

Frame RecordedRun::frame(u32 pass, const Viewport& viewport, Logging /*logging*/, const Progress& progress) {
    const BufferInfo array{.name = outline()->arrays.front(), .length = outline()->length};
    return {outline(),
            pass,
            viewport,
            {{array, row(pass - lesser(pass, 1), viewport, progress), row(pass, viewport, progress)}}};
}

u32 RecordedRun::locate(u32 pass, u32 origin, const Progress& /*progress*/) {
    const std::vector<u32>& cells = recording_->passes.at(pass).cells;
    const auto found = std::ranges::find(cells, origin);
    return found == cells.end() ? none : static_cast<u32>(found - cells.begin());
}

Summary RecordedRun::summarise(const std::vector<u32>& cells, Range range, const Viewport& viewport) {
    const Outline& run = *outline();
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

RunOpener recordedRun(Recording recording) {
    const auto shared = std::make_shared<const Recording>(std::move(recording));
    return {shared->outline->spec, [shared](const auto&...) { return std::make_unique<RecordedRun>(shared); }};
}

} // namespace sortscope
