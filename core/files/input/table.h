#pragma once

#include "core/files/input/layout.h"

namespace sortscope {

/// Reads the key column, and the label column if one is asked for.
Dataset readTable(const RawInput& source, const TextLayout& layout, const ReadOptions& options,
                  const Progress& progress);

} // namespace sortscope
