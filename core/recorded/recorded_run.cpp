#include "core/recorded/recorded_run.h"

#include <algorithm>

namespace sortscope {

Row RecordedRun::row(u32 pass, const Viewport& viewport, const Progress& /*progress*/) {
    const Recording::Pass& recorded = recording_->passes.at(pass);
    Row row = rows_.window(recorded.cells, viewport);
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
    return findElement(recording_->passes.at(pass).cells, origin);
}

RunOpener recordedRun(Recording recording) {
    const auto shared = std::make_shared<const Recording>(std::move(recording));
    return {shared->outline->spec, [shared](const auto&...) { return std::make_unique<RecordedRun>(shared); }};
}

} // namespace sortscope
