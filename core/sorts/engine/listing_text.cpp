#include "core/sorts/engine/listing_text.h"

#include "core/base/text.h"
#include "core/sorts/engine/embedded_text.h"

#include <QRegularExpression>

#include <algorithm>
#include <utility>

namespace sortscope {
namespace {

constexpr std::size_t listingColumns = 80;

std::size_t indentOf(const std::string& line) {
    return line.empty() ? 0 : line.find_first_not_of(' ');
}

/// In one sweep, so that what it puts in is never read as a blank.
std::string withBlanksFilled(const QString& line, const Blanks& blanks) {
    static const QRegularExpression blank(R"((?|@([a-z-]+)@|(?<!// )\b(Key|Bits)\b))");
    std::string filled;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : blank.globalMatch(line)) {
        filled += line.sliced(done, match.capturedStart() - done).toStdString();
        filled += blanks.at(match.captured(1).toStdString());
        done = match.capturedEnd();
    }
    return filled + line.sliced(done).toStdString();
}

} // namespace

ListingText::ListingText(const std::string& file, const Blanks& blanks) {
    addFile(file, blanks);
}

void ListingText::addFile(const std::string& file, const Blanks& blanks) {
    std::vector<bool> conditions;
    for (const QString& line :
         embeddedText("resources/listings/" + QString::fromStdString(file)).trimmed().split('\n')) {
        const QString code = line.trimmed();
        const std::string rest = code.section(' ', 1).toStdString();
        if (code.startsWith("#if"))
            conditions.push_back(blanks.contains(rest) == code.startsWith("#ifdef"));
        else if (code == "#else")
            conditions.back().flip();
        else if (code == "#endif")
            conditions.pop_back();
        else if (std::ranges::count(conditions, false) > 0)
            continue;
        else if (code.startsWith("#include \""))
            addFile(rest.substr(1, rest.size() - 2), blanks);
        else if (code.startsWith("//: "))
            marks_.emplace_back(rest, lines_.size());
        else if (code.startsWith('@'))
            addWrapped(withBlanksFilled(code, blanks), line.indexOf('@'));
        else
            lines_.push_back(withBlanksFilled(line, blanks));
    }
}

void ListingText::addWrapped(std::string_view lines, std::size_t indent) {
    std::string line;
    std::size_t itemBegin = 0;
    for (std::size_t at = 0; at <= lines.size(); ++at) {
        const bool endsLine = at == lines.size() || lines[at] == '\n';
        if (!endsLine && lines[at] != '\t')
            continue;
        const std::string_view item = lines.substr(itemBegin, at - itemBegin);
        itemBegin = at + 1;
        if (!line.empty() && line.size() + 1 + item.size() > listingColumns)
            lines_.push_back(std::exchange(line, {}));
        if (!item.empty())
            line.append(line.empty() ? indent : 1, ' ').append(item);
        if (endsLine && !line.empty())
            lines_.push_back(std::exchange(line, {}));
    }
}

std::string ListingText::text() const {
    std::string text;
    for (const std::string& line : lines_)
        text.append(line).append(1, '\n');
    return text;
}

Range ListingText::function(const std::string& name) const {
    auto first = std::ranges::find_if(lines_, [&](const auto& line) { return contains(line, "void " + name + '('); });
    const auto last = std::find(first, lines_.end(), "}");
    if (last == lines_.end())
        throw std::logic_error("the listing has no function " + name);
    while (first[-1].starts_with("//"))
        --first;
    return {static_cast<u32>(first - lines_.begin()), static_cast<u32>(last - lines_.begin()) + 1};
}

Range ListingText::step(std::string_view title, Range kernel) const {
    const auto findIn = [&](Range lines) {
        return std::ranges::find_if(
            marks_, [&](const auto& each) { return title.starts_with(each.first) && lines.contains(each.second); });
    };
    const auto mark = findIn(kernel) != marks_.end() ? findIn(kernel) : findIn({0, none});
    if (mark == marks_.end())
        return {};
    const u32 begin = mark->second;
    const std::size_t indent = indentOf(lines_[begin]);
    const auto continues = [&](u32 line) {
        const bool isMarked = std::ranges::find(marks_, line, &std::pair<std::string, u32>::second) != marks_.end();
        return indentOf(lines_[line]) > indent || (indentOf(lines_[line]) == indent && !isMarked);
    };
    u32 end = begin + 1;
    while (continues(end))
        ++end;
    return {begin, end};
}

} // namespace sortscope
