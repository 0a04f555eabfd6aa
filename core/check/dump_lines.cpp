#include "core/check/dump.h"

#include <QRegularExpression>
#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace sortscope {
namespace {

/// How many numbers, such as the pass or k and j, may stand before a row's cells with no colon between.
constexpr std::size_t maxLeadingNumbers = 3;

/// Cells that follow each other with no word between them.
struct CellRun {
    const char* begin = nullptr;
    const char* end = nullptr;
    bool afterColon = false;
    std::vector<u32> keys;
    std::vector<u32> values;
};

struct ScannedLine {
    u32 number = 0;
    std::string_view text;
    std::vector<CellRun> runs;
    std::size_t numbers = 0;
    std::vector<std::string_view> words;
};

class LineScanner {
public:
    LineScanner(std::string_view text, DumpTokens& tokens)
        : tokens_(tokens), at_(text.data()), end_(at_ + text.size()),
          // A spreadsheet that separates by semicolons writes 1,5 for one and a half.
          decimalMark_(std::count(at_, end_, ';') > 1 && text.find_first_of("(.") == text.npos &&
                               text.find(", ") == text.npos
                           ? ','
                           : '.') {
        line_.text = text;
    }

    ScannedLine scan() {
        while (at_ < end_) {
            if (*at_ == ':') {
                closeRun();
                run_.afterColon = true;
                ++at_;
            } else if (*at_ == ']' && line_.text.starts_with("[[")) {
                closeRun();
                ++at_;
            } else if (!isSeparator(*at_)) {
                readCellOrWord();
            } else if (*at_ != '(' || !readPairInBrackets()) {
                ++at_;
            }
        }
        closeRun();
        return std::move(line_);
    }

private:
    bool isSeparator(char c) const {
        switch (c) {
        case ' ':
        case '\t':
        case '\r':
        case '\n':
        case ';':
        case '|':
        case '[':
        case ']':
        case '(':
        case ')':
        case '{':
        case '}':
        case '"':
        case '\'':
        case '/':
        case ':': return true;
        default: return c == ',' && decimalMark_ != ',';
        }
    }

    std::string_view nextToken() {
        const char* begin = at_;
        while (at_ < end_ && !isSeparator(*at_))
            ++at_;
        return {begin, static_cast<std::size_t>(at_ - begin)};
    }

    u32 nextCell() {
        const std::string_view text = nextToken();
        return text.empty() ? none : tokens_.find(text, decimalMark_);
    }

    void addCell(const char* begin, u32 key, u32 value) {
        if (run_.keys.empty())
            run_.begin = begin;
        run_.end = at_;
        run_.keys.push_back(key);
        if (value != none)
            run_.values.push_back(value);
        line_.numbers += tokens_.isNumber(key) ? 1 : 0;
    }

    /// A key, with its value if it is written as 5:0, 5/0 or 5(0).
    void readCellOrWord() {
        const char* begin = at_;
        const u32 key = nextCell();
        if (key == none) {
            closeRun();
            line_.words.emplace_back(begin, at_ - begin);
            skipRestOfLabelField(begin);
            return;
        }
        u32 value = none;
        if (const char* afterKey = at_; at_ < end_ && (*at_ == ':' || *at_ == '/' || *at_ == '(')) {
            ++at_;
            if (value = nextCell(); value == none)
                at_ = afterKey;
        }
        addCell(begin, key, value);
    }

    /// In `3,"size 4, stride 1",5,8` the numbers in the second field are no cells.
    void skipRestOfLabelField(const char* word) {
        const std::string_view before(line_.text.data(), static_cast<std::size_t>(word - line_.text.data()));
        const std::size_t firstField = before.find_first_not_of("0123456789");
        if (firstField == 0 || firstField == before.npos || (before[firstField] != ',' && before[firstField] != ';'))
            return;
        at_ = std::find(at_, end_, std::count(before.begin(), before.end(), '"') % 2 == 1 ? '"' : before[firstField]);
    }

    /// (5, 0).
    bool readPairInBrackets() {
        const char* begin = at_++;
        const auto skipBlanks = [&] {
            while (at_ < end_ && (*at_ == ' ' || *at_ == ','))
                ++at_;
        };
        skipBlanks();
        const u32 key = nextCell();
        skipBlanks();
        const u32 value = nextCell();
        if (key == none || value == none || at_ == end_ || *at_ != ')') {
            at_ = begin;
            return false;
        }
        addCell(begin, key, value);
        return true;
    }

    void closeRun() {
        if (!run_.keys.empty())
            line_.runs.push_back(std::move(run_));
        run_ = {};
    }

