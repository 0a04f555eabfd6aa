#include "core/files/input/table.h"

#include "core/files/input/number.h"
#include "core/files/input/sample.h"
#include "core/files/input/tokens.h"

#include <QRegularExpression>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace sortscope {
namespace {

using TableColumns = std::span<const TablePreview::Column>;
using Kind = TablePreview::Column::Kind;

constexpr std::size_t mostColumnsListed = 12;

std::string columnTitle(TableColumns columns, std::size_t index) {
    const std::string& name = columns[index].name;
    return name.empty() || name == std::to_string(index + 1) ? std::to_string(index + 1)
                                                             : fmt::format("{} {}", index + 1, quoteToken(name));
}

std::string columnTitles(TableColumns columns, std::span<const std::size_t> indices) {
    std::vector<std::string> titles;
    for (const std::size_t index : indices.first(std::min(indices.size(), mostColumnsListed)))
        titles.push_back(columnTitle(columns, index));
    return fmt::format("{}{}", fmt::join(titles, ", "), indices.size() > mostColumnsListed ? ", ..." : "");
}

Reading columnReading(TableColumns columns, std::size_t index) {
    static const QRegularExpression bare(R"(^\pL[\pL\d_.]*$)");
    const std::string& name = columns[index].name;
    const auto same = [&](const TablePreview::Column& other) { return sameColumnName(other.name, name); };
    const bool byName = matches(bare, name) && std::ranges::count_if(columns, same) == 1;
    return {"column " + columnTitle(columns, index), "--column", byName ? name : std::to_string(index + 1)};
}

/// The one column of numbers; without any, the one column of words.
std::size_t chooseColumn(const RawInput& source, const TextLayout& layout, std::optional<std::size_t> label) {
    const TableColumns columns = layout.columns;
    const auto ofKinds = [&](std::initializer_list<Kind> kinds) {
        std::vector<std::size_t> indices;
        for (std::size_t index = 0; index < columns.size(); ++index) {
            if (std::ranges::count(kinds, columns[index].kind) > 0 && index != label)
                indices.push_back(index);
        }
        return indices;
    };
    const bool hasNumbers = !ofKinds({Kind::Numbers}).empty();
    std::vector<std::size_t> candidates = ofKinds({hasNumbers ? Kind::Numbers : Kind::Text, Kind::Ids});
    if (candidates.size() < 2 && !layout.doubtfulDelimiter)
        return candidates.empty() ? columns.size() - 1 : candidates.front();

    std::vector<Reading> readings;
    std::stable_partition(candidates.begin(), candidates.end(),
                          [&](std::size_t index) { return columns[index].kind != Kind::Ids; });
    for (const std::size_t index : std::span(candidates).first(std::min(candidates.size(), mostColumnsListed)))
        readings.push_back(columnReading(columns, index));
    if (!layout.hasHeader || trimSpaces(layout.body).find_first_of("\r\n") == std::string_view::npos ||
        columns[0].name == "1")
        readings.push_back({"all cells as one list", "--list"});
    if (layout.doubtfulDelimiter)
        std::ranges::copy(decimalReadings(), std::back_inserter(readings));
    throw AmbiguousInput(source.error(layout.doubtfulDelimiter
                                          ? "these may be columns, or numbers with a mark inside"
                                          : fmt::format("{} columns could be the keys", candidates.size())),
                         readings);
}

/// By a cell before the key, or any cell in the last row, that says "Total", "Mean" or the like.
bool isSummary(const Record& row, std::size_t key, bool isLast) {
    static const QRegularExpression summary(
        R"(^(?:(?:grand |sub-?)?totals?\b|(?:sum|summe|gesamt|mean|average|avg|median|overall|all)\s*(?:$|[:(])))",
        QRegularExpression::CaseInsensitiveOption);
    // Nearly every row is decided by its first letters, without the pattern.
    const auto named = [&](const Field& field) {
        if (field.text.size() < 3 || &field == &row.fields[key])
            return false;
        static constexpr std::array<std::string_view, 11> starts = {"gra", "sub", "tot", "sum", "ges", "mea",
                                                                    "ave", "avg", "med", "ove", "all"};
        const auto lower = [&](std::size_t at) { return static_cast<char>(field.text[at] | ' '); };
        const auto startsSo = [&](std::string_view start) {
            return lower(0) == start[0] && lower(1) == start[1] && lower(2) == start[2];
        };
        return std::ranges::any_of(starts, startsSo) && matches(summary, field.text);
    };
    return named(row.fields[0]) || (isLast && std::ranges::any_of(row.fields, named));
}

AmbiguousInput summaryInDoubt(const RawInput& source, const TextLayout& layout, std::string_view line) {
    const u32 first = source.lineOf(trimSpaces(layout.body).data());
    const u32 last = source.lineOf(line.data());
    return {source.errorAt(line.data(), quoteToken(line) + " looks like a sum or a mean of other rows"),
            {last > first ? Reading{"only the rows above it", "--lines", fmt::format("{}-{}", first, last - 1)}
                          : Reading{"only the rows below it", "--lines", fmt::format("{}-", first + 1)},
             {"all rows", "--lines", fmt::format("{}-", first)}}};
}

void scanColumn(const RawInput& source, const TextLayout& layout, const ReadOptions& options, std::size_t column,
                bool sameUnits, const TokenSink& sink) {
    const std::size_t width = layout.columns.size();
    const char* const end = trimSpaces(layout.body).data() + trimSpaces(layout.body).size();
    RecordReader reader(layout.body, layout.dialect);
    std::optional<std::string_view> unit;
    bool hadName = false;
    for (Record row; reader.next(row);) {
        // One delimiter too many or too few shifts the cells, and the key would be a wrong one.
        if (row.size() > width || (row.size() < width && layout.dialect.delimiter == Dialect::spaces)) {
            throw source.errorAt(
                row.fields.back().text.data(),
                fmt::format("the row {} ends in column {}, but the table has {} columns; correct or quote its cells, "
                            "or leave it out with --lines",
                            quoteToken(row.line), row.size(), width));
        }
        if (row.cell(column).empty()) {
            throw source.errorAt(
                row.cell(column).data(),
                fmt::format("this row has no key in column {}; fill it in, write nan, or leave it out with --lines",
                            columnTitle(layout.columns, column)));
        }
        // A sum below a spreadsheet's column often has no name at all.
        const bool isLast = row.line.data() + row.line.size() >= end;
        const bool lostName = std::exchange(hadName, !row.cell(0).empty()) && row.cell(0).empty();
        if (width > 1 && !options.lines && ((isLast && lostName) || isSummary(row, column, isLast)))
            throw summaryInDoubt(source, layout, row.line);
        if (sameUnits && *(unit = unit.value_or(row.cell(column + 1))) != row.cell(column + 1)) {
            throw source.errorAt(
                row.cell(column + 1).data(),
                fmt::format(
                    "{} and {} are different units; write all keys in one, or give --label {} to sort the bare numbers",
                    quoteToken(*unit), quoteToken(row.cell(column + 1)), column + 2));
        }
        if (!sink(row.cell(column)))
            return;
    }
}

/// A word between the header and the first number may be a second header or a mistyped key.
void checkFirstRow(const RawInput& source, const TextLayout& layout, std::size_t key) {
    Record row;
    if (layout.columns[key].numeric() && RecordReader(layout.body, layout.dialect).next(row) &&
        !row.cell(key).empty() && !isValue(row.cell(key)))
        throw firstLineInDoubt(source, row.cell(key).data(), quoteToken(row.cell(key)) + " is not a number");
}

char decimalMarkOf(const RawInput& source, const TextLayout& layout, const TokenScan& scan) {
    // Spreadsheets take to semicolons where the comma is the decimal mark.
    if (layout.dialect.delimiter == ';')
        return findDecimalMark(source, scan, ',');
    const bool commasInCells = layout.body.find(layout.dialect.delimiter == ',' ? '"' : ',') != std::string_view::npos;
    return commasInCells ? findDecimalMark(source, scan, '.') : '.';
}

std::size_t findColumn(const RawInput& source, TableColumns columns, std::string_view wanted) {
    std::vector<std::size_t> all(columns.size());
    std::iota(all.begin(), all.end(), 0);
    const std::optional<Number> number = parseNumber(wanted);
    if (number && number->plain && number->real >= 1 && number->real <= static_cast<double>(columns.size()))
        return number->magnitude - 1;

    std::vector<std::size_t> named = all;
    std::erase_if(named, [&](std::size_t index) { return !sameColumnName(columns[index].name, wanted); });
    if (named.size() == 1)
        return named.front();
    if (named.empty())
        throw source.error(
            fmt::format("there is no column {}; the columns are {}", quoteToken(wanted), columnTitles(columns, all)));
    throw source.error(
        fmt::format("the columns {} share a name; choose one by its number", columnTitles(columns, named)));
}

} // namespace

