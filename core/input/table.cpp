#include "core/input/table.h"

#include "core/input/number.h"
#include "core/input/tokens.h"

#include <QString>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace sortscope {
namespace {

using TableColumns = std::span<const TablePreview::Column>;

std::string columnTitle(TableColumns columns, std::size_t index) {
    const std::string& name = columns[index].name;
    return name.empty() ? std::to_string(index + 1) : fmt::format("{} {}", index + 1, quoteToken(name));
}

std::string columnTitles(TableColumns columns, std::span<const std::size_t> indices) {
    constexpr std::size_t mostListed = 12;
    std::vector<std::string> titles;
    for (const std::size_t index : indices.first(std::min(indices.size(), mostListed)))
        titles.push_back(columnTitle(columns, index));
    return fmt::format("{}{}", fmt::join(titles, ", "), indices.size() > mostListed ? ", ..." : "");
}

std::size_t onlyNumericColumn(const Source& source, const TextLayout& layout, std::optional<std::size_t> label) {
    std::vector<std::size_t> numeric;
    for (std::size_t index = 0; index < layout.columns.size(); ++index) {
        if (layout.columns[index].numeric && index != label)
            numeric.push_back(index);
    }
    if (numeric.size() > 1) {
        throw source.error(fmt::format("this table has numbers in the columns {}; choose one with --column{}",
                                       columnTitles(layout.columns, numeric),
                                       layout.hasHeader ? "" : ", or put brackets around it to read it as one list"));
    }
    // With no numbers anywhere, reading the last column names a cell that is at fault.
    return numeric.empty() ? layout.columns.size() - 1 : numeric.front();
}

bool isSumRow(const Record& row) {
    return std::any_of(row.fields.begin(), row.fields.end(), [](const Field& field) {
        const std::string_view word = field.text.substr(0, field.text.find(':'));
        return sameColumnName(word, "total") || sameColumnName(word, "grand total") || sameColumnName(word, "sum");
    });
}

void scanColumn(const Source& source, const TextLayout& layout, std::size_t column, const TokenSink& sink) {
    RecordReader reader(layout.body, layout.delimiter);
    std::string_view lastLine;
    Record row;
    while (reader.next(row)) {
        // One delimiter too many shifts the cells, and the key would be a wrong one.
        if (row.fields.size() > layout.columns.size()) {
            const std::string_view extra = row.fields.back().text;
            throw source.errorAt(extra.data(),
                                 fmt::format("{} stands in column {}, but the table has only {}", quoteToken(extra),
                                             row.fields.size(), layout.columns.size()));
        }
        if (row.cell(column).empty()) {
            throw source.errorAt(
                row.cell(column).data(),
                fmt::format("the row {} has no key in column {}; fill it in, write nan, or remove the row",
                            quoteToken(row.line), columnTitle(layout.columns, column)));
        }
        if (!sink(row.cell(column)))
            return;
        lastLine = row.line;
    }
    if (RecordReader(lastLine, layout.delimiter).next(row) && row.fields.size() > 1 && isSumRow(row))
        throw source.errorAt(row.line.data(),
                             quoteToken(row.line) + " looks like a sum of the rows above; remove or rename it");
}

/// Without a header, a word at the top of a column of numbers means that the first row may be one after all.
void checkFirstRow(const Source& source, const TextLayout& layout) {
    Record row;
    if (layout.hasHeader || !RecordReader(layout.body, layout.delimiter).next(row))
        return;
    for (std::size_t column = 0; column < std::min(row.fields.size(), layout.columns.size()); ++column) {
        const std::string_view cell = row.cell(column);
        if (layout.columns[column].numeric && !cell.empty() && !isNumeric(cell))
            throw source.errorAt(cell.data(),
                                 quoteToken(cell) +
                                     " is not a number; if this row is the header, give --column a name from it");
    }
}

std::vector<std::string> readLabels(const Source& source, const TextLayout& layout, std::size_t column) {
    std::vector<std::string> labels;
    RecordReader reader(layout.body, layout.delimiter);
    for (Record row; reader.next(row);) {
        const std::string_view cell = row.cell(column);
        if (!QByteArrayView(cell.data(), std::ssize(cell)).isValidUtf8())
            throw source.errorAt(cell.data(),
                                 fmt::format("the label {} is not UTF-8; save the file as UTF-8", quoteToken(cell)));
        labels.push_back(cell.empty() ? std::string() : row.fields[column].unescaped());
    }
    return labels;
}

char decimalMarkOf(const Source& source, const TextLayout& layout, const TokenScan& scan) {
    // Spreadsheets take to semicolons where the comma is the decimal mark.
    if (layout.delimiter == ';')
        return findDecimalMark(source, scan, ',');
    const bool commasInCells = layout.body.find(layout.delimiter == ',' ? '"' : ',') != std::string_view::npos;
    return commasInCells ? findDecimalMark(source, scan, '.') : '.';
}

} // namespace

std::size_t findColumn(const Source& source, TableColumns columns, std::string_view wanted) {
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

Dataset readTable(const Source& source, const TextLayout& layout, const ReadOptions& options,
                  const Progress& progress) {
    std::optional<std::size_t> label;
    if (!options.labelColumn.empty())
        label = findColumn(source, layout.columns, options.labelColumn);
    checkFirstRow(source, layout);
    const std::size_t key = options.column.empty() ? onlyNumericColumn(source, layout, label)
                                                   : findColumn(source, layout.columns, options.column);
    const TokenScan scan = [&](const TokenSink& sink) { scanColumn(source, layout, key, sink); };
    const char decimalMark = options.decimalMark ? *options.decimalMark : decimalMarkOf(source, layout, scan);

    Dataset data{.keys = collectKeys(source, scan, options.type, decimalMark, progress), .name = source.name()};
    if (label)
        data.labels = readLabels(source, layout, *label);
    if (!layout.columns[key].name.empty())
        data.name += ": " + QString::fromStdString(layout.columns[key].name).simplified().toStdString();
    return data;
}

} // namespace sortscope
