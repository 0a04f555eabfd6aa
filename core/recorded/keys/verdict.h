#pragma once

#include "core/recorded/keys/find_sorts.h"

namespace sortscope {

/// The capture's report, with a finding for the first sort that loses a key or leaves its keys unsorted. Where an
/// earlier error explains that, it is told as a part of that error.
ProgramReport judgeSorts(const Capture& capture, const ArrayHistory& history, const std::vector<CapturedSort>& sorts);

} // namespace sortscope
