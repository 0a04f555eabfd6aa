#pragma once

#include "core/recorded/keys/history.h"

namespace sortscope {

/// The bits of keys, each in the low bytes of its number.
using KeyBits = std::vector<u64>;

/// Where the keys lie in an array: in every cell, or in one member of every struct.
struct KeyField {
    KeyType type = KeyType::Int32;
    u32 stride = 4;
    u32 offset = 0;

    bool operator==(const KeyField&) const = default;

    u32 bytes() const;
    bool isFloat() const { return isFloatType(type); }
    bool isNan(u64 bits) const;
    /// A number that orders as the key does. Both zeros have the same.
    u64 rank(u64 bits) const;
    std::string text(u64 bits) const;
    /// Whether it is the greatest or the least of its type, or an infinity.
    bool isExtreme(u64 bits) const;

    KeyBits read(std::string_view cells) const;
    KeyBits read(const ArrayHistory& history, u32 array, Range cells, u32 time) const;
    KeyVector typed(std::span<const u64> keys) const;

    struct Hit {
        u32 cell = none;
        u64 bits = 0;
    };
    /// The cell whose key a load or store covers, if any.
    Hit hitBy(const Access& access) const;
};

/// The same for the same keys in any order.
u64 unorderedHash(std::span<const u64> keys);

/// How many keys are greater than the one before, and how many less. A NaN may stand anywhere.
struct Slopes {
    u64 rises = 0;
    u64 falls = 0;
};
Slopes slopesOf(const KeyField& field, std::span<const u64> keys);

/// The indices whose key is less than the one before (greater, if `descending`). A NaN may stand anywhere.
std::vector<u32> findDescents(const KeyField& field, std::span<const u64> keys, bool descending);

/// Those of `keys` that have no partner in `others`, ascending by their bits.
KeyBits unmatched(KeyBits keys, KeyBits others);

} // namespace sortscope
