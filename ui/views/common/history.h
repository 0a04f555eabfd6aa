#pragma once

#include "ui/views/common/sheet.h"

namespace sortscope {

/// The array after each of some neighbouring passes.
struct History {
    struct Entry {
        std::shared_ptr<const Row> row;
        /// Where the followed element stands, or `none`.
        u32 selectedAt = none;
    };

    Viewport viewport;
    u32 selected = none;
    Range passes;
    std::vector<Entry> entries;

    const Entry& after(u32 pass) const { return entries[pass - passes.begin]; }
};

/// At most `wanted` passes round the cursor, and fewer for a long array, since each may have to be run.
Range affordablePasses(const Gathering& gathering, u32 wanted);

/// Takes from `previous` whatever it has.
History gatherHistory(const Gathering& gathering, const Viewport& viewport, Range passes, const History* previous);

} // namespace sortscope