    DumpTokens& tokens_;
    const char* at_;
    const char* end_;
    char decimalMark_;
    ScannedLine line_;
    CellRun run_;
};

/// Where the line that starts at `begin` ends. NumPy wraps a long row, so an open bracket carries it on.
std::size_t logicalLineEnd(std::string_view text, std::size_t begin) {
    const std::size_t end = std::min(text.find('\n', begin), text.size());
    const std::string_view line = text.substr(begin, end - begin);
    if (const std::size_t last = line.find_last_of("[]"); last == line.npos || line[last] == ']')
        return end;
    const std::size_t next = text.find_first_of("[]", end);
    return next != text.npos && text[next] == ']' ? std::min(text.find('\n', next), text.size()) : end;
}

/// The pairs and underlines of our text trace, or a header that numbers the columns.
bool isDecoration(std::string_view line, bool first) {
    static const QRegularExpression header(R"(^"?(?:[A-Za-z_]*"?[,;\t]"?)+0"?[,;\t]"?1\b)");
    return line.starts_with(" pairs ") || line.find_first_not_of(" -=\r") == line.npos ||
           (first && QString::fromUtf8(line.data(), std::min<qsizetype>(std::ssize(line), 200)).contains(header));
}

std::vector<ScannedLine> scanLines(std::string_view text, Dump& dump, const Progress& progress) {
    DumpTokens tokens(dump);
    std::vector<ScannedLine> lines;
    u32 number = 1;
    for (std::size_t begin = 0; begin < text.size();) {
        progress.report(begin, text.size());
        const std::string_view line = text.substr(begin, logicalLineEnd(text, begin) - begin);
        if (!isDecoration(line, lines.empty())) {
            lines.push_back(LineScanner(line, tokens).scan());
            lines.back().number = number;
        }
        number += 1 + static_cast<u32>(std::count(line.begin(), line.end(), '\n'));
        begin += line.size() + 1;
    }
    return lines;
}

/// The length of run that holds the most cells, less any leading columns that count the passes.
DumpWidth guessWidth(const std::vector<ScannedLine>& lines, const Dump& dump) {
    std::map<std::size_t, std::vector<const CellRun*>> byLength;
    for (const ScannedLine& line : lines)
        for (const CellRun& run : line.runs)
            if (line.numbers > 0)
                byLength[run.keys.size()].push_back(&run);
    if (byLength.empty())
        return {};
    const auto& [length, runs] =
        *std::max_element(byLength.rbegin(), byLength.rend(), [](const auto& a, const auto& b) {
            return a.first * a.first * a.second.size() < b.first * b.first * b.second.size();
        });
    // The cells of neighbouring rows are the same in another order, and the leading columns are not. A count of passes
    // starts at 0 or 1, and bitonic sort's k at 2.
    const double first = dump.tokens[runs[0]->keys[0]].number.value_or(Number{}).real;
    const std::size_t mostLeading = runs.size() >= 3 && first >= 0 && first <= 2 ? maxLeadingNumbers : 0;
    for (std::size_t leading = 0; leading <= mostLeading && leading < length; ++leading) {
        std::vector<u32> previous;
        for (std::size_t i = 0; i < std::min<std::size_t>(runs.size(), 3); ++i) {
            std::vector<u32> cells(runs[i]->keys.begin() + static_cast<std::ptrdiff_t>(leading), runs[i]->keys.end());
            std::sort(cells.begin(), cells.end());
            if (cells == previous && (leading == 0 || !runs[i]->afterColon))
                return {static_cast<u32>(length - leading), static_cast<u32>(length - leading)};
            previous = std::move(cells);
        }
    }
    return {static_cast<u32>(length), static_cast<u32>(length)};
}

std::string trimmedLabel(const char* begin, const char* end) {
    const std::string_view text(begin, static_cast<std::size_t>(end - begin));
    constexpr std::string_view punctuation = " \t\r\n:,;|[](){}\"'=-#";
    const std::size_t first = text.find_first_not_of(punctuation);
    return first == text.npos ? "" : std::string(text.substr(first, text.find_last_not_of(punctuation) + 1 - first));
}

class RowCollector {
public:
    RowCollector(const Source& source, DumpWidth width, Dump& dump) : source_(source), width_(width), dump_(dump) {}

    void add(ScannedLine& line) {
        const char* labelBegin = line.text.data();
        bool found = false;
        for (CellRun& run : line.runs) {
            DumpRow row{line.number, trimmedLabel(labelBegin, run.begin), {}, {}};
            if (line.numbers > 0 && takeCells(run, row)) {
                if (found && !row.label.empty() && row.label[0] >= '0' && row.label[0] <= '9')
                    throw source_.errorAt(labelBegin, "this row runs into the next: end each with a line break");
                if (row.label.empty() && !found)
                    takeHeading(row);
                dump_.rows.push_back(std::move(row));
                labelBegin = run.end;
                found = true;
            }
        }
        if (!found && line.numbers > 0)
            skipOrRefuse(line);
        if (found || !line.words.empty())
            heading_ = found ? nullptr : &line;
    }

private:
    bool fits(std::size_t count) const { return count == width_.n || count == width_.length; }

