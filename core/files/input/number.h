#pragma once

#include "core/keys/dataset.h"

#include <optional>

namespace sortscope {

/// A number as it was written, before it has a key type.
struct Number {
    /// The nearest double.
    double real = 0;
    /// It is a whole number below 2^64 in size, which `negative` and `magnitude` give exactly. True for 3.0 and 1e3.
    bool whole = false;
    bool negative = false;
    u64 magnitude = 0;
    /// It was written as digits alone, or in hex: with no decimal mark and no exponent.
    bool plain = false;
    /// It is finite, and not zero, but a double would make it infinite or zero.
    bool outOfRange = false;
};

/// One whole token: 12, +12, a typographic minus, 0x1F, 1.5e3, 2., 1.5f, 1,234.5, nan, -inf, Infinity. Empty for
/// anything else.
std::optional<Number> parseNumber(std::string_view token, char decimalMark = '.');

inline bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

/// A token taken apart: "-$5" is "-5" and "$", and "30 ms" is "30" and "ms". Nothing is checked.
struct Amount {
    explicit Amount(std::string_view token);

    std::string number;
    std::string unit;
};

/// A common unit or currency: ms, KiB, %, EUR.
bool isUnit(std::string_view text);
/// A number with either decimal mark, perhaps with a unit. A unit that is not common needs a space before it.
bool isAmount(std::string_view cell);
/// An amount, or what stands in the place of one: 1O, 12:30, N/A, #DIV/0!.
bool isValue(std::string_view cell);

/// Why a token is no key of some type.
enum class Misfit : u8 { None, NotANumber, Fraction, OutOfRange, Rounded };

/// For each alternative of KeyVector. Fractions are rounded to the nearest float; an integer never is.
template <class Key>
Misfit parseKey(std::string_view token, Key& key, char decimalMark = '.');

/// Parses one more key for the vector.
Misfit addKey(KeyVector& keys, std::string_view token, char decimalMark = '.');

/// For a message: "\"300\" is out of range for uint8 (0 to 255)".
std::string describeMisfit(Misfit misfit, std::string_view token, KeyType type);

} // namespace sortscope
