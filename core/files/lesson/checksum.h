#pragma once

#include "core/keys/dataset.h"

namespace sortscope {

/// Of keys, or of origins as uint32. Saved lessons hold it, so it may never change. docs/formats.md has the formula.
u64 checksumOf(const KeyVector& values);

} // namespace sortscope
