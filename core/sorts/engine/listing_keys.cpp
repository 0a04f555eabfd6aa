#include "core/sorts/engine/listing_keys.h"

#include <QString>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

namespace sortscope {
namespace {

struct CKeyType {
    const char* name;
    const char* least;
    const char* greatest;
    /// For printf, and for a literal.
    const char* conversion;
    const char* suffix;
};

CKeyType cKeyTypeOf(const Dataset& data) {
    switch (data.words ? KeyType::Int32 : data.type()) {
    case KeyType::UInt32: return {"unsigned", "0", "UINT_MAX", "u", "u"};
    case KeyType::Int64: return {"long long", "LLONG_MIN", "LLONG_MAX", "lld", ""};
    case KeyType::UInt64: return {"unsigned long long", "0", "ULLONG_MAX", "llu", "u"};
    case KeyType::Float32: return {"float", "-INFINITY", "INFINITY", "g", "f"};
    case KeyType::Float64: return {"double", "-INFINITY", "INFINITY", "g", ""};
    default: return {"int", "INT_MIN", "INT_MAX", "d", ""};
    }
}

/// Only letters, digits and harmless ASCII stand for themselves. It is one line, and ends in a quote.
std::string cStringOf(const std::string& text) {
    std::string quoted = "\"";
    for (const char32_t character : QString::fromStdString(text).toUcs4()) {
        const std::string bytes = QString::fromUcs4(&character, 1).toStdString();
        if (character == '"' || character == '\\' || character == '?')
            quoted += '\\' + bytes;
        else if ((character >= ' ' && character <= '~') || QChar::isLetterOrNumber(character))
            quoted += bytes;
        else
            for (const char byte : bytes)
                quoted += fmt::format("\\{:03o}", static_cast<u8>(byte));
    }
    return quoted + '"';
}

template <class Key>
std::string cLiteralOf(Key key, const CKeyType& type) {
    if constexpr (std::is_floating_point_v<Key>) {
        if (!std::isfinite(key))
            return std::isnan(key) ? "NAN" : key < 0 ? type.least : type.greatest;
        const std::string text = fmt::to_string(key);
        return text + (text.find_first_of(".e") == std::string::npos ? ".0" : "") + type.suffix;
    } else {
        // C reads a minus and a number, and this number is too large.
        if (sizeof(Key) == 8 && std::is_signed_v<Key> && key == std::numeric_limits<Key>::min())
            return type.least;
        return fmt::to_string(+key) + type.suffix;
    }
}

/// The least precision from 6 up at which printf gives every key exactly.
template <class Key>
int exactPrecision(const std::vector<Key>& keys) {
    int precision = 6;
    const auto survives = [&](Key key) {
        const std::string text = fmt::format("{:.{}g}", key, precision);
        Key read = 0;
        std::from_chars(text.data(), text.data() + text.size(), read);
        return read == key || std::isnan(key);
    };
    while (precision < std::numeric_limits<Key>::max_digits10 && !std::ranges::all_of(keys, survives))
        ++precision;
    return precision;
}

} // namespace

Blanks orderBlanks(const Dataset& data, bool descending) {
    const CKeyType type = cKeyTypeOf(data);
    Blanks blanks = {{"Key", type.name},
                     {"order", descending ? ">" : "<"},
                     {"direction", descending ? "descending" : "ascending"},
                     {"padding", descending ? type.least : type.greatest}};
    if (descending)
        blanks["descending"];
    const auto describe = [&]<class Key>(const std::vector<Key>& keys) {
        blanks["Bits"] = sizeof(Key) == 8 ? "unsigned long long" : "unsigned";
        blanks["sign-bit"] = fmt::format("{:#x}u", u64{1} << (8 * sizeof(Key) - 1));
        if constexpr (std::is_floating_point_v<Key>) {
            blanks["floating"];
            if (std::ranges::any_of(keys, [](Key key) { return std::isnan(key); })) {
                blanks["padding"] = "NAN";
                // The bits that radix sort gives it. Which digits it skips depends on them.
                blanks["nan"] = descending ? "1" : sizeof(Key) == 8 ? "ULLONG_MAX - 1" : "UINT_MAX - 1";
            }
        } else if constexpr (std::is_signed_v<Key>) {
            if (std::ranges::any_of(keys, [](Key key) { return key < 0; }))
                blanks["negative"];
        }
    };
    std::visit(describe, data.keys);
    return blanks;
}

Blanks inputBlanks(const Dataset& data) {
    const CKeyType type = cKeyTypeOf(data);
    Blanks blanks = {{"name", cStringOf(data.name)}};
    if (data.size() == 0)
        blanks["empty"];
    else if (data.words)
        for (const std::string& word : *data.words)
            blanks["words"] += cStringOf(word) + ",\t";
    const auto write = [&]<class Key>(const std::vector<Key>& keys) {
        std::string& list = blanks["keys"];
        for (const Key key : keys)
            list += cLiteralOf(key, type) + ",\t";
        if constexpr (std::is_floating_point_v<Key>)
            blanks["format"] = fmt::format("%.{}{}", exactPrecision(keys), type.conversion);
        else
            blanks["format"] = fmt::format("%{}", type.conversion);
    };
    std::visit(write, data.keys);
    return blanks;
}

} // namespace sortscope
