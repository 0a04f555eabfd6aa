#include "core/check/dump.h"

#include "core/input/number.h"

#include <QRegularExpression>
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>

namespace sortscope {
namespace {

/// How many numbers, such as the pass or k and j, may stand before a row's cells with no colon between.
constexpr std::size_t maxLeadingNumbers = 3;
constexpr std::size_t maxCellsInWrappedLine = 1024;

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
    /// The number in a leading "[1]", with which R counts the cells, or 0.
    u32 firstCell = 0;
};

class LineScanner {
public:
    LineScanner(std::string_view text, const Dump& dump) : dump_(dump), at_(text.data()), end_(at_ + text.size()) {
        line_.text = text;
    }

    ScannedLine scan() {
        static const QRegularExpression rowName(R"(^\s*\[(\d+),?\] +(?=[-.\d]))");
        if (const auto match = rowName.match(QString::fromLatin1(at_, std::min<qsizetype>(end_ - at_, 40)));
            match.hasMatch()) {
            line_.firstCell = match.captured(1).toUInt();
            at_ += match.capturedLength();
        }
        while (at_ < end_) {
            if (*at_ == ':') {
                closeRun();
                run_.afterColon = true;
                ++at_;
            } else if (*at_ == ']' && line_.text.starts_with("[[")) {
                closeRun();
                ++at_;
            } else if (!dump_.isSeparator(*at_)) {
                readCellOrWord();
            } else if (*at_ != '(' || !readPairInBrackets()) {
                ++at_;
            }
        }
        closeRun();
        return std::move(line_);
    }

private:
    /// `none` for a word, which is neither a number nor a mark of padding.
    u32 nextCell() {
        const auto offset = static_cast<u32>(at_ - dump_.text.bytes().data());
        const std::string_view text = at_ < end_ ? dump_.cell(offset) : "";
        at_ += text.size();
        double number = 0;
        const bool isDigits = !text.empty() && std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
        return isDigits || parseKey(text, number, dump_.decimalMark) != Misfit::NotANumber || isPaddingMark(text)
                   ? offset
                   : none;
    }

    void addCell(const char* begin, u32 key, u32 value) {
        if (run_.keys.empty())
            run_.begin = begin;
        run_.end = at_;
        run_.keys.push_back(key);
        if (value != none)
            run_.values.push_back(value);
        line_.numbers += isPaddingMark(dump_.cell(key)) ? 0 : 1;
    }

