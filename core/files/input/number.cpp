#include "core/files/input/number.h"

#include "core/files/input/raw_input.h"

#include <QRegularExpression>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <limits>

namespace sortscope {
namespace {

constexpr std::string_view decimalDigits = "0123456789";

/// Minus sign, en dash, infinity, no-break space, narrow no-break space, thin space, typographic apostrophe.
constexpr std::array<std::pair<std::string_view, std::string_view>, 7> typography = {{{"\xE2\x88\x92", "-"},
                                                                                      {"\xE2\x80\x93", "-"},
                                                                                      {"\xE2\x88\x9E", "inf"},
                                                                                      {"\xC2\xA0", "'"},
                                                                                      {"\xE2\x80\xAF", "'"},
                                                                                      {"\xE2\x80\x89", "'"},
                                                                                      {"\xE2\x80\x99", "'"}}};

/// A token as std::from_chars wants it, but for the sign and the 0x.
struct Spelling {
    std::string digits;
    bool negative = false;
    bool hex = false;
};

/// Flattened, so that the base is a constant in the loop over the digits.
template <class Value, class... Format>
[[gnu::flatten]] std::errc readWhole(std::string_view text, Value& value, Format... format) {
    const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), value, format...);
    return end == text.data() + text.size() ? status : std::errc::invalid_argument;
}

std::string withoutTypography(std::string_view token) {
    std::string text;
    for (std::size_t at = 0; at < token.size(); ++at) {
        const auto starts = [&](const auto& pair) { return token.substr(at).starts_with(pair.first); };
        const bool ascii = (token[at] & 0x80) == 0;
        const auto found = ascii ? typography.end() : std::find_if(typography.begin(), typography.end(), starts);
        if (found == typography.end()) {
            text += token[at];
        } else {
            text += found->second;
            at += found->first.size() - 1;
        }
    }
    return text;
}

/// Takes the separators out of 1,234,567. False if they do not stand between groups of three.
bool removeGrouping(std::string& digits, char groupMark) {
    const auto isMark = [&](char c) { return c == groupMark || c == '\'' || c == ' '; };
    const auto first = std::find_if(digits.begin(), digits.end(), isMark);
    if (first == digits.end())
        return true;
    const auto end = std::find_if(digits.begin(), digits.end(), [&](char c) { return !isMark(c) && !isDigit(c); });
    if (first == digits.begin() || first - digits.begin() > 3 || digits[0] == '0' || end < first ||
        (end - first) % 4 != 0)
        return false;
    for (auto at = first; at != digits.end(); ++at) {
        if (isMark(*at) != (at < end && (at - first) % 4 == 0))
            return false;
    }
    std::erase_if(digits, isMark);
    return true;
}

/// As in a C array: 1.5f, 7u, 7ULL.
void removeSuffix(std::string& digits) {
    const std::size_t end = digits.find_last_of("0123456789.") + 1;
    const std::string_view suffix = std::string_view(digits).substr(end);
    if (end == 0 || suffix.empty())
        return;
    constexpr std::array<std::string_view, 8> ofIntegers = {"u", "U", "L", "LL", "ul", "UL", "ull", "ULL"};
    const bool integer = digits.find_first_not_of(decimalDigits) == end;
    if (integer ? std::count(ofIntegers.begin(), ofIntegers.end(), suffix) > 0 : suffix == "f" || suffix == "F")
        digits.resize(end);
}

std::optional<Spelling> spell(std::string_view token, char decimalMark) {
    Spelling spelling{withoutTypography(trimSpaces(token))};
    std::string& digits = spelling.digits;
    spelling.negative = digits.starts_with('-');
    if (spelling.negative || digits.starts_with('+'))
        digits.erase(0, 1);
    spelling.hex = digits.starts_with("0x") || digits.starts_with("0X");
    if (spelling.hex) {
        digits.erase(0, 2);
        if (digits.find_first_of("0123456789abcdefABCDEF.") != 0)
            return std::nullopt;
        return spelling;
    }
    if (digits.starts_with('-') || !removeGrouping(digits, decimalMark == '.' ? ',' : '.'))
        return std::nullopt;
    std::replace(digits.begin(), digits.end(), decimalMark, '.');
    removeSuffix(digits);
    return spelling;
}

