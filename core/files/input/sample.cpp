#include "core/files/input/sample.h"

#include "core/files/input/number.h"

#include <QRegularExpression>

#include <map>

namespace sortscope {
namespace {

std::size_t countValues(const Record& row) {
    return std::ranges::count_if(row.fields, isValue, &Field::text);
}

bool isYear(std::string_view cell) {
    return cell.size() == 4 && (cell.starts_with("19") || cell.starts_with("20")) && std::ranges::all_of(cell, isDigit);
}

/// pandas names columns 0, 1, 2, ...
bool countsColumns(const Record& row, std::size_t from) {
    std::size_t next = 0;
    return row.size() > from && std::all_of(row.fields.begin() + from, row.fields.end(),
                                            [&](const Field& field) { return field.text == std::to_string(next++); });
}

bool hasYear(const Record& row) {
    return std::ranges::any_of(row.fields, isYear, &Field::text);
}

/// As "ans =" and "Keys:" do.
bool introduces(const Record& row) {
    return trimSpaces(row.line).ends_with(':') || trimSpaces(row.line).ends_with('=');
}

/// Names with spaces make rows wider, so the narrowest row with as many numbers as the last gives the width.
std::size_t widthBetweenSpaces(Rows rows) {
    const std::size_t values = countValues(rows.back());
    std::size_t width = rows.back().size();
    for (const Record& row : rows.subspan(hasYear(rows.front()))) {
        if (row.size() > values && countValues(row) == values)
            width = std::min(width, row.size());
    }
    return values > 0 && width > values ? width : 0;
}

} // namespace

std::vector<Record> firstRows(std::string_view text, Dialect dialect) {
    constexpr std::size_t sampleBytes = 1U << 16;
    constexpr std::size_t sampleRows = 200;
    std::vector<Record> rows;
    RecordReader reader(text.substr(0, sampleBytes), dialect);
    for (Record record; rows.size() < sampleRows && reader.next(record);)
        rows.push_back(record);
    if (text.size() > sampleBytes && rows.size() > 2)
        rows.pop_back();
    return rows;
}

bool countsRows(Rows rows, std::size_t column) {
    std::size_t next = !rows.empty() && rows[0].cell(column) != "0";
    const auto isNext = [&](std::string_view cell) {
        return cell.substr(0, cell.size() - cell.ends_with('.')) == std::to_string(next++);
    };
    return rows.size() > 1 && countCells(rows, column, isNext) == rows.size();
}

bool holdsOnlyNumbers(const Record& row) {
    static const QRegularExpression separators(R"([\s,;|]+)");
    const QStringList tokens = QString::fromUtf8(row.line).split(separators, Qt::SkipEmptyParts);
    return std::ranges::all_of(tokens, [](const QString& token) { return isAmount(token.toStdString()); });
}

bool sameColumnName(std::string_view a, std::string_view b) {
    const auto plain = [](std::string_view name) {
        return QString::fromUtf8(name).simplified().normalized(QString::NormalizationForm_C).toCaseFolded();
    };
    return plain(a) == plain(b);
}

RowSample::RowSample(std::string_view above, std::string_view text, char delimiter, const ReadOptions& options)
    : dialect{delimiter}, rows_(firstRows(text, dialect)) {
    if (rows_.empty())
        return;
    dialect.framed = delimiter == '|' && std::ranges::all_of(Rows(rows_).subspan(rows_.size() / 2),
                                                             [](const Record& row) { return row.cell(0).empty(); });
    dialect.width = spaced() ? widthBetweenSpaces(rows_) : 0;
    if (dialect.framed || dialect.width > 0)
        rows_ = firstRows(text, dialect);

    // Titles stand at the top, so the lower half shows best what the data is like.
    const Rows lower = Rows(rows_).subspan(rows_.size() / 2);
    const auto endsInDelimiter = [&](const Record& row) { return !spaced() && row.line.ends_with(delimiter); };
    const auto split = [&](const Record& row) { return row.size() > 1 || endsInDelimiter(row); };
    splitRows = 2 * std::ranges::count_if(lower, split) < std::ssize(lower) ? 0 : std::ranges::count_if(rows_, split);
    if (lower.empty() || (splitRows == 0 && delimiter != Dialect::wholeLines))
        return;
    std::map<std::size_t, std::size_t, std::greater<>> widths;
    for (const Record& row : lower)
        ++widths[row.size()];
    numeric.resize(std::ranges::max_element(widths, {}, &decltype(widths)::value_type::second)->first);
    for (std::size_t column = 0; column < numeric.size(); ++column) {
        const std::size_t amounts = countCells(lower, column, isAmount);
        numeric[column] = amounts > 0 && amounts >= countCells(lower, column, [](auto cell) {
                                             return !cell.empty() && !isValue(cell);
                                         });
    }

    if (options.lines) {
        const std::vector<Record> heading = firstRows(above, dialect);
        first_ = heading.size();
        rows_.insert(rows_.begin(), heading.begin(), heading.end());
    } else if (hasNumbers()) {
        first_ = (std::ranges::find_if(rows_, [this](const Record& row) { return isData(row); }) - rows_.begin()) %
                 rows_.size();
    }
    findHeader(options);
    // Without a header, "Ann," above "Bob,3" is a row that lacks its key, and not a title.
    while (!header && !options.lines && first_ > 0 && !rows_[first_].afterBlank && endsInDelimiter(rows_[first_ - 1]))
        --first_;
    // NumPy writes its header as a comment.
    const std::string_view heading = trimSpaces({above.data(), data().front().line.data()});
    const std::string_view last = heading.substr(heading.find_last_of("\r\n") + 1);
    if (!header && (last.starts_with("# ") || last.starts_with("% ")) &&
        (numeric.size() > 1 || !options.column.empty())) {
        for (const Record& row : firstRows(last.substr(2), {delimiter}))
            header = row.size() == numeric.size() && countValues(row) == 0 ? std::optional(row) : std::nullopt;
    }
}

bool RowSample::isData(const Record& row) const {
    if (introduces(row))
        return false;
    if (spaced() && hasWords())
        return countValues(row) > 0;
    // Above plain numbers, a title is a line with more words than numbers, or one like "Keys 2024".
    if (spaced() || dialect.delimiter == Dialect::wholeLines) {
        return std::ranges::all_of(firstRows(row.line, {Dialect::spaces}), [](const Record& words) {
            return 2 * countValues(words) >= words.size() && (isValue(words.cell(0)) || !hasYear(words));
        });
    }
    for (std::size_t column = 0; column < numeric.size(); ++column) {
        if (numeric[column] && isValue(row.cell(column)))
            return true;
    }
    return holdsOnlyNumbers(row);
}

/// The row with one cell for each column, if it fits the rows below.
std::optional<Record> RowSample::asHeader(Record row, Rows below) const {
    const std::size_t width = numeric.size();
    if (below.empty() || introduces(row))
        return std::nullopt;
    if (spaced() && row.size() <= width)
        RecordReader(row.line, {Dialect::spaces}).next(row);
    const Field unnamed{row.line.substr(0, 0)};
    // "30 ms" has one name.
    for (std::size_t column = 1; spaced() && column <= row.size() && row.size() < width; ++column) {
        if (numeric[column - 1] && countCells(below, column, isUnit) == below.size())
            row.fields.insert(row.fields.begin() + column, unnamed);
    }
    // R and pandas give the row names no name, and quote, number or indent them.
    const Field& rowName = below[0].fields[0];
    const bool indented =
        row.cell(0).data() - row.line.data() > rowName.text.data() + rowName.text.size() - below[0].line.data();
    const bool numbered = countsRows(below, 0) && (numeric.back() || row.size() == 1) && !delimiterMayBeInNumbers();
    if (row.size() + 1 == width &&
        (rowName.quoted ? row.fields[0].quoted : spaced() && (indented || numbered || !numeric[0])))
        row.fields.insert(row.fields.begin(), unnamed);
    // A delimiter too many in the data must not turn the header into a title.
    const bool fits = spaced() ? row.size() == width : row.size() >= std::min<std::size_t>(width, 2);
    return fits ? std::optional(row) : std::nullopt;
}

/// The row that --column names; else the highest that fits, so that a mistyped row of data is refused and not skipped.
void RowSample::findHeader(const ReadOptions& options) {
    const std::optional<Number> number = parseNumber(options.column);
    const bool byName = !options.column.empty() && !(number && number->magnitude - 1 < numeric.size());
    const auto isWanted = [&](const Field& field) {
        return byName && sameColumnName(unescaped(field.text), options.column);
    };
    const std::size_t firstData = first_;
    const std::size_t end = options.lines ? firstData : std::min(firstData + 20, rows_.size() - 1);
    for (std::size_t index = 0; index < end; ++index) {
        const Record& row = rows_[index];
        const Record& next = rows_[index + 1];
        const std::optional<Record> fitted = asHeader(row, Rows(rows_).subspan(std::max(index + 1, firstData)));
        // "Exported,2024-01-01" is a note above the header, though it holds a value.
        const auto isNote = [&](const Record& note) {
            return !isData(note) ||
                   (!isValue(note.cell(0)) && (note.size() < row.size() || (hasYear(note) && !hasYear(rows_.back()))));
        };
        const bool belowNotes = index <= firstData || std::ranges::all_of(Rows(rows_).first(index), isNote);
        const bool wanted = std::ranges::any_of(row.fields, isWanted) && (belowNotes || row.afterBlank);
        const bool ofWords = (hasNumbers() || options.lines) && !isData(row) && (!spaced() || countValues(row) == 0);
        const bool ofPandas = index == 0 && fitted && fitted->cell(0).empty() && countsColumns(*fitted, 1);
        const bool title = index + 1 < firstData && (next.afterBlank || next.size() > row.size() ||
                                                     (numeric.size() == 1 && contains(row.cell(0), ' ')));
        if (fitted && (wanted || (!header && belowNotes && !title && (ofWords || ofPandas)))) {
            header = fitted;
            // pandas prints the name of the row names on a line of its own.
            const bool namesRows = spaced() && fitted->cell(0).empty() && index + 2 == firstData && next.size() == 1 &&
                                   next.line.ends_with(' ');
            first_ = options.lines ? firstData : index + 1 + namesRows;
            if (wanted)
                return;
        }
    }
}

bool RowSample::delimiterMayBeInNumbers() const {
    static const QRegularExpression grouped(R"(^[-+]?\d{1,3}(?: \d{3})*(?:[.,]\d+)?\s*$)");
    static const QRegularExpression shortGroup(R"(^[-+]?\d\d? \d)");
    const auto all = [&](const auto& test) { return std::ranges::all_of(data(), test, &Record::line); };
    if (spaced())
        return all([](auto line) { return matches(grouped, line); }) &&
               !all([](auto line) { return !matches(shortGroup, line); });
    const auto inNumber = [](const Field& word) {
        return !contains(word.text, ',') ||
               (isAmount(word.text) && !word.quoted && !word.text.ends_with(',') && !word.text.starts_with(','));
    };
    return dialect.delimiter == ',' && all([&](auto line) {
               return std::ranges::all_of(firstRows(line, {Dialect::spaces}), [&](const Record& words) {
                   return std::ranges::all_of(words.fields, inNumber);
               });
           });
}

std::string_view RowSample::possibleHeader(bool tableExpected) const {
    const Record& first = data().front();
    const Rows rest = data().subspan(1);
    if (rest.empty() || (hasNumbers() && numeric.size() == 1))
        return {};
    if (numeric.size() == 1) {
        static const QRegularExpression heading(
            R"(^(?i:(?:\w+[ _])?(?:name|word|key|letter|value|item|title|city|country)s?|.*:)$)");
        const auto form = [](std::string_view cell) {
            return std::pair(cell.size() > 1, !cell.empty() && cell[0] >= 'a');
        };
        const bool standsOut = countCells(rest, 0, [&](auto cell) { return form(cell) == form(first.cell(0)); }) == 0;
        const bool likely = matches(heading, first.cell(0)) || standsOut || (tableExpected && first.cell(0).size() > 1);
        return likely && !isValue(first.cell(0)) ? first.line : "";
    }
    for (std::size_t column = 0; column < numeric.size(); ++column) {
        const std::string_view cell = first.cell(column);
        const bool loneYear = isYear(cell) && countCells(rest, column, isYear) == 0;
        if (numeric[column] && !cell.empty() && (!isValue(cell) || loneYear))
            return cell;
    }
    return !hasNumbers() || (countsColumns(first, 0) && !countsRows(data(), 0)) ? first.line : "";
}

} // namespace sortscope
