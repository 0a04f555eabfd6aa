#pragma once

#include "core/files/input/read.h"
#include "core/files/input/records.h"

#include <algorithm>

namespace sortscope {

using Rows = std::span<const Record>;

/// The first 200 rows.
std::vector<Record> firstRows(std::string_view text, Dialect dialect);

template <class Test>
std::size_t countCells(Rows rows, std::size_t column, Test test) {
    return std::ranges::count_if(rows, [&](const Record& row) { return test(row.cell(column)); });
}

/// Whether the column holds 0, 1, 2, ... or 1, 2, 3, ...
bool countsRows(Rows rows, std::size_t column);

/// Between any separators.
bool holdsOnlyNumbers(const Record& row);

/// Compares in any letter case.
bool sameColumnName(std::string_view a, std::string_view b);

/// The first rows of a text under one delimiter, parted into titles, a header and data.
class RowSample {
public:
    /// `above` is what --lines has cut off before the text. It may hold the header.
    RowSample(std::string_view above, std::string_view text, char delimiter, const ReadOptions& options);

    Rows data() const { return Rows(rows_).subspan(first_); }
    bool hasHeading() const { return first_ > 0; }
    bool spaced() const { return dialect.delimiter == Dialect::spaces; }
    bool hasNumbers() const { return std::ranges::count(numeric, true) > 0; }
    bool hasWords() const { return std::ranges::count(numeric, false) > 0; }
    /// As in 1,5 or 1 234.
    bool delimiterMayBeInNumbers() const;
    /// What makes the first row of data look like a header, if anything.
    std::string_view possibleHeader(bool tableExpected) const;

    Dialect dialect;
    /// How many rows the delimiter splits; 0 if it splits too few of the lower half.
    std::size_t splitRows = 0;
    /// For each column: whether it holds mostly numbers.
    std::vector<bool> numeric;
    /// With a cell for each column.
    std::optional<Record> header;

private:
    bool isData(const Record& row) const;
    std::optional<Record> asHeader(Record row, Rows below) const;
    void findHeader(const ReadOptions& options);

    std::vector<Record> rows_;
    std::size_t first_ = 0;
};

} // namespace sortscope