Dataset readTable(const RawInput& source, const TextLayout& layout, const ReadOptions& options,
                  const Progress& progress) {
    std::optional<std::size_t> label;
    if (!options.labelColumn.empty())
        label = findColumn(source, layout.columns, options.labelColumn);
    const std::size_t key = options.column.empty() ? chooseColumn(source, layout, label)
                                                   : findColumn(source, layout.columns, options.column);
    if (!options.lines)
        checkFirstRow(source, layout, key);
    const bool sameUnits =
        key + 1 < layout.columns.size() && layout.columns[key + 1].kind == Kind::Units && label != key + 1;
    const TokenScan scan = [&](const TokenSink& sink) { scanColumn(source, layout, options, key, sameUnits, sink); };
    const char decimalMark = options.decimalMark ? *options.decimalMark : decimalMarkOf(source, layout, scan);

    Dataset data = collectKeys(source, scan, options, decimalMark, progress);
    RecordReader reader(layout.body, layout.dialect);
    for (Record row; label && data.labels.size() < data.size() && reader.next(row);)
        data.labels.push_back(unescaped(row.cell(*label)));
    data.name = source.name();
    if (!layout.columns[key].name.empty())
        data.name += ": " + QString::fromStdString(layout.columns[key].name).simplified().toStdString();
    reportReading(source, options, data, "column " + columnTitle(layout.columns, key), layout.body);
    return data;
}

} // namespace sortscope
