#pragma once

#include "core/keys/dataset.h"

#include <bit>

namespace sortscope {

std::size_t keyBytes(KeyType type);

/// A key's bits, as an unsigned number.
template <class Key>
u64 bitsOf(Key key) {
    if constexpr (std::is_floating_point_v<Key>)
        return std::bit_cast<std::conditional_t<sizeof(Key) == 4, u32, u64>>(key);
    else
        return static_cast<std::make_unsigned_t<Key>>(key);
}

/// As many whole keys as the bytes hold.
KeyVector keysFromBytes(std::string_view bytes, KeyType type, std::endian order);

/// The keys as they lie in memory.
std::string_view bytesOf(const KeyVector& keys);

} // namespace sortscope
