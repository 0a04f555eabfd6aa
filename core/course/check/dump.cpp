#include "core/course/check/dump.h"

#include "core/files/input/npy.h"
#include "core/files/input/number.h"
#include "core/keys/words.h"

#include <QRegularExpression>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

namespace sortscope {
namespace {

/// Longer rows are compared by a checksum, which takes no memory.
constexpr std::size_t maxCellsToCompare = 1U << 16;

void appendCell(std::string_view cell, std::string& text, std::vector<u32>& cells) {
    cells.push_back(static_cast<u32>(text.size()));
    text.append(cell).push_back(' ');
}

std::string readNpyRows(const RawInput& source, std::optional<DumpWidth> width, Dump& dump, const Progress& progress) {
    const auto [shape, cells] = readNpy(source);
    u64 columns = shape.empty() ? 1 : shape.back();
    if (shape.size() == 1 && width && width->n > 0 && columns != width->n && columns % width->length == 0)
        columns = width->length;
    std::string text;
    for (u32 cell = 0; cell < cells.size() && text.size() < none; ++cell) {
        if (cell % columns == 0) {
            progress.report(cell, cells.size());
            dump.rows.push_back({.line = static_cast<u32>(dump.rows.size()) + 1});
        }
        appendCell(cells.text(cell), text, dump.rows.back().keys);
    }
    return text;
}

std::string readJsonTrace(const RawInput& source, Dump& dump) {
    std::string text;
    const auto cellsOf = [&](const nlohmann::json& array) {
        std::vector<u32> cells;
        for (const nlohmann::json& cell : array) {
            const std::string token = cell.is_string()      ? cell.get<std::string>()
                                      : cell.is_primitive() ? cell.dump()
                                                            : "[";
            if (!parseNumber(token) && !isPaddingMark(token) && !dump.words.contains(token))
                throw source.error(
                    fmt::format("in row {}, {} is not a number", dump.rows.size() + 1, quoteToken(token)));
            appendCell(token, text, cells);
        }
        return cells;
    };
    try {
        const auto trace = nlohmann::json::parse(source.bytes());
        for (const nlohmann::json& pass : trace.at("passes")) {
            DumpRow row{static_cast<u32>(dump.rows.size()) + 1, pass.value("label", ""), cellsOf(pass.at("keys")),
                        pass.contains("origins") ? cellsOf(pass.at("origins")) : std::vector<u32>()};
            if (!row.values.empty() && row.values.size() != row.keys.size())
                throw source.error(fmt::format("row {} has not one origin for each key", row.line));
            dump.rows.push_back(std::move(row));
        }
    } catch (const nlohmann::json::exception& error) {
        throw source.error(fmt::format("this is not a JSON trace: {}", error.what()));
    }
    return text;
}

bool countsUp(const Dump& dump, const DumpRow& row) {
    const u32 first = !row.keys.empty() && dump.cell(row.keys[0]) == "1" ? 1 : 0;
    for (u32 index = 0; index < row.keys.size(); ++index)
        if (dump.cell(row.keys[index]) != std::to_string(first + index))
            return false;
    return row.keys.size() > 1;
}

/// Drops the rows that only number the columns: "index: 0 1 2 3" above rows of keys, and a bare first row that the
/// next has little in common with.
void dropHeaders(Dump& dump, bool skipsHeader) {
    static const QRegularExpression indexWord(
        R"(^(i|idx|ind(ex|ices|exes)|pos(itions?)?|col(umns?)?|(pass|step)\W*(label)?)$)",
        QRegularExpression::CaseInsensitiveOption);
    const auto isIndexRow = [&](const DumpRow& row) { return matches(indexWord, row.label); };
    std::vector<DumpRow>& rows = dump.rows;
    // The indices of an argsort start like that too, but they move.
    if (!std::ranges::all_of(rows, isIndexRow) &&
        std::ranges::all_of(rows, [&](const DumpRow& row) { return !isIndexRow(row) || countsUp(dump, row); }))
        std::erase_if(rows, isIndexRow);
    // In "0:50 1:30", the index comes first.
    const auto sameText = [&](u32 a, u32 b) { return dump.cell(a) == dump.cell(b); };
    if (!rows.empty() && !std::ranges::equal(rows[0].values, rows.back().values, sameText) &&
        std::ranges::all_of(rows, [&](const DumpRow& row) { return !row.values.empty() && countsUp(dump, row); }) &&
        !countsUp(dump, {.keys = rows[0].values}))
        for (DumpRow& row : rows)
            row.keys = std::exchange(row.values, {});
    if (rows.size() < 2 || !rows[0].label.empty() || !rows[0].values.empty() || !countsUp(dump, rows[0]))
        return;
    dump.mayHaveHeader = !skipsHeader && sharedCells(dump, rows[0].keys, rows[1].keys) >= 0.5;
    if (!dump.mayHaveHeader) {
        dump.skippedLines.insert(std::ranges::lower_bound(dump.skippedLines, rows[0].line), rows[0].line);
        rows.erase(rows.begin());
    }
}

/// Joins rows that are labelled as values to their rows of keys.
void attachValueRows(Dump& dump) {
    static const QRegularExpression valueWord(
        R"((?<![a-z]|the )(val(ue)?s?|idx|index|indices|indexes|origins?|payloads?)\W*$)",
        QRegularExpression::CaseInsensitiveOption);
    const auto holdsValues = [](const DumpRow& row) { return matches(valueWord, row.label); };
    const auto valueRows = static_cast<std::size_t>(std::count_if(dump.rows.begin(), dump.rows.end(), holdsValues));
    if (valueRows == 0 || 2 * valueRows > dump.rows.size())
        return;
    const bool oneEach = 2 * valueRows == dump.rows.size();
    std::vector<DumpRow> keys;
    std::vector<std::pair<std::size_t, DumpRow>> values;
    for (DumpRow& row : dump.rows) {
        if (!holdsValues(row))
            keys.push_back(std::move(row));
        else if (oneEach || !keys.empty())
            values.emplace_back(oneEach ? values.size() : keys.size() - 1, std::move(row));
    }
    for (auto& [owner, row] : values) {
        if (!keys[owner].values.empty() || keys[owner].keys.size() != row.keys.size())
            throw dump.errorAt(row, "these values belong to no row of keys");
        keys[owner].values = std::move(row.keys);
    }
    dump.rows = std::move(keys);
}

/// The rows of a sort, even of a faulty one, hold much the same keys. If they do not, they were misread.
void requireOneArray(const Dump& dump) {
    const std::size_t pairs = std::min<std::size_t>(dump.rows.size() - 1, 8);
    const std::size_t width = dump.rows[0].keys.size();
    const auto shared = [&](std::size_t pair, std::size_t skipped, std::size_t count) {
        const auto part = [&](const DumpRow& row) {
            return row.keys.size() == width ? std::span(row.keys).subspan(skipped, count) : std::span(row.keys);
        };
        return sharedCells(dump, part(dump.rows[pair]), part(dump.rows[pair + 1]));
    };
    double sum = 0;
    bool lastIsExtra = pairs > 1 && width > 2;
    // Two rows alone are told from a fault by their numbers: 0 and 1, or 1 and 2.
    const auto startOf = [&](std::size_t row) { return std::string(dump.cell(dump.rows[row].keys[0])); };
    bool firstIsExtra = lastIsExtra || (pairs == 1 && width > 2 &&
                                        (startOf(0) + startOf(1) == "01" || startOf(0) + startOf(1) == "12"));
    for (std::size_t pair = 0; pair < pairs; ++pair) {
        const double whole = shared(pair, 0, width);
        sum += whole;
        firstIsExtra = firstIsExtra && whole < 1 && shared(pair, 1, width - 1) == 1;
        lastIsExtra = lastIsExtra && whole < 1 && shared(pair, 0, width - 1) == 1;
    }
    if (firstIsExtra || lastIsExtra)
        throw dump.errorAt(dump.rows[0], fmt::format("the {} number of each row seems to be no key: leave it out, or "
                                                     "give the input too",
                                                     firstIsExtra ? "first" : "last"));
    const std::vector<u32>& first = dump.rows[0].keys;
    if (pairs == 0 && width > 1 && dump.text.bytes().find('\n', first[0]) < first[1])
        throw dump.errorAt(dump.rows[0],
                           "nothing shows where a row ends: put a blank line after each, or give the input too");
    if (width == 1 ? sum < double(pairs) : pairs > 1 && 2 * sum < double(pairs))
        throw dump.errorAt(dump.rows[0], "the rows from here on have few keys in common, so they may not be whole "
                                         "arrays: print each array on one line, or give the input too");
}

} // namespace

bool isPaddingMark(std::string_view text) {
    static constexpr std::array<std::string_view, 12> marks = {
        ".", "_", "-", "*", "pad", "null", "none", "\u221E", "int_max", "uint_max", "int_min", "flt_max"};
    const auto is = [&](std::string_view mark) {
        return mark.size() == text.size() && qstrnicmp(mark.data(), text.data(), text.size()) == 0;
    };
    return !text.empty() && !isDigit(text[0]) && std::ranges::any_of(marks, is);
}

void Dump::setWords(const std::vector<std::string>& inOrder) {
    words.clear();
    for (u32 key = 0; key < inOrder.size(); ++key)
        words.emplace(inOrder[key], key);
}

bool Dump::isSeparator(char c) const {
    static constexpr auto separators = [] {
        std::array<bool, 256> table{};
        for (const char each : std::string_view(" \t\r\n;|[](){}\"'/:"))
            table[static_cast<unsigned char>(each)] = true;
        return table;
    }();
    return separators[static_cast<unsigned char>(c)] || (c == ',' && decimalMark != ',');
}

std::string_view Dump::cell(u32 offset) const {
    const std::string_view rest = text.bytes().substr(offset);
    return {rest.begin(), std::ranges::find_if(rest, [this](char c) { return isSeparator(c); })};
}

InputError Dump::errorAt(const DumpRow& row, std::string_view message) const {
    return InputError(fmt::format("{}, {} {}: {}", name, lineNoun, row.line, message));
}

double sharedCells(const Dump& dump, std::span<const u32> a, std::span<const u32> b) {
    const std::size_t longer = std::max(a.size(), b.size());
    const auto checksum = [&](std::span<const u32> cells) {
        u64 sum = 0;
        for (const u32 cell : cells)
            sum += std::hash<std::string_view>()(dump.cell(cell));
        return sum;
    };
    if (longer == 0 || longer > maxCellsToCompare)
        return checksum(a) == checksum(b) ? 1 : 0.5;
    std::unordered_map<std::string_view, int> spare;
    for (const u32 cell : a)
        ++spare[dump.cell(cell)];
    return double(std::ranges::count_if(b, [&](u32 cell) { return spare[dump.cell(cell)]-- > 0; })) / double(longer);
}

Dump readDump(const RawInput& source, std::optional<DumpWidth> width, bool skipsHeader, const Progress& progress) {
    Dump dump{.name = source.name(), .lineNoun = "row", .text = isNpy(source) ? source : source.decoded()};
    if (width && width->words)
        dump.setWords(*width->words);
    const std::string_view bytes = dump.text.bytes();
    const std::size_t first = bytes.find_first_not_of("{ \t\r\n");
    if (isNpy(source))
        dump.text = RawInput::memory(readNpyRows(source, width, dump, progress), dump.name);
    else if (bytes.starts_with('{') && first != std::string_view::npos && bytes[first] == '"')
        dump.text = RawInput::memory(readJsonTrace(dump.text, dump), dump.name);
    else
        dump.lineNoun = "line";
    if (dump.text.bytes().size() >= none)
        throw source.error("a dump may have up to 4 GiB of text");
    if (dump.lineNoun == "line") {
        readDumpLines(dump, width, progress);
        dropHeaders(dump, skipsHeader);
        attachValueRows(dump);
    }
    if (dump.rows.empty())
        throw source.error(width ? fmt::format("found no row of {} numbers", width->n) : "found no row of numbers");
    if (!width)
        requireOneArray(dump);
    return dump;
}

Dataset firstRowAsInput(const Dump& dump, std::optional<KeyType> type) {
    const DumpRow& row = dump.rows.front();
    if (!dump.words.empty()) {
        std::vector<std::string> words;
        for (const u32 cell : row.keys)
            if (dump.words.contains(dump.cell(cell)))
                words.emplace_back(dump.cell(cell));
        Dataset data = keysOfWords(words);
        data.name = dump.name;
        return data;
    }
    const auto hasFraction = [&](u32 cell) {
        return dump.cell(cell).find(dump.decimalMark, 1) != std::string_view::npos;
    };
    const std::vector<KeyType> types =
        type ? std::vector{*type}
        : std::ranges::any_of(row.keys, hasFraction)
            ? std::vector{KeyType::Float64}
            : std::vector{KeyType::Int32, KeyType::Int64, KeyType::UInt64, KeyType::Float64};
    for (auto each = types.begin();; ++each) {
        Dataset data{.keys = emptyKeys(*each), .name = dump.name};
        Misfit misfit = Misfit::None;
        const auto refused = std::ranges::find_if(row.keys, [&](u32 cell) {
            const std::string_view text = dump.cell(cell);
            return !isPaddingMark(text) && (misfit = addKey(data.keys, text, dump.decimalMark)) != Misfit::None;
        });
        if (refused == row.keys.end())
            return data;
        if (*each == types.back())
            throw dump.errorAt(row, describeMisfit(misfit, dump.cell(*refused), *each));
    }
}

} // namespace sortscope
