#pragma once

#include "core/recorded/gpu/traced_sorts.h"

namespace sortscope {

/// Adds a sort's launches to a capture, with the stretches of memory that they use as its arrays, and nothing else of
/// the process. `hasResult` says that the sort ran to its end.
void cutOutSort(const ProcessTrace& trace, const TracedSort& sort, bool hasResult, Capture& capture);

/// The same for launches in which no keys were found. All that they change becomes tables.
void cutOutLaunches(const ProcessTrace& trace, const std::vector<u32>& passes, Capture& capture);

} // namespace sortscope
