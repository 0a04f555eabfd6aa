#pragma once

#include "core/base/ints.h"

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace sortscope {

enum class KeyType : u8 { Int8, UInt8, Int16, UInt16, Int32, UInt32, Int64, UInt64, Float32, Float64 };

/// One alternative for each KeyType, in the same order.
using KeyVector = std::variant<std::vector<std::int8_t>, std::vector<u8>, std::vector<std::int16_t>, std::vector<u16>,
                               std::vector<std::int32_t>, std::vector<u32>, std::vector<std::int64_t>, std::vector<u64>,
                               std::vector<float>, std::vector<double>>;

constexpr bool isFloatType(KeyType type) {
    return type >= KeyType::Float32;
}

std::span<const KeyType> keyTypes();
/// "int32", "uint8", "float64" and so on.
std::string_view keyTypeName(KeyType type);
/// Throws InputError, listing the names.
KeyType parseKeyType(std::string_view name);
/// An empty vector of that type, to fill through std::visit.
KeyVector emptyKeys(KeyType type);

/// The arguments of generate().
struct KeyRecipe {
    std::string shape = "small";
    u32 n = 16;
    KeyType type = KeyType::Int32;
    u64 seed = 1;

    bool operator==(const KeyRecipe&) const = default;
};

/// The user's input, bit for bit. Everything else refers to it by origin: an index into `keys`.
struct Dataset {
    /// The most characters that a number takes as text.
    static constexpr std::size_t maxKeyChars = 32;

    KeyVector keys;
    /// A label for each key, or empty.
    std::vector<std::string> labels;
    /// A few words for menus and titles: "16 random keys", "rainfall.csv".
    std::string name;
    /// Where the keys are words: the different words in their order. Each key is then a uint32 index into it, since
    /// kernels sort numbers.
    std::shared_ptr<const std::vector<std::string>> words;
    /// Set while the keys are as generate() made them, so that a lesson need not hold them.
    std::optional<KeyRecipe> recipe;

    u32 size() const;
    KeyType type() const { return static_cast<KeyType>(keys.index()); }
    /// "words", or the type's name.
    std::string_view typeName() const { return words ? "words" : keyTypeName(type()); }
    /// The word, or the shortest text that reads back as the same key; "nan", "inf" and "-inf" where not finite.
    std::string text(u32 origin) const;
    /// Writes the number at `out`, and returns its end. For a word, that is its rank.
    char* writeText(u32 origin, char* out) const;
};

/// The keys of these origins, without labels, and 0 for any origin past the last.
Dataset gatherKeys(const Dataset& data, std::span<const u32> origins);

} // namespace sortscope
