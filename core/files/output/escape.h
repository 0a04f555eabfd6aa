#pragma once

#include <string>
#include <string_view>

// Each keeps a user's UTF-8 text as text in one format.

namespace sortscope {

/// For the content and the attributes of HTML and SVG.
std::string escapeXml(std::string_view text);
/// For LaTeX's text mode, after latexTextMacros. It needs no package, and no font beyond the basic ones.
std::string escapeLatex(std::string_view text);
/// Of \anytext{text}{stand-in}, XeTeX and LuaTeX set the text and pdfTeX the stand-in. It has no parameters of its own,
/// because a Beamer frame does not allow a # sign. An underscore becomes a character, where it would be a drawn rule.
inline constexpr std::string_view latexTextMacros =
    "\\def\\anytext{\\csname @\\ifdefined\\Umathcode first\\else second\\fi oftwo\\endcsname}\n"
    "\\def\\_{\\texttt{\\char95}}\n";
/// For a Markdown paragraph or table cell.
std::string escapeMarkdown(std::string_view text);
/// A CSV field, quoted where needed. Text that a spreadsheet would run as a formula gets an apostrophe in front.
std::string csvField(std::string_view text);

} // namespace sortscope
