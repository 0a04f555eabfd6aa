#include "core/input/records.h"

#include "core/input/source.h"

namespace sortscope {

std::string Field::unescaped() const {
    std::string result;
    for (std::size_t at = 0; at < text.size(); at += quoted && text[at] == '"' ? 2 : 1)
        result += text[at];
    return result;
}

std::size_t RecordReader::skipPadding(std::size_t at) const {
    while (at < rest_.size() && (rest_[at] == ' ' || (rest_[at] == '\t' && delimiter_ != '\t')))
        ++at;
    return at;
}

Field RecordReader::takeField() {
    rest_.remove_prefix(skipPadding(0));
    if (rest_.starts_with('"')) {
        std::size_t close = rest_.find('"', 1);
        while (close < rest_.size() - 1 && rest_[close + 1] == '"')
            close = rest_.find('"', close + 2);
        // A quote that does not enclose a whole field is an ordinary character, so it cannot swallow the rows below.
        const std::size_t end = close == std::string_view::npos ? 0
                                : delimiter_ == spaces          ? close + 1
                                                                : skipPadding(close + 1);
        if (end > 0 && (end == rest_.size() || endsField(rest_[end]))) {
            const Field field{trimSpaces(rest_.substr(1, close - 1)), true};
            rest_.remove_prefix(end);
            return field;
        }
    }
    std::size_t end = 0;
    while (end < rest_.size() && !endsField(rest_[end]))
        ++end;
    const Field field{trimSpaces(rest_.substr(0, end))};
    rest_.remove_prefix(end);
    return field;
}

bool RecordReader::next(Record& record) {
    record.afterBlank = false;
    while (!rest_.empty()) {
        const char* const start = rest_.data();
        record.fields.clear();
        record.fields.push_back(takeField());
        while (!rest_.empty() && rest_.front() != '\n' && rest_.front() != '\r') {
            rest_.remove_prefix(1);
            record.fields.push_back(takeField());
        }
        record.line = {start, rest_.data()};
        rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : !rest_.empty());
        while (!record.fields.empty() && record.fields.back().text.empty())
            record.fields.pop_back();
        if (!record.fields.empty())
            return true;
        record.afterBlank = true;
    }
    return false;
}

} // namespace sortscope
