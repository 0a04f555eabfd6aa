#pragma once

#include "core/base/ints.h"

#include <string>

namespace sortscope {

/// Whether the file's name has `%d` or `%03d`, which asks for a file for each pass. Folders are taken as they are.
bool isNumbered(const std::string& path);

/// With the number in that place, if there is one.
std::string numberedPath(const std::string& path, u32 number);

} // namespace sortscope
