#pragma once

#include "core/keys/dataset.h"

#include <bit>

namespace sortscope {

std::size_t keyBytes(KeyType type);

/// As many whole keys as the bytes hold.
KeyVector keysFromBytes(std::string_view bytes, KeyType type, std::endian order);

/// The keys as they lie in memory.
std::string_view bytesOf(const KeyVector& keys);

} // namespace sortscope
