#include "core/files/input/layout.h"

#include "core/files/input/list.h"
#include "core/files/input/number.h"
#include "core/files/input/sample.h"

#include <QRegularExpression>

#include <functional>

namespace sortscope {
namespace {

using ColumnKind = TablePreview::Column::Kind;

/// For rows without a header. The lines of a wrapped list end in commas, or only the last is shorter.
bool isTable(const RowSample& sample, std::string_view text, bool tableExpected) {
    const Rows rows = sample.data();
    if (rows.size() < 2 ||
        (rows[0].size() == 1 && (sample.spaced() || !sample.hasNumbers()) && holdsOnlyNumbers(rows[0])))
        return false;
    const bool onlyNumbers = std::ranges::all_of(rows.subspan(rows.size() / 2), holdsOnlyNumbers);
    if (sample.hasNumbers() && sample.hasWords() && !onlyNumbers)
        return true;
    if (trimSpaces(rows[0].line).ends_with(',') && !trimSpaces(text).ends_with(','))
        return false;
    const auto isLetter = [](const Field& field) { return field.text.size() == 1; };
    if (!sample.hasNumbers() && !onlyNumbers)
        return !sample.spaced() ||
               !std::ranges::all_of(rows, [&](const Record& row) { return std::ranges::all_of(row.fields, isLetter); });
    const std::size_t width =
        rows[0].size() == 1 && !tableExpected ? 1 : std::max(rows[0].size(), sample.numeric.size());
    const std::size_t full = std::ranges::count(rows, width, &Record::size);
    const bool wrapped = full + 1 == rows.size() && rows.back().size() < width && !countsRows(rows, 0);
    return width > 1 && ((tableExpected && !sample.spaced()) || sample.dialect.delimiter == '\t' ||
                         (2 * full > rows.size() && !wrapped));
}

TextLayout layoutOf(const RowSample& sample, std::string_view text, const ReadOptions& options, bool tableExpected) {
    const Rows rows = sample.data();
    if (rows.empty())
        return {text};
    const std::optional<Record>& header = sample.header;
    TextLayout layout{{rows[0].line.data(), text.data() + text.size()}, {}, sample.dialect, header.has_value()};
    layout.doubtfulDelimiter = !header && rows.size() > 1 && sample.delimiterMayBeInNumbers();
    const bool asked = !options.column.empty() || !options.labelColumn.empty();
    if (options.list ||
        !(header || asked || (layout.doubtfulDelimiter && sample.spaced()) || isTable(sample, text, tableExpected)))
        return {layout.body};
    if (!header && !options.lines)
        layout.doubtfulHeader = sample.possibleHeader(tableExpected);
    // A row that is wider than its header is an error, not a new column.
    layout.columns.resize(header            ? header->size()
                          : sample.spaced() ? sample.numeric.size()
                                            : std::ranges::max(rows, {}, &Record::size).size());
    for (std::size_t index = 0; header && index < header->size(); ++index)
        layout.columns[index].name = unescaped(header->cell(index));
    classifyColumns(layout);
    return layout;
}

/// Takes off what pandas, R and SQL shells print below the rows. True for a pandas Series, whose rows have names.
bool removeFooter(std::string_view& text) {
    static const QRegularExpression footer(
        R"(^(?:(?:(?:Name|Length|Freq): .*)?dtype: \S+|\[\d+ rows x \d+ columns\]|\(\d+ rows?\)|Levels: .*|```)$)");
    const std::string_view rest = trimSpaces(text);
    const std::size_t start = rest.size() - std::min<std::size_t>(rest.size(), 200);
    const std::string_view last = rest.substr(start + rest.substr(start).find_last_of("\r\n") + 1);
    if (last.size() == rest.size() || !matches(footer, last))
        return false;
    text = {text.data(), last.data()};
    return contains(last, "dtype: ");
}

/// The keys that such a print-out shows are not the keys that were printed.
void refusePartialPrintOut(const RawInput& source, std::string_view text) {
    static const QRegularExpression cut(R"(\d more rows|rows omitted|-- omitted \d|^ *\.\.+\s*$)",
                                        QRegularExpression::MultilineOption);
    static const QRegularExpression scaled(R"(1\.0e[-+]\d+ \*|Common scale factor)");
    constexpr std::size_t looked = 2000;
    if (matches(cut, text.substr(text.size() - std::min(text.size(), looked))))
        throw source.error("this print-out leaves keys out, so print all of them, or save them as CSV");
    if (matches(scaled, text.substr(0, looked)))
        throw source.error("this print-out has a common scale factor, so print with `format long g`, or save as CSV");
}

} // namespace

TextLayout findLayout(const RawInput& source, const ReadOptions& options) {
    std::string_view text = source.bytes();
    if (options.lines)
        text = {source.lineStart(options.lines->begin), source.lineStart(options.lines->end)};
    const std::string_view above(source.bytes().data(), text.data());
    refusePartialPrintOut(source, text);
    const bool series = removeFooter(text);
    if (const std::optional<std::string_view> list = bracketedList(source, text))
        return {.body = *list, .bracketed = true};

    const bool tableExpected = source.extension() == "csv" || source.extension() == "tsv";
    const std::vector<Record> lines = firstRows(text, {});
    static const QRegularExpression printedByR(R"(^\s*\[[1-9]\d*\] +[^[\s])");
    static const QRegularExpression leadIn(R"(^\s*[A-Za-z_][A-Za-z_ ]*[:=](?!:) *\S+[ ,]+\S)");
    if (lines.empty() || matches(printedByR, lines[0].line))
        return {.body = text, .bracketed = true};
    if (lines.size() == 1 && matches(leadIn, lines[0].line))
        return {{lines[0].line.data() + lines[0].line.find_first_of(":=") + 1, text.data() + text.size()}};
    if (lines.size() == 1 && options.column.empty() && !series && lines[0].line.data() == source.bytes().data()) {
        static const QRegularExpression names(R"(^"?\pL\pL)");
        const bool emptyTable = tableExpected && !options.lines && !options.list && matches(names, text.substr(0, 16));
        return {.body = text, .doubtfulHeader = emptyTable ? lines[0].line : ""};
    }

    // Excel may declare the delimiter, and the commas in R's [,1] are none.
    const std::string_view delimiters = source.bytes().starts_with("sep=")   ? source.bytes().substr(4, 1)
                                        : lines[0].cell(0).starts_with("[,") ? " "
                                                                             : "\t;|, ";
    std::optional<TextLayout> ofWords;
    std::size_t rowsOfWords = 1;
    for (const char delimiter : delimiters) {
        const RowSample sample(above, text, delimiter, options);
        if (sample.splitRows < rowsOfWords)
            continue;
        TextLayout layout = layoutOf(sample, text, options, tableExpected);
        // --decimal puts a comma or a space inside the numbers, and so does a header that has no comma.
        if (!sample.header && sample.delimiterMayBeInNumbers()) {
            const bool byMark = options.decimalMark && options.column.empty();
            if (delimiter == ',' && (byMark || options.decimalMark == ',' || (sample.hasHeading() && !options.lines)))
                continue;
            if (byMark && layout.doubtfulDelimiter)
                return {layout.body, {{"", ColumnKind::Numbers}}};
        }
        if (series && layout.columns.size() == 2)
            return {layout.body, {{"", ColumnKind::RowNames}, layout.columns[1]}, layout.dialect};
        if (sample.hasNumbers())
            return layout;
        // Between words, a space is a part of the key unless a column is asked for.
        if (!ofWords && (!sample.spaced() || layout.columns.empty() || sample.header || options.column > "1")) {
            ofWords = std::move(layout);
            rowsOfWords = sample.splitRows;
        }
    }
    return ofWords ? *ofWords : layoutOf({above, text, Dialect::wholeLines, options}, text, options, tableExpected);
}

void classifyColumns(TextLayout& layout) {
    static const QRegularExpression idName(
        R"(^(?:(?i:(?:.*[ _])?(?:id|index|idx|no\.?|nr\.?|#|row|rank|year))|.*[a-z]I[dD])$)");
    static const QRegularExpression unitName("^(?:units?|currency)$", QRegularExpression::CaseInsensitiveOption);
    const std::vector<Record> rows = firstRows(layout.body, layout.dialect);
    std::vector<TablePreview::Column>& columns = layout.columns;
    for (std::size_t index = 0; index < columns.size(); ++index) {
        auto& [name, kind] = columns[index];
        if (countCells(rows, index, isAmount) > 0)
            kind = countsRows(rows, index) || matches(idName, name) ? ColumnKind::Ids : ColumnKind::Numbers;
        else if (index > 0 && columns[index - 1].numeric() &&
                 (matches(unitName, name) || countCells(rows, index, isUnit) == rows.size()))
            kind = ColumnKind::Units;
    }
    const bool unnamed =
        layout.hasHeader && columns.size() > 1 && (columns[0].name.empty() || columns[0].name == "Unnamed: 0");
    if (unnamed && (columns[0].kind != ColumnKind::Numbers ||
                    std::any_of(columns.begin() + 1, columns.end(), std::mem_fn(&TablePreview::Column::numeric))))
        columns[0].kind = ColumnKind::RowNames;
}

} // namespace sortscope
