#include "core/course/check/dump_scan.h"
#include "core/files/input/number.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>

namespace sortscope {
namespace {

/// How many numbers, such as the pass or k and j, may stand before a row's cells with no colon between.
constexpr std::size_t maxLeadingNumbers = 3;
constexpr std::size_t maxCellsInWrappedLine = 1024;

/// A spreadsheet that separates by semicolons writes 1,5 for one and a half.
bool hasDecimalCommas(std::string_view text) {
    const std::size_t semicolon = text.rfind(';');
    if (semicolon == text.npos)
        return false;
    const std::size_t begin = text.rfind('\n', semicolon) + 1;
    const std::string_view line = text.substr(begin, text.find('\n', begin) - begin);
    return std::ranges::count(line, ';') > 1 && line.find_first_of("(.") == line.npos && !contains(line, ", ");
}

/// In a dump with no row of numbers: the words after the label of the first line that another line has in a new order.
std::vector<std::string> guessWords(const std::vector<ScannedLine>& lines) {
    std::map<std::vector<std::string>, std::vector<std::string>> orders;
    std::vector<std::string> found;
    for (const ScannedLine& line : lines) {
        if (std::ranges::any_of(line.runs, [](const CellRun& run) { return run.keys.size() > 1; }))
            return {};
        const std::size_t colon = line.text.rfind(": ");
        std::vector<std::string> words;
        for (const std::string_view word : line.words)
            if (colon == line.text.npos || word.data() > line.text.data() + colon)
                words.emplace_back(word);
        std::vector<std::string> sorted = words;
        std::ranges::sort(sorted);
        if (orders.try_emplace(sorted, words).first->second != words && found.empty())
            found = std::move(sorted);
    }
    return found;
}

/// Joins the lines of a row that is wrapped, as R does it, or that is a paragraph: lines of cells alone, with a blank
/// line or a label before the next.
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
        if (line.runs.back().keys.size() <= maxCellsInWrappedLine)
            paragraph.all.append(line.runs.back());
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
        sharedCells(dump, paragraphs[0].all.keys, paragraphs[1].all.keys) >
            sharedCells(dump, firstLine(paragraphs[0]).keys, firstLine(paragraphs[0], 1).keys))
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

std::string trimmedLabel(std::string_view text) {
    constexpr std::string_view punctuation = " \t\r\n:,;|[](){}\"'=-#";
    const std::size_t first = text.find_first_not_of(punctuation);
    return first == text.npos ? "" : std::string(text.substr(first, text.find_last_not_of(punctuation) + 1 - first));
}

class RowCollector {
public:
    RowCollector(DumpWidth width, Dump& dump) : width_(std::move(width)), dump_(dump) {}

    void add(ScannedLine& line) {
        const char* labelBegin = line.text.data();
        bool found = false;
        for (CellRun& run : line.runs) {
            DumpRow row{line.number, trimmedLabel({labelBegin, run.begin})};
            if (line.numbers > 0 && takeCells(run, row)) {
                if (found && !row.label.empty() && isDigit(row.label[0]))
                    throw dump_.text.errorAt(labelBegin, "this row runs into the next: end each with a line break");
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
        row.label = trimmedLabel(heading_->text);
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
            throw dump_.text.errorAt(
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
                throw dump_.text.errorAt(word.data(), quoteToken(word) + " is not a number");
        throw dump_.text.errorAt(
            longest->begin,
            fmt::format("this row has {} cells, but the run has {} keys{}", longest->keys.size(), width_.n,
                        width_.length > width_.n ? fmt::format(", or {} cells with its padding", width_.length) : ""));
    }

    DumpWidth width_;
    Dump& dump_;
    /// A line of words just above a row without a label is its label.
    const ScannedLine* heading_ = nullptr;
};

} // namespace

void readDumpLines(Dump& dump, std::optional<DumpWidth> width, const Progress& progress) {
    dump.decimalMark = hasDecimalCommas(dump.text.bytes()) ? ',' : '.';
    std::vector<ScannedLine> lines = scanLines(dump, !width || width->n > 1, progress);
    if (const std::vector<std::string> words = width ? std::vector<std::string>() : guessWords(lines); !words.empty()) {
        dump.setWords(words);
        lines = scanLines(dump, true, progress);
    }
    joinWrappedRows(lines, width, dump);
    RowCollector collector(width ? *width : guessWidth(lines, dump), dump);
    for (ScannedLine& line : lines)
        collector.add(line);
}

} // namespace sortscope