template <class Real>
std::errc readReal(const Spelling& spelling, Real& value) {
    const std::errc status =
        readWhole(spelling.digits, value, spelling.hex ? std::chars_format::hex : std::chars_format::general);
    value = spelling.negative ? -value : value;
    return status;
}

/// The exact value of 1.50e3, if it is whole. A double would lose the last digits of a 64-bit one.
std::optional<u64> exactMagnitude(std::string_view digits, double size) {
    if (size == 0)
        return 0;
    if (size != std::trunc(size) || size > 0x1p64)
        return std::nullopt;
    const std::size_t mark = std::min(digits.find_first_of("eE"), digits.size());
    std::string mantissa(digits.substr(0, mark));
    int exponent = 0;
    if (mark < digits.size() && readWhole(digits.substr(mark + 1 + (digits[mark + 1] == '+')), exponent) != std::errc())
        return std::nullopt;
    const auto length = static_cast<std::int64_t>(std::min(mantissa.find('.'), mantissa.size())) + exponent;
    std::erase(mantissa, '.');
    if (length < 0 || mantissa.find_first_not_of('0', length) != std::string::npos)
        return std::nullopt;
    mantissa.resize(length, '0');
    u64 magnitude = 0;
    return readWhole(mantissa, magnitude) == std::errc() ? std::optional(magnitude) : std::nullopt;
}

std::optional<Number> numberOf(const Spelling& spelling) {
    Number number{.negative = spelling.negative};
    const std::errc status = readReal(spelling, number.real);
    if (status == std::errc::invalid_argument)
        return std::nullopt;
    number.outOfRange = status == std::errc::result_out_of_range;
    const std::errc asInteger = readWhole(spelling.digits, number.magnitude, spelling.hex ? 16 : 10);
    number.plain = asInteger != std::errc::invalid_argument;
    number.whole = asInteger == std::errc();
    if (!number.plain && !number.outOfRange && !spelling.hex) {
        const std::optional<u64> magnitude = exactMagnitude(spelling.digits, std::abs(number.real));
        number.whole = magnitude.has_value();
        number.magnitude = magnitude.value_or(0);
    }
    return number;
}

template <class Key>
Misfit integerKey(const Number& number, Key& key) {
    if (!number.whole)
        return number.plain || number.outOfRange || std::abs(number.real) >= 0x1p64 ? Misfit::OutOfRange
                                                                                    : Misfit::Fraction;
    const u64 most = std::numeric_limits<Key>::max();
    if (number.magnitude > (!number.negative ? most : std::is_signed_v<Key> ? most + 1 : 0))
        return Misfit::OutOfRange;
    key = static_cast<Key>(number.negative ? 0 - number.magnitude : number.magnitude);
    return Misfit::None;
}

template <class Key>
Misfit realKey(const Spelling& spelling, const Number& number, Key& key) {
    if (readReal(spelling, key) != std::errc())
        return Misfit::OutOfRange;
    if (!number.plain)
        return Misfit::None;
    const double size = std::abs(key);
    const bool exact = number.whole ? size < 0x1p64 && static_cast<u64>(size) == number.magnitude
                                    : fmt::format("{:.0f}", size) == spelling.digits;
    return exact ? Misfit::None : Misfit::Rounded;
}

} // namespace

std::optional<Number> parseNumber(std::string_view token, char decimalMark) {
    const std::optional<Spelling> spelling = spell(token, decimalMark);
    return spelling ? numberOf(*spelling) : std::nullopt;
}

Amount::Amount(std::string_view token) {
    const std::string text = withoutTypography(token);
    const std::size_t end = text.find_last_of(decimalDigits) + 1;
    const std::size_t begin = end == 0 ? 0 : text.find_first_of("0123456789.,");
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (end == 0 || (at >= begin && at < end) || (at < begin && (c == '-' || c == '+')))
            number += c;
        else if (c != ' ' && c != '\'')
            unit += c;
    }
}

