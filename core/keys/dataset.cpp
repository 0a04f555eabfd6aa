#include "core/keys/dataset.h"

#include "core/base/error.h"
#include "core/base/parallel.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <utility>

namespace sortscope {
namespace {

constexpr std::array allKeyTypes = {KeyType::Int8,    KeyType::UInt8,  KeyType::Int16, KeyType::UInt16,
                                    KeyType::Int32,   KeyType::UInt32, KeyType::Int64, KeyType::UInt64,
                                    KeyType::Float32, KeyType::Float64};

constexpr std::array<std::string_view, allKeyTypes.size()> keyTypeNames = {
    "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64", "float32", "float64"};

template <class Key>
char* writeKey(Key key, char* out) {
    char* const end = out + Dataset::maxKeyChars;
    if constexpr (std::is_floating_point_v<Key>) {
        if (std::isnan(key))
            return std::copy_n("nan", 3, out);
        // Left to itself, to_chars prefers 1e+05 to 100000.
        const Key size = std::abs(key);
        if (size == 0 || (size >= Key(1e-4) && size <= Key(u64{1} << std::numeric_limits<Key>::digits)))
            return std::to_chars(out, end, key, std::chars_format::fixed).ptr;
        return std::to_chars(out, end, key, std::chars_format::scientific).ptr;
    } else {
        return std::to_chars(out, end, key).ptr;
    }
}

} // namespace

std::span<const KeyType> keyTypes() {
    return allKeyTypes;
}

std::string_view keyTypeName(KeyType type) {
    return keyTypeNames[static_cast<std::size_t>(type)];
}

KeyType parseKeyType(std::string_view name) {
    for (const KeyType type : allKeyTypes) {
        if (keyTypeName(type) == name)
            return type;
    }
    throw InputError(fmt::format("there is no key type \"{}\"; the types are {}", name, fmt::join(keyTypeNames, ", ")));
}

KeyVector emptyKeys(KeyType type) {
    return [type]<std::size_t... Index>(std::index_sequence<Index...>) {
        return std::array{KeyVector(std::in_place_index<Index>)...}[static_cast<std::size_t>(type)];
    }
    (std::make_index_sequence<allKeyTypes.size()>());
}

u32 Dataset::size() const {
    return std::visit([](const auto& values) { return static_cast<u32>(values.size()); }, keys);
}

std::string Dataset::text(u32 origin) const {
    if (words)
        return (*words)[std::get<std::vector<u32>>(keys)[origin]];
    std::array<char, maxKeyChars> buffer{};
    return {buffer.data(), writeText(origin, buffer.data())};
}

char* Dataset::writeText(u32 origin, char* out) const {
    return std::visit([&](const auto& values) { return writeKey(values[origin], out); }, keys);
}

Dataset gatherKeys(const Dataset& data, std::span<const u32> origins) {
    const auto gather = [&]<class Key>(const std::vector<Key>& keys) {
        std::vector<Key> gathered(origins.size());
        parallelFor(static_cast<u32>(origins.size()), 1U << 15, [&](Range range) {
            for (u32 index = range.begin; index < range.end; ++index)
                gathered[index] = origins[index] < keys.size() ? keys[origins[index]] : Key();
        });
        return Dataset{.keys = std::move(gathered), .name = data.name, .words = data.words};
    };
    return std::visit(gather, data.keys);
}

} // namespace sortscope
