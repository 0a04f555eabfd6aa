#pragma once

#include <string>
#include <string_view>

// Each keeps a user's UTF-8 text as text in one format.

namespace sortscope {

/// For the content and the attributes of HTML and SVG.
std::string escapeXml(std::string_view text);
/// For LaTeX's text mode.
std::string escapeLatex(std::string_view text);
/// For a Markdown paragraph or table cell.
std::string escapeMarkdown(std::string_view text);
/// A CSV field, quoted where needed. Text that a spreadsheet would run as a formula gets an apostrophe in front.
std::string csvField(std::string_view text);
/// A JSON string with its quotes. It is also safe inside an HTML script element.
std::string jsonString(std::string_view text);

} // namespace sortscope
