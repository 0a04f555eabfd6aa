#include "core/base/text.h"

#include <QString>

#include <fmt/format.h>

#include <algorithm>

namespace sortscope {
namespace {

std::string fillPattern(std::string_view pattern, std::initializer_list<u64> numbers, std::string (*spell)(u64)) {
    std::string text;
    const u64* next = numbers.begin();
    while (!pattern.empty()) {
        if (pattern.starts_with("{}") && next != numbers.end()) {
            text += spell(*next++);
            pattern.remove_prefix(2);
        } else if (pattern.starts_with("{s}") && next != numbers.begin()) {
            text += next[-1] == 1 ? "" : "s";
            pattern.remove_prefix(3);
        } else {
            text += pattern.front();
            pattern.remove_prefix(1);
        }
    }
    return text;
}

} // namespace

std::string groupedDigits(u64 number) {
    std::string digits = std::to_string(number);
    for (std::size_t end = digits.size(); end > 3; end -= 3)
        digits.insert(end - 3, ",");
    return digits;
}

std::string withNumbers(std::string_view pattern, std::initializer_list<u64> numbers) {
    return fillPattern(pattern, numbers, groupedDigits);
}

std::string labelWith(std::string_view pattern, std::initializer_list<u64> numbers) {
    return fillPattern(pattern, numbers, [](u64 number) { return std::to_string(number); });
}

std::string quoteToken(std::string_view token) {
    constexpr std::size_t mostBytes = 48;
    QString shown = QString::fromUtf8(token.substr(0, mostBytes));
    const auto invisible = [](QChar c) { return !c.isPrint() && !c.isSurrogate(); };
    std::replace_if(shown.begin(), shown.end(), invisible, QChar(QChar::ReplacementCharacter));
    return fmt::format("\"{}{}\"", shown.toStdString(), token.size() > mostBytes ? "..." : "");
}

} // namespace sortscope
