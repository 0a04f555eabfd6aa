#include "core/input/layout.h"

#include "core/input/number.h"
#include "core/input/tokens.h"

#include <QRegularExpression>

#include <algorithm>

namespace sortscope {
namespace {

constexpr std::size_t sampleBytes = 1U << 16;
constexpr std::size_t sampleRows = 200;

bool matchesCell(const QRegularExpression& pattern, std::string_view cell) {
    return pattern.match(QString::fromStdString(std::string(cell))).hasMatch();
}

/// A cell that is meant as a value, even if it cannot be read: 1O, $5, 12%, N/A.
bool meantAsValue(std::string_view cell) {
    static const QRegularExpression pattern(
        R"(^(?:[-+\x{2212}.,(\p{Sc}\s]*+\d(?!.*\pL\pL).*|n/?a|null|none|#(?:n/a|[a-z/0]+[!?])|[-?]+)$)",
        QRegularExpression::CaseInsensitiveOption);
    return isNumeric(cell) || matchesCell(pattern, cell);
}

/// A number, perhaps dressed up as money or a percentage.
bool isAmount(std::string_view cell) {
    static const QRegularExpression pattern(R"(^[-+(\p{Sc}\s]*+\d[\d.,\s]*+[%)\p{Sc}]?$)");
    return isNumeric(cell) || matchesCell(pattern, cell);
}

/// The first rows of a text, split by one delimiter.
class RowSample {
public:
    RowSample(std::string_view text, char delimiter) : text_(text), delimiter_(delimiter) {
        RecordReader reader(text.substr(0, sampleBytes), delimiter);
        for (Record record; rows_.size() <= sampleRows && reader.next(record);)
            rows_.push_back(record);
        if (text.size() > sampleBytes && rows_.size() > 2)
            rows_.pop_back();
    }

    std::size_t size() const { return rows_.size(); }

    /// Titles stand at the top, so the lower half shows best what the data is like.
    std::span<const Record> lowerHalf() const { return std::span(rows_).subspan(rows_.size() / 2); }

    bool splitsRows() const {
        const auto split = [&](const Record& row) { return row.fields.size() > 1 || endsInDelimiter(row); };
        return 2 * std::count_if(lowerHalf().begin(), lowerHalf().end(), split) >= std::ssize(lowerHalf());
    }

    TextLayout layout(const ReadOptions& options, bool tableExpected);

private:
    bool endsInDelimiter(const Record& row) const {
        return delimiter_ != RecordReader::spaces && row.line.ends_with(delimiter_);
    }
    void findColumns();
    bool isData(const Record& row) const;
    bool namesEveryColumn(const Record& row) const;
    std::optional<std::size_t> headerByName(const ReadOptions& options, std::size_t firstData) const;
    std::optional<std::size_t> headerByShape(std::size_t firstData) const;
    bool isGrid(std::size_t firstData) const;
    bool linesAreNumbers(std::size_t firstData) const;
    bool isList(std::size_t firstData, bool tableExpected) const;
    std::vector<TablePreview::Column> columnsOf(const Record* header, std::size_t firstData) const;