    /// A key, with its value if it is written as 5:0, 5/0 or 5(0).
    void readCellOrWord() {
        const char* begin = at_;
        const u32 key = nextCell();
        if (key == none) {
            if (std::string_view(begin, at_) == "..." && run_.keys.size() > 1)
                throw dump_.text.errorAt(begin, "\"...\" stands for keys that were not printed: print them all");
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

    const Dump& dump_;
    const char* at_;
    const char* end_;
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
    return line.starts_with(" pairs ") || trimSpaces(line).starts_with("[,1]") ||
           line.find_first_not_of(" -=\r") == line.npos ||
           (first && QString::fromUtf8(line.data(), std::min<qsizetype>(std::ssize(line), 200)).contains(header));
}

/// A spreadsheet that separates by semicolons writes 1,5 for one and a half.
bool hasDecimalCommas(std::string_view text) {
    const std::size_t semicolon = text.rfind(';');
    if (semicolon == text.npos)
        return false;
    const std::size_t begin = text.rfind('\n', semicolon) + 1;
    const std::string_view line = text.substr(begin, text.find('\n', begin) - begin);
    return std::ranges::count(line, ';') > 1 && line.find_first_of("(.") == line.npos && line.find(", ") == line.npos;
}

std::vector<ScannedLine> scanLines(const Dump& dump, const Progress& progress) {
    const std::string_view text = dump.text.bytes();
    std::vector<ScannedLine> lines;
    u32 number = 1;
    for (std::size_t begin = 0; begin < text.size();) {
        progress.report(begin, text.size());
        const std::string_view line = text.substr(begin, logicalLineEnd(text, begin) - begin);
        if (!isDecoration(line, lines.empty())) {
            lines.push_back(LineScanner(line, dump).scan());
            lines.back().number = number;
        }
        number += 1 + static_cast<u32>(std::count(line.begin(), line.end(), '\n'));
        begin += line.size() + 1;
    }
    return lines;
}

/// Joins the lines of a row that is wrapped, as R does it, or that is a paragraph: lines of cells alone, with a blank
/// line or a label before the next. One key to a line is such a paragraph.
void joinWrappedRows(std::vector<ScannedLine>& lines, std::optional<DumpWidth> width, const Dump& dump) {
    struct Paragraph {
        Range lines;
        CellRun all;
    };
    std::vector<Paragraph> paragraphs;
    for (u32 i = 0; i < lines.size(); ++i) {
        const ScannedLine& line = lines[i];
        if (line.runs.empty() || (!line.words.empty() && line.words.back().data() > line.runs.back().begin))
            continue;
        const bool goesOn = !paragraphs.empty() && paragraphs.back().lines.end == i &&
                            line.number == lines[i - 1].number + 1 && line.runs.size() == 1 && line.words.empty() &&
                            !line.runs[0].afterColon &&
                            (line.firstCell == 0 ? lines[i - 1].firstCell == 0
                                                 : line.firstCell == paragraphs.back().all.keys.size() + 1) &&
                            // "pass 3" above its keys is no part of them.
                            (lines[i - 1].words.empty() || lines[i - 1].runs.back().afterColon);
        if (!goesOn)
            paragraphs.push_back({{i, i}, {}});
        Paragraph& paragraph = paragraphs.back();
        ++paragraph.lines.end;
        // Long lines are whole rows, and copying them would only cost memory.
        if (const CellRun& run = line.runs.back(); run.keys.size() <= maxCellsInWrappedLine) {
            paragraph.all.keys.insert(paragraph.all.keys.end(), run.keys.begin(), run.keys.end());
            paragraph.all.values.insert(paragraph.all.values.end(), run.values.begin(), run.values.end());
        }
    }
    std::erase_if(paragraphs, [](const Paragraph& each) { return each.lines.size() < 2 || each.all.keys.empty(); });
    const auto firstLine = [&](const Paragraph& each, u32 line = 0) -> auto& {
        return lines[each.lines.begin + line].runs.back();
    };
    // An index before each key, or a line of indices under the keys, makes no wrapped row.
    std::erase_if(paragraphs, [&](const Paragraph& each) {
        const auto count = [&](u32 a, u32 b) { return dump.cell(a) == "0" && dump.cell(b) == "1"; };
        const std::vector<u32>& first = firstLine(each).keys;
        const std::vector<u32>& second = firstLine(each, 1).keys;
        return !width && second.size() > 1 &&
               (count(second[0], second[1]) || (first.size() == 2 && count(first[0], second[0])));
    });
    // With no input, paragraphs are rows if they have more in common than lines have.
    if (!width && paragraphs.size() > 1 && paragraphs[0].all.keys.size() == paragraphs[1].all.keys.size() &&
        (firstLine(paragraphs[0]).keys.size() == 1 ||
         sharedCells(dump, paragraphs[0].all.keys, paragraphs[1].all.keys) >
             sharedCells(dump, firstLine(paragraphs[0]).keys, firstLine(paragraphs[0], 1).keys)))
        width = {static_cast<u32>(paragraphs[0].all.keys.size()), none};
    for (Paragraph& each : paragraphs) {
        const std::size_t count = each.all.keys.size();
        if (lines[each.lines.begin].firstCell != 1 &&
            !(width && firstLine(each).keys.size() < width->n &&
              (count == width->n || count == width->length || width->length == none)))
            continue;
        firstLine(each).keys = std::move(each.all.keys);
        firstLine(each).values = std::move(each.all.values);
        lines[each.lines.begin].numbers = count;
        std::fill(lines.begin() + each.lines.begin + 1, lines.begin() + each.lines.end, ScannedLine());
    }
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
    const auto keysOf = [&runs = runs](std::size_t i) { return std::span(runs[i]->keys); };
    const auto realAt = [&](std::size_t i) {
        return parseNumber(dump.cell(keysOf(0)[i]), dump.decimalMark).value_or(Number{}).real;
    };
    const auto cells = static_cast<u32>(length);
    const std::size_t mostLeading = runs.size() >= 3 && realAt(0) >= 0 && realAt(0) <= 2 ? maxLeadingNumbers : 0;
    const auto repeatsAfter = [&, &runs = runs](u32 leading) {
        for (std::size_t i = 1; i < std::min<std::size_t>(runs.size(), 3); ++i)
            if ((leading == 0 || !runs[i]->afterColon) &&
                sharedCells(dump, keysOf(i - 1).subspan(leading), keysOf(i).subspan(leading)) == 1)
                return true;
        return false;
    };
    for (u32 leading = 1; leading <= mostLeading && leading < length && !repeatsAfter(0); ++leading)
        if (repeatsAfter(leading))
            return {cells - leading, cells - leading};
    // The input may be printed without the padding that the later rows have.
    for (const auto& [shorter, others] : byLength)
        if (shorter < length && std::bit_ceil(shorter) == length && others[0]->begin < runs[0]->begin &&
            sharedCells(dump, others[0]->keys, keysOf(0)) * double(length) > double(shorter) - 0.5)
            return {static_cast<u32>(shorter), cells};
    return {cells, cells};
}

std::string trimmedLabel(const char* begin, const char* end) {
    const std::string_view text(begin, static_cast<std::size_t>(end - begin));
    constexpr std::string_view punctuation = " \t\r\n:,;|[](){}\"'=-#";
    const std::size_t first = text.find_first_not_of(punctuation);
    return first == text.npos ? "" : std::string(text.substr(first, text.find_last_not_of(punctuation) + 1 - first));
}

class RowCollector {
public:
    RowCollector(DumpWidth width, Dump& dump) : source_(dump.text), width_(width), dump_(dump) {}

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
            const std::string_view token = dump_.cell(run.keys[i]);
            if (const auto number = parseNumber(token, dump_.decimalMark); number && !number->whole)
                return false;
            label.append(label.empty() ? "" : " ").append(token);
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

} // namespace

void readDumpLines(Dump& dump, std::optional<DumpWidth> width, const Progress& progress) {
    dump.decimalMark = hasDecimalCommas(dump.text.bytes()) ? ',' : '.';
    std::vector<ScannedLine> lines = scanLines(dump, progress);
    joinWrappedRows(lines, width, dump);
    RowCollector collector(width ? *width : guessWidth(lines, dump), dump);
    for (ScannedLine& line : lines)
        collector.add(line);
}

} // namespace sortscope
