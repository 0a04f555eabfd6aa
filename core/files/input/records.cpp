#include "core/files/input/records.h"

#include "core/files/input/number.h"
#include "core/files/input/raw_input.h"

#include <QRegularExpression>

namespace sortscope {
namespace {

/// Spares nearly every line the pattern.
bool mayStartRemark(std::string_view text) {
    const char first = text.front();
    if (first == 'C' || first == 's')
        return text.starts_with("Column") || text.starts_with("sep=");
    const bool isSign = first == '`' || first == '|' || (first < 'A' && first != '"' && !isDigit(first));
    return isSign && (text.size() < 2 || !isDigit(text[1]));
}

} // namespace

std::string unescaped(std::string_view cell) {
    std::string result;
    for (std::size_t at = 0; at < cell.size(); at += cell.substr(at).starts_with("\"\"") ? 2 : 1)
        result += cell[at];
    return result;
}

std::string_view withoutLeadingRemarks(std::string_view text) {
    for (text = trimSpaces(text); startsWithRemark(text);)
        text = trimSpaces(text.substr(lineLength(text)));
    return text;
}

bool startsWithRemark(std::string_view text) {
    while (text.starts_with(' '))
        text.remove_prefix(1);
    if (text.empty() || !mayStartRemark(text))
        return false;

    static const QRegularExpression remark(
        R"(^(?:(?:#+|%)(?: .*)?|//.*|```\w*|(?=.*(?:---|===|-\||-:))[-=+|: ]+|sep=.|)"
        R"(Columns? \d+(?: (?:through|to|and) \d+)?:?|(?:<\w+> *)+)\s*$)");
    return matches(remark, text.substr(0, lineLength(text)));
}

std::size_t RecordReader::skipPadding(std::size_t at) const {
    while (at < rest_.size() && (rest_[at] == ' ' || (rest_[at] == '\t' && dialect_.delimiter != '\t')))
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
        const std::size_t end = close == std::string_view::npos         ? 0
                                : dialect_.delimiter == Dialect::spaces ? close + 1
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
    std::vector<Field>& fields = record.fields;
    for (record.afterBlank = false; !rest_.empty();) {
        const char* const start = rest_.data();
        const bool remark = mayStartRemark(rest_) && startsWithRemark(rest_);
        if (remark)
            rest_.remove_prefix(lineLength(rest_));
        fields.clear();
        fields.push_back(takeField());
        while (!rest_.empty() && rest_.front() != '\n' && rest_.front() != '\r') {
            rest_.remove_prefix(1);
            fields.push_back(takeField());
        }
        record.line = {start, rest_.data()};
        rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : !rest_.empty());
        if (dialect_.framed && fields.front().text.empty())
            fields.erase(fields.begin());
        // A lone "" is how a missing value is saved in a table of one column.
        const bool kept = dialect_.keepsEmptyRows || (fields.size() == 1 && fields.front().quoted);
        while (fields.size() > std::size_t{kept} && fields.back().text.empty())
            fields.pop_back();
        const auto isText = [](const Field& field) { return !field.quoted && !isValue(field.text); };
        for (std::size_t at = 1; dialect_.width > 0 && fields.size() > dialect_.width && at < fields.size(); ++at) {
            if (isText(fields[at - 1]) && isText(fields[at])) {
                fields[at - 1].text = {fields[at - 1].text.data(), fields[at].text.data() + fields[at].text.size()};
                fields.erase(fields.begin() + at--);
            }
        }
        if (!fields.empty())
            return true;
        record.afterBlank = record.afterBlank || !remark;
    }
    return false;
}

} // namespace sortscope
