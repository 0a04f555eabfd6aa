#include "core/course/check/dump_scan.h"

#include "core/files/input/number.h"

#include <QRegularExpression>

#include <algorithm>

namespace sortscope {
namespace {

class LineScanner {
public:
    LineScanner(std::string_view text, const Dump& dump) : dump_(dump), at_(text.data()), end_(at_ + text.size()) {
        line_.text = text;
    }

    ScannedLine scan() {
        static const QRegularExpression rowName(R"(^\s*\[(\d+),?\] +(?=[-.\d]))");
        if (trimSpaces(line_.text).starts_with('[')) {
            const QRegularExpressionMatch match = matchStart(rowName, line_.text.substr(0, 40));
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
        const bool isDigits = !text.empty() && std::ranges::all_of(text, isDigit);
        return isDigits || parseKey(text, number, dump_.decimalMark) != Misfit::NotANumber || isPaddingMark(text) ||
                       dump_.words.contains(text)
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
        // A time of day.
        if (value != none && at_ + 1 < end_ && at_[0] == ':' && isDigit(at_[1])) {
            at_ = std::find(at_, end_, ' ');
            line_.words.emplace_back(begin, at_ - begin);
            return closeRun();
        }
        addCell(begin, key, value);
    }

    /// In `3,"size 4, stride 1",5,8` the numbers in the second field are no cells.
    void skipRestOfLabelField(const char* word) {
        const std::string_view before(line_.text.data(), word);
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
    if (!contains(line, '[') || line[line.find_last_of("[]")] == ']')
        return end;
    const std::size_t next = text.find_first_of("[]", end);
    return next != text.npos && text[next] == ']' ? std::min(text.find('\n', next), text.size()) : end;
}

/// The pairs and underlines of our text trace, or a header that numbers the columns.
bool isDecoration(std::string_view line, bool first) {
    static const QRegularExpression header(R"(^"?(?:[A-Za-z_]*"?[,;\t]"?)+0"?[,;\t]"?1\b)");
    return line.starts_with(" pairs ") || trimSpaces(line).starts_with("[,1]") ||
           line.find_first_not_of(" -=\r") == line.npos || (first && matches(header, line.substr(0, 200)));
}

} // namespace

std::vector<ScannedLine> scanLines(const Dump& dump, bool joinsSingleKeys, const Progress& progress) {
    const std::string_view text = dump.text.bytes();
    std::vector<ScannedLine> lines;
    u32 number = 1;
    u32 afterSingleKey = none;
    for (std::size_t begin = 0; begin < text.size();) {
        progress.report(begin, text.size());
        const std::string_view line = text.substr(begin, logicalLineEnd(text, begin) - begin);
        if (!isDecoration(line, lines.empty())) {
            ScannedLine scanned = LineScanner(line, dump).scan();
            scanned.number = number;
            const bool isSingleKey = joinsSingleKeys && scanned.words.empty() && scanned.firstCell == 0 &&
                                     scanned.runs.size() == 1 && scanned.runs[0].keys.size() == 1;
            if (isSingleKey && number == afterSingleKey) {
                lines.back().runs[0].append(scanned.runs[0]);
                lines.back().numbers += scanned.numbers;
            } else {
                lines.push_back(std::move(scanned));
            }
            afterSingleKey = isSingleKey ? number + 1 : none;
        }
        number += 1 + static_cast<u32>(std::count(line.begin(), line.end(), '\n'));
        begin += line.size() + 1;
    }
    return lines;
}

} // namespace sortscope
