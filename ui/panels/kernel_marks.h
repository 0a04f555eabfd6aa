#pragma once

#include "core/model/outline.h"
#include "ui/scene/theme.h"

namespace sortscope {

/// For each pass, its kernel's number in order of first launch, so that the timeline and the pass list mark it alike.
std::vector<u8> kernelNumbers(const Outline& outline);

QColor kernelColor(u8 number, const Theme& theme);

} // namespace sortscope