    void takeHeading(DumpRow& row) {
        if (!heading_)
            return;
        row.label = trimmedLabel(heading_->text.data(), heading_->text.data() + heading_->text.size());
        if (!dump_.skippedLines.empty() && dump_.skippedLines.back() == heading_->number)
            dump_.skippedLines.pop_back();
    }

    bool takeCells(CellRun& run, DumpRow& row) {
        const std::size_t count = run.keys.size();
        std::size_t leading = 0;
        while (leading < count && !fits(count - leading))
            ++leading;
        if (leading > 0 && (run.afterColon || leading == count || !takeLeading(run, leading, row))) {
            // All the keys, then all the values.
            if (count % 2 != 0 || !fits(count / 2) || !run.values.empty())
                return false;
            run.values.assign(run.keys.begin() + static_cast<std::ptrdiff_t>(count / 2), run.keys.end());
            run.keys.resize(count / 2);
        }
        if (!run.values.empty() && run.values.size() != run.keys.size())
            throw source_.errorAt(
                run.begin, fmt::format("only {} of these {} keys have a value", run.values.size(), run.keys.size()));
        row.keys = std::move(run.keys);
        row.values = std::move(run.values);
        return true;
    }

    /// Numbers that name the pass. They change from row to row, which tells them from a row that is too long.
    bool takeLeading(CellRun& run, std::size_t leading, DumpRow& row) const {
        if (leading > maxLeadingNumbers)
            return false;
        std::string label = row.label;
        for (std::size_t i = 0; i < leading; ++i) {
            const DumpToken& token = dump_.tokens[run.keys[i]];
            if (token.number && !token.number->whole)
                return false;
            label += (label.empty() ? "" : " ") + token.text;
        }
        if (!dump_.rows.empty() && dump_.rows.back().label == label)
            return false;
        row.label = label;
        run.keys.erase(run.keys.begin(), run.keys.begin() + static_cast<std::ptrdiff_t>(leading));
        return true;
    }

    void skipOrRefuse(const ScannedLine& line) {
        if (!line.words.empty() && (line.numbers <= line.words.size() || 2 * line.numbers <= width_.n)) {
            dump_.skippedLines.push_back(line.number);
            return;
        }
        const auto longest = std::max_element(line.runs.begin(), line.runs.end(), [](const auto& a, const auto& b) {
            return a.keys.size() < b.keys.size();
        });
        for (const std::string_view word : line.words)
            if (word.data() > line.runs.front().begin && (word.data() > longest->begin || !longest->afterColon))
                throw source_.errorAt(word.data(), quoteToken(word) + " is not a number");
        throw source_.errorAt(
            longest->begin,
            fmt::format("this row has {} cells, but the run has {} keys{}", longest->keys.size(), width_.n,
                        width_.length > width_.n ? fmt::format(", or {} cells with its padding", width_.length) : ""));
    }

    const Source& source_;
    DumpWidth width_;
    Dump& dump_;
    /// A line of words just above a row without a label is its label.
    const ScannedLine* heading_ = nullptr;
};

/// A first row of column numbers, with nothing else to show that it is a header.
void dropColumnNumbers(Dump& dump) {
    if (dump.rows.size() < 2 || dump.rows[0].keys.size() < 2)
        return;
    const auto& cells = dump.rows[0].keys;
    const auto numberIn = [&](u32 cell) { return dump.tokens[cell].number.value_or(Number{.real = -1}).real; };
    for (std::size_t i = 0; i < cells.size(); ++i)
        if (numberIn(cells[0]) > 1 || numberIn(cells[0]) < 0 || numberIn(cells[i]) != numberIn(cells[0]) + double(i))
            return;
    // An input that is already sorted looks the same, but then the next row has mostly the same keys.
    const auto isOtherKey = [&](u32 cell) {
        return dump.tokens[cell].number &&
               (numberIn(cell) < numberIn(cells.front()) || numberIn(cell) > numberIn(cells.back()));
    };
    if (dump.rows[0].label.empty() &&
        2 * std::count_if(dump.rows[1].keys.begin(), dump.rows[1].keys.end(), isOtherKey) > std::ssize(cells))
        dump.rows.erase(dump.rows.begin());
}

/// Joins rows that are labelled as values to their rows of keys.
void attachValueRows(Dump& dump) {
    static const QRegularExpression valueWord(
        R"((?<![a-z]|the )(val(ue)?s?|idx|index|indices|indexes|origins?|payloads?)\W*$)",
        QRegularExpression::CaseInsensitiveOption);
    const auto holdsValues = [](const DumpRow& row) { return QString::fromStdString(row.label).contains(valueWord); };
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

} // namespace

void readDumpLines(const Source& text, std::optional<DumpWidth> width, Dump& dump, const Progress& progress) {
    std::vector<ScannedLine> lines = scanLines(text.bytes(), dump, progress);
    RowCollector collector(text, width ? *width : guessWidth(lines, dump), dump);
    for (ScannedLine& line : lines)
        collector.add(line);
    attachValueRows(dump);
    dropColumnNumbers(dump);
}

} // namespace sortscope
