#include "core/files/input/list.h"

#include "core/files/input/number.h"
#include "core/files/input/records.h"
#include "core/files/input/tokens.h"

#include <QRegularExpression>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

namespace sortscope {
namespace {

constexpr std::string_view listOpeners = "[({";
constexpr std::string_view listClosers = "])}";

/// Takes off one pair of brackets, with a declaration before them, or a function that only wraps a list.
std::optional<std::string_view> peelBrackets(std::string_view text) {
    text = trimSpaces(text);
    if (text.ends_with(';') || text.ends_with(','))
        text = trimSpaces(text.substr(0, text.size() - 1));
    if (text.empty() || !contains(listClosers, text.back()))
        return std::nullopt;
    static const QRegularExpression opening(
        R"(^(?:[A-Za-z_$][\w:<>[\],*&.; ]*\s*(?::?=|<-|:(?!:))\s*)?(?:(?:(?:\[\d*\]|[A-Za-z_])[\w:<>[\],* ]*)?\{|)"
        R"((?:(?:\w+\.)*(?:c|(?:as)?array|tensor|Series|list|tuple|deque|asList|of|(?:list|\w*[aA]rray)Of)|std::\S+ \w+(?=\(\{))?\(|)"
        R"((?:vec!|Any|U?Int\d*|Float\d+)?\[(?![^,;\]]*;\s*\d+\]\W*$)))");
    const auto start = static_cast<std::size_t>(matchStart(opening, text).capturedLength());
    if (start == 0 || listOpeners.find(text[start - 1]) != listClosers.find(text.back()))
        return std::nullopt;
    std::string_view inner = text.substr(start, text.size() - start - 1);
    // In "[1], [2]" the outer brackets are no pair.
    if (inner.find(text.back()) < inner.find(text[start - 1]))
        return std::nullopt;

    static const QRegularExpression keywordArgument(R"(^\],\s*[a-z_]+=)");
    const std::size_t close = inner.starts_with('[') ? inner.rfind(']') : std::string_view::npos;
    if (close != std::string_view::npos && matchStart(keywordArgument, inner.substr(close)).hasMatch())
        inner = inner.substr(0, close + 1);
    return inner;
}

/// The key in "3", '3', [3] or np.int64(3).
std::string_view unwrapToken(std::string_view token) {
    const char last = token.back();
    if (token.size() < 3 || isDigit(last))
        return token;
    if ((last == '"' || last == '\'' || last == ']') && token.front() == (last == ']' ? '[' : last))
        return token.substr(1, token.size() - 2);
    static const QRegularExpression scalar(R"(^np\.(?:u?int|float)\d+\(.+\)$)");
    if (last == ')' && matches(scalar, token))
        return token.substr(token.find('(') + 1, token.size() - token.find('(') - 2);
    return token;
}

struct ListStyle {
    /// A comma separates only where no digit follows it.
    bool commasInNumbers = false;
    /// As in "New York, Oslo" and "30 ms, 10 ms".
    bool spacesInKeys = false;
};

/// The length of a comment, of a remark on a line of its own, or of the [13] with which R starts a line.
std::size_t skippedInList(const RawInput& source, std::string_view rest, bool startsLine, u64 count) {
    static const QRegularExpression index(R"(^\[(\d+)\] +[^[\s])");
    if (startsLine && rest.starts_with('[')) {
        const QString digits = matchStart(index, rest).captured(1);
        if (!digits.isEmpty() && digits.toULongLong() != count + 1)
            throw source.errorAt(rest.data(), fmt::format("this line goes on at key {}, but {} keys stand before it",
                                                          digits.toStdString(), count));
        return digits.isEmpty() ? 0 : digits.size() + 2;
    }
    if (rest.starts_with("/*") && rest.find("*/", 2) != std::string_view::npos)
        return rest.find("*/", 2) + 2;
    const bool remark = rest.starts_with("//") || ((startsLine || rest.starts_with("# ")) && startsWithRemark(rest));
    return remark ? lineLength(rest) : 0;
}

void scanList(const RawInput& source, std::string_view text, ListStyle style, const TokenSink& sink) {
    enum Kind : u8 { Token, Space, LineEnd, Separator };
    std::array<Kind, 256> kinds{};
    kinds[' '] = kinds['\t'] = kinds['\f'] = kinds['|'] = Space;
    kinds['\n'] = kinds['\r'] = LineEnd;
    kinds[','] = kinds[';'] = Separator;
    const auto kindAt = [&](const char* at) { return kinds[static_cast<unsigned char>(*at)]; };
    const char* const end = text.data() + text.size();
    bool separated = true;
    bool startsLine = true;
    const char* gap = nullptr;
    u64 count = 0;
    for (const char* at = text.data(); at != end;) {
        const Kind kind = kindAt(at);
        if (kind != Token) {
            // Spreadsheets pad the end of a row with separators, so only a gap before a key is a missing one.
            if (kind == LineEnd)
                gap = nullptr, startsLine = true;
            else if (kind == Separator && std::exchange(separated, true) && !gap)
                gap = at;
            ++at;
            continue;
        }
        const char* const start = at;
        if (!isDigit(*at) && (end - at < 2 || !isDigit(at[1]) || *at == '[') &&
            (at += skippedInList(source, {at, end}, startsLine, count)) != start)
            continue;
        if (gap)
            throw source.errorAt(gap, fmt::format("a key is missing before this \"{}\"", *gap));
        if (*at == '"' || *at == '\'') {
            const char* const close = std::find_if(at + 1, end, [&](char c) { return c == *start || c == '\n'; });
            at = close != end && *close == *start ? close : at;
        }
        do {
            ++at;
            while (at != end && kindAt(at) == Token)
                ++at;
        } while (end - at > 1 && ((style.commasInNumbers && *at == ',' && isDigit(at[1])) ||
                                  (style.spacesInKeys && *at == ' ' && kindAt(at + 1) == Token)));
        separated = startsLine = false;
        ++count;
        if (!sink(unwrapToken({start, at})))
            return;
    }
}

/// The first token with a comma inside, if the text also reads as numbers like 1,5 2,25 or 1,000.
std::string_view firstNumberWithComma(const RawInput& source, std::string_view text) {
    if (!contains(text, ','))
        return {};
    // A comma without a space after it is either inside a number, or shows that commas separate.
    bool inside = false;
    for (std::size_t at = 0; at + 1 < text.size(); ++at) {
        if (text[at] == ',' && (text[at + 1] == '-' || text[at + 1] == '+' || text[at + 1] == '.'))
            return {};
        inside = inside || (text[at] == ',' && isDigit(text[at + 1]));
    }
    std::string_view first;
    u64 count = 0;
    if (inside) {
        scanList(source, text, {.commasInNumbers = true}, [&](std::string_view token) {
            ++count;
            if (contains(token, ',')) {
                inside = token.size() < 64 && isAmount(token);
                first = first.empty() ? token : first;
            }
            return inside;
        });
    }
    return inside && (count > 1 || contains(first, ",00")) ? first : std::string_view();
}

/// Programming contests put the number of keys on the first line.
void refuseCountFirst(const RawInput& source, std::string_view text, const Dataset& data) {
    static const QRegularExpression twoLines(
        R"(^(\d+)((?:[ \t]+\d+){0,2})[,; \t]*[\r\n]\s*((?:\d+[\r\n]+)?[-+.\d]+(?:[ \t,]+)[-+.\d])?)");
    const QRegularExpressionMatch match = matchStart(twoLines, text = trimSpaces(text));
    const u64 count = match.captured(1).toULongLong();
    const u64 others = match.captured(2).simplified().split(' ', Qt::SkipEmptyParts).size();
    const bool standsAlone = others == 0 && !match.captured(3).isEmpty();
    // pandas calls a column without a name 0.
    const bool mayBeName = match.captured(1) == "0" && others == 0 && source.extension() == "csv";
    if (!standsAlone && !mayBeName && (count < 2 || count + others + 1 != data.size()))
        return;
    // 2 1 3, one a line, is a permutation and no count.
    if (const auto* keys = std::get_if<std::vector<std::int32_t>>(&data.keys); keys && !standsAlone && others == 0) {
        std::vector<std::int32_t> sorted = *keys;
        std::ranges::sort(sorted);
        if (std::ranges::adjacent_find(sorted, [](std::int64_t a, std::int64_t b) { return a + 1 != b; }) ==
            sorted.end())
            return;
    }
    throw firstLineInDoubt(
        source, text.data(),
        fmt::format("{} may be the {}, or a key", count, mayBeName ? "name of the column" : "number of keys"));
}

} // namespace

std::optional<std::string_view> bracketedList(const RawInput& source, std::string_view text) {
    static const QRegularExpression title(R"(^(?:>>> |[^\d[({"'\r\n]*[\r\n]))");
    constexpr int mostTitles = 50;
    text = withoutLeadingRemarks(text);
    for (int line = 0; line < mostTitles && matchStart(title, text).hasMatch(); ++line)
        text = withoutLeadingRemarks(text.substr(lineLength(text)));
    constexpr int mostLayers = 8;
    std::optional<std::string_view> list;
    for (int layer = 0; layer < mostLayers; ++layer) {
        const std::optional<std::string_view> inner = peelBrackets(list.value_or(text));
        if (!inner)
            break;
        list = inner;
    }
    const std::size_t opener = text.empty() ? std::string_view::npos : listOpeners.find(text.front());
    if (opener != std::string_view::npos && !contains(text, listClosers[opener]))
        throw source.errorAt(text.data(), fmt::format("this \"{}\" does not close", text.front()));

    // C fills the rest of such an array with zeros.
    static const QRegularExpression sized(R"((?:\w\[|, ?)(\d+)(?:\]|> ?\w+)\s*=?\s*\{$)");
    if (const u64 size = list ? matchStart(sized, {text.data(), list->data()}).captured(1).toULongLong() : 0) {
        u64 count = 0;
        scanList(source, *list, {}, [&](std::string_view) { return ++count, true; });
        if (count != size)
            throw source.error(fmt::format("the array is declared with {} keys, but lists {}", size, count));
    }
    return list;
}

Dataset readList(const RawInput& source, std::string_view text, bool bracketed, const ReadOptions& options,
                 const Progress& progress) {
    static const QRegularExpression spacedKeys(R"(^\s*(?:[^\d\r\n#/]*|[-+]?[\d.]+ [^\d\s#/,;]+)[,;])");
    const std::string_view doubtful = bracketed ? std::string_view() : firstNumberWithComma(source, text);
    const bool otherDelimiter =
        !doubtful.empty() && (contains(text, ';') || contains(text, '"') || contains(text, '\t'));
    const ListStyle style{options.decimalMark == ',' || otherDelimiter || (options.decimalMark && !doubtful.empty()),
                          matchStart(spacedKeys, text).hasMatch()};
    if (!doubtful.empty() && !style.commasInNumbers && !options.list) {
        std::vector<Reading> readings = decimalReadings();
        readings.insert(readings.begin(), {"commas separate keys", "--list"});
        throw AmbiguousInput(source.errorAt(doubtful.data(), quoteToken(doubtful) + " may be one number or several"),
                             readings);
    }
    const TokenScan scan = [&](const TokenSink& sink) { scanList(source, text, style, sink); };
    const char decimalMark = options.decimalMark ? *options.decimalMark
                             : otherDelimiter    ? findDecimalMark(source, scan, contains(text, ';') ? ',' : '.')
                                                 : '.';
    Dataset data = collectKeys(source, scan, options, decimalMark, progress);
    if (!bracketed && !options.list && !options.lines && options.mostKeys == none)
        refuseCountFirst(source, text, data);
    return data;
}

} // namespace sortscope
