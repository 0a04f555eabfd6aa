#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sortscope {

struct Field {
    /// Without its quotes and the spaces around it. It points into the text, even when empty.
    std::string_view text;
    bool quoted = false;
};

/// With a quoted cell's doubled quotes made single.
std::string unescaped(std::string_view cell);

/// One row of a table, which may span lines inside quotes.
struct Record {
    std::string_view line;
    /// Up to the last one that is not empty.
    std::vector<Field> fields;
    /// Empty rows were skipped to reach it.
    bool afterBlank = false;

    std::size_t size() const { return fields.size(); }
    /// Empty past the last field.
    std::string_view cell(std::size_t column) const {
        return column < fields.size() ? fields[column].text : line.substr(line.size());
    }
};

struct Dialect {
    /// Delimiters with a meaning of their own: any run of spaces and tabs, and none at all.
    static constexpr char spaces = ' ';
    static constexpr char wholeLines = '\n';

    char delimiter = wholeLines;
    /// Between spaces, neighbouring words are one cell in a row that would be wider than this.
    std::size_t width = 0;
    /// Each row starts with a delimiter, as in Markdown.
    bool framed = false;
    /// A row of empty cells counts as a row.
    bool keepsEmptyRows = false;
};

/// Whether the line at the start of the text is a comment, a rule, or what a program prints among the keys.
bool startsWithRemark(std::string_view text);
std::string_view withoutLeadingRemarks(std::string_view text);

/// Splits CSV and its relatives without copying, so that an error can name the place of any cell.
class RecordReader {
public:
    RecordReader(std::string_view text, Dialect dialect) : rest_(text), dialect_(dialect) {}

    /// Moves to the next row that is neither empty nor a remark. False at the end.
    bool next(Record& record);

private:
    bool endsField(char c) const {
        return c == dialect_.delimiter || c == '\n' || c == '\r' ||
               (c == '\t' && dialect_.delimiter == Dialect::spaces);
    }
    std::size_t skipPadding(std::size_t at) const;
    Field takeField();

    std::string_view rest_;
    Dialect dialect_;
};

} // namespace sortscope
