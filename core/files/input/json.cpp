#include "core/files/input/json.h"

#include "core/files/input/number.h"

#include <QRegularExpression>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <deque>

namespace sortscope {
namespace {

/// The first index on the way to a value is its row, and the other steps name its column. Numbers keep their text.
class JsonCells {
public:
    explicit JsonCells(const RawInput& source, bool lines) : source_(source) {
        if (lines)
            path_.push_back({true});
    }

    bool null() { return add(""); }
    bool boolean(bool value) { return add(value ? "true" : "false"); }
    bool number_integer(std::int64_t value) { return add(std::to_string(value)); }
    bool number_unsigned(u64 value) { return add(std::to_string(value)); }
    bool number_float(double, const std::string& text) { return add(text); }
    bool string(const std::string& text) { return add(text); }
    bool binary(const nlohmann::json::binary_t&) { return false; }
    bool start_object(std::size_t) { return open(false); }
    bool start_array(std::size_t) { return open(true); }
    bool end_object() { return path_.pop_back(), true; }
    bool end_array() { return end_object(); }
    /// pandas numbers its rows with keys: {"0": 30, "1": 10}.
    bool key(const std::string& name) {
        Step& step = path_.back();
        step.name = name;
        step.isIndex = (step.count == 0 || step.isIndex) && path_.size() == 2 && !path_[0].isIndex && !name.empty() &&
                       std::ranges::all_of(name, isDigit);
        return true;
    }
    bool parse_error(std::size_t position, const std::string&, const nlohmann::json::exception&) {
        return faultAt = position - 1, false;
    }

    LaidOutText table(const ReadOptions& options);

    std::size_t faultAt = 0;

private:
    struct Step {
        bool isIndex = false;
        std::size_t count = 0;
        std::string name;
    };
    struct Column {
        std::string name;
        /// It stands outside every array, as a title beside the records does.
        bool lone = false;
        /// Each with its row, in order.
        std::deque<std::pair<std::size_t, std::string>> cells;
    };

    bool open(bool isArray) {
        if (path_.size() > 16)
            throw source_.error("this JSON is nested too deeply for a table");
        advance();
        return path_.push_back({isArray}), true;
    }

    /// Counts a value, and returns the step that gives its row.
    const Step* advance() {
        if (!path_.empty())
            ++path_.back().count;
        const auto row = std::ranges::find_if(path_, &Step::isIndex);
        rows_ = std::max(rows_, row == path_.end() ? 0 : row->count);
        return row == path_.end() ? nullptr : &*row;
    }

    bool add(std::string text) {
        const Step* const row = advance();
        std::string name;
        for (const Step& step : path_) {
            if (&step != row)
                name += (name.empty() ? "" : ".") + (step.isIndex ? std::to_string(step.count) : step.name);
        }
        auto column = std::ranges::find(columns_, name, &Column::name);
        if (column == columns_.end())
            column = columns_.insert(column, {name, !row});
        if (columns_.size() > 1000)
            throw source_.error("this JSON has more than 1,000 different fields; give an array of keys or of records");
        const std::size_t index = row ? row->count - 1 : 0;
        if (!column->cells.empty() && column->cells.back().first >= index)
            throw source_.error(fmt::format("record {} has the field {} twice", index + 1, quoteToken(name)));
        column->cells.emplace_back(index, std::move(text));
        return true;
    }

    const RawInput& source_;
    std::vector<Step> path_;
    std::vector<Column> columns_;
    std::size_t rows_ = 0;
};

LaidOutText JsonCells::table(const ReadOptions& options) {
    if (rows_ > 0)
        std::erase_if(columns_, [](const Column& column) { return column.lone; });
    std::string text = "\n";
    for (std::size_t row = 0; row < std::max<std::size_t>(rows_, 1); ++row, text += '\n') {
        for (Column& column : columns_) {
            text += &column == columns_.data() ? "\"" : "\t\"";
            if (!column.cells.empty() && column.cells.front().first == row) {
                for (const char c : column.cells.front().second)
                    text.append(1 + (c == '"'), c == '\n' || c == '\r' ? ' ' : c);
                column.cells.pop_front();
            }
            text += '"';
        }
    }
    LaidOutText table{source_.records(std::move(text))};
    const Range lines = options.lines.value_or(Range{1, none});
    table.layout = {
        {table.text.lineStart(lines.begin), table.text.lineStart(lines.end)}, {}, {'\t', 0, false, true}, true};
    if (!options.list) {
        for (const Column& column : columns_)
            table.layout.columns.push_back({column.name});
        classifyColumns(table.layout);
    }
    return table;
}

} // namespace

std::optional<LaidOutText> tableOfJson(const RawInput& source, const ReadOptions& options) {
    static const QRegularExpression records(R"(^(?:\[\s*)?\{\s*"(?:[^"\\]|\\.)*"\s*:)");
    static const QRegularExpression stringsOrRows(R"(^\[\s*(?:"|\[[^\]]*\]\s*,))");
    static const QRegularExpression linePerRecord(R"(^\{.*\}\s*\n\s*\{)");
    std::string_view rest = withoutLeadingRemarks(source.bytes());
    rest.remove_suffix(rest.ends_with("```") ? 3 : 0);
    const std::string_view start = rest.substr(0, 1U << 16);
    if (!matches(records, start) && !matches(stringsOrRows, start))
        return std::nullopt;
    const bool lines = matches(linePerRecord, start);
    JsonCells cells(source, lines);
    while (!rest.empty()) {
        const std::string_view document = rest.substr(0, lines ? rest.find('\n') : rest.size());
        if (!nlohmann::json::sax_parse(document, &cells)) {
            if (!matches(records, start))
                return std::nullopt;
            throw source.errorAt(document.data() + std::min(cells.faultAt, document.size()), "this is not valid JSON");
        }
        rest = trimSpaces(rest.substr(document.size()));
    }
    return cells.table(options);
}

} // namespace sortscope
