#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sortscope {

struct Field {
    /// Without its quotes and the spaces around it. It points into the text, even when empty.
    std::string_view text;
    bool quoted = false;

    /// With doubled quotes made single.
    std::string unescaped() const;
};

/// One row of a table, which may span lines inside quotes.
struct Record {
    std::string_view line;
    /// Up to the last one that is not empty.
    std::vector<Field> fields;
    /// Empty rows were skipped to reach it.
    bool afterBlank = false;

    /// Empty past the last field.
    std::string_view cell(std::size_t column) const {
        return column < fields.size() ? fields[column].text : line.substr(line.size());
    }
};

/// Splits CSV and its relatives without copying, so that an error can name the place of any cell.
class RecordReader {
public:
    /// Delimiters with a meaning of their own: any run of spaces and tabs, and none at all.
    static constexpr char spaces = ' ';
    static constexpr char wholeLines = '\n';

    RecordReader(std::string_view text, char delimiter) : rest_(text), delimiter_(delimiter) {}

    /// Moves to the next row that is not empty. False at the end.
    bool next(Record& record);

private:
    bool endsField(char c) const {
        return c == delimiter_ || c == '\n' || c == '\r' || (c == '\t' && delimiter_ == spaces);
    }
    std::size_t skipPadding(std::size_t at) const;
    Field takeField();

    std::string_view rest_;
    char delimiter_;
};

} // namespace sortscope
