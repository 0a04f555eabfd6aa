#include "core/input/list.h"

#include "core/input/tokens.h"

#include <QRegularExpression>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

namespace sortscope {
namespace {

constexpr std::string_view listOpeners = "[({";
constexpr std::string_view listClosers = "])}";

/// How many bytes at the start of the text match, or 0.
std::size_t matchedLength(const QRegularExpression& pattern, std::string_view text) {
    const auto size = static_cast<qsizetype>(std::min<std::size_t>(text.size(), 200));
    return pattern.match(QString::fromLatin1(text.data(), size)).capturedLength();
}

/// Takes off one pair of brackets with the declaration or the function's name before them.
std::optional<std::string_view> peelBrackets(std::string_view text) {
    text = trimSpaces(text);
    if (text.ends_with(';') || text.ends_with(','))
        text = trimSpaces(text.substr(0, text.size() - 1));
    if (text.empty() || listClosers.find(text.back()) == std::string_view::npos)
        return std::nullopt;
    static const QRegularExpression opening(
        R"(^(?:[A-Za-z_][\w:<>\[\],* ]*(?:=\s*|(?=\{)))?(?:[A-Za-z_][\w.]*!?)?[\[({])");
    const std::size_t start = matchedLength(opening, text);
    if (start == 0 || listOpeners.find(text[start - 1]) != listClosers.find(text.back()))
        return std::nullopt;
    std::string_view inner = text.substr(start, text.size() - start - 1);
    // In "[1], [2]" the outer brackets are no pair.
    if (inner.find(text.back()) < inner.find(text[start - 1]))
        return std::nullopt;

    static const QRegularExpression keywordArgument(R"(^\],\s*[a-z_]+=)");
    const std::size_t close = inner.starts_with('[') ? inner.rfind(']') : std::string_view::npos;
    if (close != std::string_view::npos && matchedLength(keywordArgument, inner.substr(close)) > 0)
        inner = inner.substr(0, close + 1);
    return inner;
}

/// The number in "3", '3', [3] or np.int64(3).
std::string_view unwrapToken(std::string_view token) {
    const char last = token.back();
    if (token.size() < 3 || (last >= '0' && last <= '9'))
        return token;
    if ((last == '"' || last == '\'' || last == ']') && token.front() == (last == ']' ? '[' : last))
        return token.substr(1, token.size() - 2);
    const std::size_t open = token.find('(');
    if (last == ')' && token.starts_with("np.") && open != std::string_view::npos)
        return token.substr(open + 1, token.size() - open - 2);
    return token;
}

enum class ListChar : u8 { Token, Space, LineEnd, Separator };

/// With `commasInNumbers`, a comma separates only where no digit follows it.
void scanList(const Source& source, std::string_view text, bool commasInNumbers, const TokenSink& sink) {
    static constexpr auto kinds = [] {
        std::array<ListChar, 256> table{};
        table[' '] = table['\t'] = table['\f'] = ListChar::Space;
        table['\n'] = table['\r'] = ListChar::LineEnd;
        table[','] = table[';'] = ListChar::Separator;
        return table;
    }();
    const auto kindAt = [](const char* at) { return kinds[static_cast<unsigned char>(*at)]; };
    const char* const end = text.data() + text.size();
    bool separated = true;
    const char* gap = nullptr;
    for (const char* at = text.data(); at != end;) {
        const ListChar kind = kindAt(at);
        if (kind != ListChar::Token) {
            // Spreadsheets pad the end of a row with separators, so only a gap before a number is a missing one.
            if (kind == ListChar::LineEnd)
                gap = nullptr;
            else if (kind == ListChar::Separator && std::exchange(separated, true) && !gap)
                gap = at;
            ++at;
            continue;
        }
        if (gap)
            throw source.errorAt(gap, fmt::format("a number is missing before this \"{}\"", *gap));
        const char* const start = at;
        do {
            ++at;
            while (at != end && kindAt(at) == ListChar::Token)
                ++at;
        } while (commasInNumbers && end - at > 1 && *at == ',' && at[1] >= '0' && at[1] <= '9');
        separated = false;
        if (!sink(unwrapToken({start, at})))
            return;
    }
}

/// The first token with a comma inside, if the text also reads as two or more numbers like 1,5 or 1,000.
std::string_view firstNumberWithComma(const Source& source, std::string_view text) {
    const auto tight = [](char comma, char next) { return comma == ',' && next >= '0' && next <= '9'; };
    if (text.find(',') == std::string_view::npos || std::adjacent_find(text.begin(), text.end(), tight) == text.end())
        return {};
    std::string_view first;
    u64 count = 0;
    bool possible = true;
    scanList(source, text, true, [&](std::string_view token) {
        ++count;
        if (token.find(',') != std::string_view::npos) {
            possible = token.size() < 64 && isNumeric(token);
            first = first.empty() ? token : first;
        }
        return possible;
    });
    return possible && count > 1 ? first : std::string_view();
}

} // namespace

std::optional<std::string_view> bracketedList(const Source& source) {
    constexpr int mostLayers = 8;
    const std::string_view text = trimSpaces(source.bytes());
    std::optional<std::string_view> list;
    for (int layer = 0; layer < mostLayers; ++layer) {
        const std::optional<std::string_view> inner = peelBrackets(list.value_or(text));
        if (!inner)
            break;
        list = inner;
    }
    if (list && !list->empty() && list->data()[-1] == '{' && trimSpaces(*list).starts_with('"'))
        throw source.errorAt(list->data() - 1, "this is a JSON object; give an array of numbers, or a table as CSV");
    if (!list && !text.empty() && listOpeners.find(text.front()) != std::string_view::npos) {
        static const QRegularExpression listStart(R"(^[\[({\s]+[-+."]?\d)");
        if (matchedLength(listStart, text) > 0)
            throw source.errorAt(text.data(),
                                 fmt::format("this \"{}\" does not close at the end of the list", text.front()));
    }
    return list;
}

KeyVector readList(const Source& source, std::string_view text, bool bracketed, const ReadOptions& options,
                   const Progress& progress) {
    const std::string_view doubtful = bracketed ? std::string_view() : firstNumberWithComma(source, text);
    const bool commasInNumbers = options.decimalMark == ',' || !doubtful.empty();
    const TokenScan scan = [&](const TokenSink& sink) { scanList(source, text, commasInNumbers, sink); };
    char decimalMark = options.decimalMark.value_or('.');
    if (!doubtful.empty() && !options.decimalMark) {
        if (text.find(';') == std::string_view::npos && text.find('"') == std::string_view::npos) {
            throw source.errorAt(doubtful.data(), quoteToken(doubtful) +
                                                      " may be one number or several; put the list in brackets if its "
                                                      "commas separate keys, or else give --decimal comma or point");
        }
        decimalMark = findDecimalMark(source, scan, text.find(';') == std::string_view::npos ? '.' : ',');
    }
    return collectKeys(source, scan, options.type, decimalMark, progress);
}

} // namespace sortscope
