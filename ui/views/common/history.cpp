#include "ui/views/common/history.h"

#include <algorithm>

namespace sortscope {
namespace {

u32 findSelected(const Gathering& gathering, u32 pass, const Row& row) {
    const u32 origin = gathering.data.request.selected;
    if (origin == none)
        return none;
    const auto found = std::ranges::find(row.values, origin);
    return found != row.values.end() ? row.range.begin + static_cast<u32>(found - row.values.begin())
                                     : gathering.run.locate(pass, origin, gathering.progress);
}

} // namespace

Range affordablePasses(const Gathering& gathering, u32 wanted) {
    const u32 length = gathering.outline().length;
    const u32 count = greater(2, lesser(wanted, length <= 1U << 14 ? 160 : length <= 1U << 21 ? 12 : 6));
    // A long array looks only one pass ahead: running further would take the engine far from the cursor.
    return windowAround(gathering.pass(), count, {0, gathering.outline().lastPass() + 1},
                        length <= 1U << 14 || count < 4 ? count / 2 : count - 2);
}

History gatherHistory(const Gathering& gathering, const Viewport& viewport, Range passes, const History* previous) {
    History history{viewport, gathering.data.request.selected, passes, {}};
    for (u32 pass = passes.begin; pass < passes.end; ++pass) {
        const bool known = previous && previous->viewport == viewport && previous->passes.contains(pass);
        History::Entry entry = known ? previous->after(pass) : History::Entry();
        if (!known)
            entry.row = std::make_shared<const Row>(gathering.run.row(pass, viewport, gathering.progress));
        if (!known || previous->selected != history.selected)
            entry.selectedAt = findSelected(gathering, pass, *entry.row);
        history.entries.push_back(std::move(entry));
    }
    return history;
}

} // namespace sortscope
