#pragma once

#include "core/model/frame.h"

namespace sortscope {

/// Whether the event makes two elements change places.
inline bool exchanges(const Event& event) {
    return event.kind == EventKind::Swap || (event.kind == EventKind::Comparator && event.outcome);
}

/// Does to a window what the event did to its buffer. A swap in registers shows at once, ahead of its stores.
void applyEvent(const Event& event, const BufferInfo& buffer, Row& row);

/// Fills in Step::ticks, from the events.
void listTicks(Frame& frame);

} // namespace sortscope