bool isUnit(std::string_view text) {
    static const QRegularExpression unit(
        R"(^(?:[A-Z]{0,2}\p{Sc}|[%\x{2030}]|\x{B0}[CF]?|USD|EUR|GBP|CHF|JPY|CNY|INR|[kKMGT]|[kKMGT]?i?B(?:/s)?|bytes|)"
        R"([nu\x{B5}\x{3BC}m]?s|sec|(?:second|minute|hour|day|week|month|year)s?|min|h|[kMG]?Hz|[mck]?m|[mk]?g|)"
        R"(m[lL]|lbs?|oz|ft|mi|km/h|mph|k?W)$)");
    return matches(unit, text);
}

bool isAmount(std::string_view cell) {
    const auto isNumber = [](std::string_view text) { return parseNumber(text, '.') || parseNumber(text, ','); };
    if (isNumber(cell))
        return cell != "Nan";
    static const QRegularExpression endsInWord(R"(^[-+\x{2212}]?[\d.,]+[ \x{A0}][\pL/]+$)");
    const Amount amount(cell);
    const bool nameFirst = !cell.empty() && std::isalpha(static_cast<u8>(cell.front())) && amount.unit.size() < 3;
    return isNumber(amount.number) && ((isUnit(amount.unit) && !nameFirst) || matches(endsInWord, cell));
}

bool isValue(std::string_view cell) {
    static const QRegularExpression value(
        R"(^(?:\[*+(?!,\d+\])[-+\x{2212}.,(\p{Sc}\s]*+\d(?!.*\pL\pL).*|n/?a|null|none|missing|#(?:n/a|[a-z/0]+[!?])|[-?.]+)$)",
        QRegularExpression::CaseInsensitiveOption);
    return isAmount(cell) || matches(value, cell);
}

template <class Key>
Misfit parseKey(std::string_view token, Key& key, char decimalMark) {
    // Nearly every token is in C's own notation, and too small to be an integer that a float would round.
    if constexpr (std::is_floating_point_v<Key>) {
        constexpr auto exactUpTo = static_cast<Key>(u64{1} << std::numeric_limits<Key>::digits);
        if (decimalMark == '.' && readWhole(token, key) == std::errc() &&
            (std::abs(key) < exactUpTo || contains(token, '.')))
            return Misfit::None;
    } else if (readWhole(token, key) == std::errc()) {
        return Misfit::None;
    }

    const std::optional<Spelling> spelling = spell(token, decimalMark);
    const std::optional<Number> number = spelling ? numberOf(*spelling) : std::nullopt;
    if (!number)
        return Misfit::NotANumber;
    if constexpr (std::is_floating_point_v<Key>)
        return realKey(*spelling, *number, key);
    else
        return integerKey(*number, key);
}

template Misfit parseKey(std::string_view, std::int8_t&, char);
template Misfit parseKey(std::string_view, u8&, char);
template Misfit parseKey(std::string_view, std::int16_t&, char);
template Misfit parseKey(std::string_view, u16&, char);
template Misfit parseKey(std::string_view, std::int32_t&, char);
template Misfit parseKey(std::string_view, u32&, char);
template Misfit parseKey(std::string_view, std::int64_t&, char);
template Misfit parseKey(std::string_view, u64&, char);
template Misfit parseKey(std::string_view, float&, char);
template Misfit parseKey(std::string_view, double&, char);

Misfit addKey(KeyVector& keys, std::string_view token, char decimalMark) {
    return std::visit([&](auto& values) { return parseKey(token, values.emplace_back(), decimalMark); }, keys);
}

std::string describeMisfit(Misfit misfit, std::string_view token, KeyType type) {
    const std::string quoted = quoteToken(token);
    const std::string_view name = keyTypeName(type);
    const auto range = []<class Key>(const std::vector<Key>&) {
        return fmt::format("{} to {}", std::numeric_limits<Key>::lowest(), std::numeric_limits<Key>::max());
    };
    switch (misfit) {
    case Misfit::Fraction: return fmt::format("{} is not a whole number, so it is no {}", quoted, name);
    case Misfit::OutOfRange:
        return fmt::format("{} is out of range for {} ({})", quoted, name, std::visit(range, emptyKeys(type)));
    case Misfit::Rounded:
        return fmt::format("the integer {} would be rounded as a {}; write it with .0 if that is what you want", quoted,
                           name);
    default: return quoted + " is not a number";
    }
}

} // namespace sortscope