    std::string_view text_;
    char delimiter_;
    std::vector<Record> rows_;
    /// For each column, in the lower half: whether it holds anything, and whether it holds mostly numbers.
    std::vector<bool> used_;
    std::vector<bool> numeric_;
};

void RowSample::findColumns() {
    std::vector<int> filled;
    std::vector<int> numbers;
    for (const Record& row : lowerHalf()) {
        filled.resize(std::max(filled.size(), row.fields.size()));
        numbers.resize(filled.size());
        for (std::size_t column = 0; column < row.fields.size(); ++column) {
            filled[column] += !row.cell(column).empty();
            numbers[column] += isAmount(row.cell(column));
        }
    }
    for (std::size_t column = 0; column < filled.size(); ++column) {
        used_.push_back(filled[column] > 0);
        numeric_.push_back(numbers[column] > 0 && 2 * numbers[column] >= filled[column]);
    }
}

bool RowSample::isData(const Record& row) const {
    for (std::size_t column = 0; column < std::min(numeric_.size(), row.fields.size()); ++column) {
        // A title may end in a year, but it is narrower than the rows below it.
        const bool year =
            row.cell(column).size() == 4 && (row.cell(column).starts_with("19") || row.cell(column).starts_with("20"));
        const bool mayBeTitle =
            year && delimiter_ == RecordReader::spaces && column > 0 && row.fields.size() < numeric_.size();
        if (numeric_[column] && !mayBeTitle && meantAsValue(row.cell(column)))
            return true;
    }
    return meantAsValue(row.cell(0)) && row.fields.size() == 1 && delimiter_ == RecordReader::wholeLines;
}

/// The first column may lack a name, as a data frame's index does.
bool RowSample::namesEveryColumn(const Record& row) const {
    for (std::size_t column = 1; column < used_.size(); ++column) {
        if (used_[column] && row.cell(column).empty())
            return false;
    }
    return delimiter_ != RecordReader::spaces || row.fields.size() == used_.size();
}

std::optional<std::size_t> RowSample::headerByName(const ReadOptions& options, std::size_t firstData) const {
    const std::optional<Number> number = parseNumber(options.column);
    if (options.column.empty() || (number && number->magnitude <= used_.size()))
        return std::nullopt;
    const auto named = [&](const Field& field) { return sameColumnName(field.unescaped(), options.column); };
    for (std::size_t index = 0; index < rows_.size(); ++index) {
        const Record& row = rows_[index];
        // Below a line such as "Year, 2024", a header has to be set off by an empty row or by its width.
        const auto narrower = [&](const Record& above) { return above.fields.size() < row.fields.size(); };
        const bool setOff = row.afterBlank || std::all_of(rows_.data(), &row, narrower);
        const bool mayBeHeader = index <= firstData || (setOff && !isData(row));
        if (mayBeHeader && (row.fields.size() > 1 || used_.size() == 1) &&
            std::any_of(row.fields.begin(), row.fields.end(), named))
            return index;
    }
    return std::nullopt;
}

/// The highest row that will do, so that a row of data with a word in it is refused instead of skipped.
std::optional<std::size_t> RowSample::headerByShape(std::size_t firstData) const {
    std::optional<std::size_t> partial;
    for (std::size_t index = 0; index < firstData; ++index) {
        const Record& row = rows_[index];
        if (used_.size() == 1) {
            const bool title = row.cell(0).find(' ') != std::string_view::npos || row.line.starts_with("sep=");
            if (index + 1 == firstData || !(title || rows_[index + 1].afterBlank))
                return index;
        } else if (namesEveryColumn(row)) {
            return index;
        } else if (!partial && row.fields.size() > 1 && delimiter_ != RecordReader::spaces) {
            partial = index;
        }
    }
    return partial;
}

/// Rows of one width, and not the lines of a C array, all but the last of which end in a comma.
bool RowSample::isGrid(std::size_t firstData) const {
    const auto sameWidth = [&](const Record& row) { return row.fields.size() == rows_[firstData].fields.size(); };
    const bool wrapped = trimSpaces(rows_[firstData].line).ends_with(',') && !trimSpaces(text_).ends_with(',');
    return rows_.size() - firstData > 1 && !wrapped && std::all_of(rows_.begin() + firstData, rows_.end(), sameWidth);
}

/// The delimiter may stand inside numbers: 1,5 or 1 234.
bool RowSample::linesAreNumbers(std::size_t firstData) const {
    return std::all_of(rows_.begin() + firstData, rows_.end(), [](const Record& row) {
        std::string line(trimSpaces(row.line));
        std::replace(line.begin(), line.end(), ' ', '\'');
        return isNumeric(line);
    });
}

/// For rows without a header.
bool RowSample::isList(std::size_t firstData, bool tableExpected) const {
    const bool anyNumbers = std::count(numeric_.begin(), numeric_.end(), true) > 0;
    if (delimiter_ == RecordReader::wholeLines || linesAreNumbers(firstData))
        return true;
    if (delimiter_ == RecordReader::spaces)
        return !(anyNumbers && numeric_ != used_ && isGrid(firstData));
    const bool namedRows = anyNumbers && used_.front() && !numeric_.front();
    const bool manyRows = rows_.size() - firstData > 1;
    return !isGrid(firstData) && !(manyRows && (tableExpected || namedRows || delimiter_ == '\t'));
}

std::vector<TablePreview::Column> RowSample::columnsOf(const Record* header, std::size_t firstData) const {
    std::vector<TablePreview::Column> columns;
    for (std::size_t column = 0; header && column < header->fields.size(); ++column)
        columns.push_back({header->fields[column].unescaped()});
    for (const Record& row : std::span(rows_).subspan(firstData)) {
        // A row that is wider than its header is an error, not a new column.
        if (!header)
            columns.resize(std::max(columns.size(), row.fields.size()));
        for (std::size_t column = 0; column < std::min(row.fields.size(), columns.size()); ++column)
            columns[column].numeric = columns[column].numeric || isAmount(row.cell(column));
    }
    return columns;
}

TextLayout RowSample::layout(const ReadOptions& options, bool tableExpected) {
    findColumns();
    const char* const end = text_.data() + text_.size();
    std::size_t firstData = 0;
    while (firstData < rows_.size() && !isData(rows_[firstData]))
        ++firstData;
    std::optional<std::size_t> header = headerByName(options, firstData);
    if (!header && firstData == rows_.size() && used_.size() == 1)
        return {text_};
    if (header || (header = headerByShape(firstData))) {
        const Record& row = rows_[*header];
        return {{row.line.data() + row.line.size(), end}, false, delimiter_, true, columnsOf(&row, *header + 1)};
    }

    if (firstData == rows_.size())
        firstData = 0;
    // "Ann," above "Bob,3" is a row that lacks its key, not a title.
    while (firstData > 0 && !rows_[firstData].afterBlank && endsInDelimiter(rows_[firstData - 1]))
        --firstData;
    // What looked like a title above two columns is the header of one.
    if (firstData > 0 && delimiter_ != RecordReader::wholeLines && linesAreNumbers(firstData))
        return RowSample(text_, RecordReader::wholeLines).layout(options, tableExpected);
    const bool list = options.column.empty() && isList(firstData, tableExpected);
    return {{rows_[firstData].line.data(), end}, list, delimiter_, false, columnsOf(nullptr, firstData)};
}

} // namespace

TextLayout findLayout(const Source& source, const ReadOptions& options) {
    const std::string_view text = source.bytes();
    const bool tableExpected = source.extension() == "csv" || source.extension() == "tsv";
    RowSample lines(text, RecordReader::wholeLines);
    if (lines.size() < (options.column.empty() ? 2 : 1))
        return {text};

    // Commas come late because they also stand inside numbers. A later delimiter wins only by finding a header above
    // numbers.
    std::optional<TextLayout> chosen;
    for (const char delimiter : {'\t', ';', ',', '|', RecordReader::spaces}) {
        RowSample sample(text, delimiter);
        if (sample.size() == 0 || !sample.splitsRows() || (chosen && delimiter == RecordReader::spaces))
            continue;
        TextLayout layout = sample.layout(options, tableExpected);
        const auto numeric = [](const TablePreview::Column& column) { return column.numeric; };
        if (layout.hasHeader && std::any_of(layout.columns.begin(), layout.columns.end(), numeric) &&
            (!chosen || layout.columns.size() > 1))
            return layout;
        if (!chosen)
            chosen = std::move(layout);
    }
    return chosen ? *chosen : lines.layout(options, tableExpected);
}

bool sameColumnName(std::string_view a, std::string_view b) {
    const auto plain = [](std::string_view name) {
        return QString::fromStdString(std::string(name))
            .simplified()
            .normalized(QString::NormalizationForm_C)
            .toCaseFolded();
    };
    return plain(a) == plain(b);
}

} // namespace sortscope
