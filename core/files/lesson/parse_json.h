#pragma once

#include "core/files/input/raw_input.h"
#include "core/files/lesson/node.h"

namespace sortscope {

/// Of text that is known to be UTF-8. Throws InputError, with the place where it can.
LessonJson parseLessonJson(const RawInput& text);

} // namespace sortscope
