#pragma once

#include "core/recorded/keys/key_field.h"

namespace sortscope {

/// Finds the keys that have some value.
class KeyIndex {
public:
    explicit KeyIndex(const KeyBits& keys);

    /// The places of the keys with these bits. They follow the order of the input.
    Range placesOf(u64 bits) const;
    u32 originAt(u32 place) const { return origins_[place]; }

private:
    /// By the top bits of their hash, and then by their bits.
    std::vector<u32> origins_;
    KeyBits bits_;
    std::vector<u32> bucketStarts_;
    u32 bucketShift_;
};

} // namespace sortscope
