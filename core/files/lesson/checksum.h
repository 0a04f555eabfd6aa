#pragma once

#include "core/keys/dataset.h"

// Saved lessons hold these values, so neither may ever change. docs/formats.md has the formula.

namespace sortscope {

u64 checksumOfOrigins(std::span<const u32> origins);
u64 checksumOfKeys(const KeyVector& keys);

} // namespace sortscope
