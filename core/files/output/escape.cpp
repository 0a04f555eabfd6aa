#include "core/files/output/escape.h"

#include "core/base/text.h"

namespace sortscope {
namespace {

bool isControl(char c) {
    return static_cast<unsigned char>(c) < ' ';
}

/// `replace` gives a character's stand-in, or nothing to keep it.
template <class Replace>
std::string replaceEach(std::string_view text, Replace replace) {
    std::string result;
    result.reserve(text.size());
    for (const char c : text) {
        const std::string replacement = replace(c);
        result += replacement.empty() ? std::string_view(&c, 1) : replacement;
    }
    return result;
}

} // namespace

std::string escapeXml(std::string_view text) {
    return replaceEach(text, [](char c) -> std::string {
        switch (c) {
        case '&': return "&amp;";
        case '<': return "&lt;";
        case '>': return "&gt;";
        case '"': return "&quot;";
        case '\'': return "&#39;";
        // XML has no way to write the other control characters.
        default: return isControl(c) && c != '\n' && c != '\t' ? " " : "";
        }
    });
}

std::string escapeMarkdown(std::string_view text) {
    return replaceEach(text, [](char c) -> std::string {
        if (contains("\\`*_[]<>&|~#$", c))
            return {'\\', c};
        return isControl(c) ? " " : "";
    });
}

std::string csvField(std::string_view text) {
    const bool negativeNumber =
        text.starts_with('-') && text.find_first_not_of("0123456789.", 1) == std::string_view::npos;
    const bool formula = text.find_first_of("=+-@\t\r") == 0 && !negativeNumber;
    std::string field = (formula ? "'" : "") + replaceEach(text, [](char c) { return c == '"' ? "\"\"" : ""; });
    return text.find_first_of(",;\"\t\r\n") == std::string_view::npos ? field : '"' + field + '"';
}

} // namespace sortscope
