#pragma once

#include <filesystem>

// The files that this process has read, so that none of its outputs replaces one.

namespace sortscope {

/// "-" is standard input, which may be a file too.
void rememberInputFile(const std::filesystem::path& path);

/// Under any of its names: links count.
bool isInputFile(const std::filesystem::path& path);

} // namespace sortscope
