// pdflatex stops at a character that the document's font encoding lacks, and a figure cannot choose its document. So
// all that is not ASCII is spelled with commands and fonts that every installation has.

#include "core/base/text.h"
#include "core/files/output/escape.h"

#include <QString>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

namespace sortscope {
namespace {

std::string utf8Of(std::u32string_view text) {
    return QString::fromUcs4(text.data(), static_cast<qsizetype>(text.size())).toStdString();
}

std::string latexOfAscii(char c) {
    switch (c) {
    case '\\': return "\\textbackslash{}";
    case '<': return "\\textless{}";
    case '>': return "\\textgreater{}";
    case '|': return "\\textbar{}";
    // The default font encoding has these in its typewriter face alone.
    case '"':
    case '^':
    case '~': return fmt::format("\\texttt{{\\char{}}}", int{c});
    default: break;
    }
    if (contains("#$%&_{}", c))
        return {'\\', c};
    // Braces stop ligatures, and keep a bracket from being read as an optional argument.
    if (contains("-`'[]", c))
        return {'{', c, '}'};
    return {c};
}

std::optional<std::string> mathSign(char32_t code) {
    static const std::map<char32_t, std::string_view> signs = {
        {U'≤', "\\le"},     {U'≥', "\\ge"},         {U'≠', "\\ne"},
        {U'≈', "\\approx"}, {U'→', "\\to"},         {U'←', "\\gets"},
        {U'−', "-"},        {U'×', "\\times"},      {U'÷', "\\div"},
        {U'±', "\\pm"},     {U'·', "\\cdot"},       {U'•', "\\bullet"},
        {U'∞', "\\infty"},  {U'°', "^\\circ"},      {U'²', "^2"},
        {U'³', "^3"},       {U'₂', "_2"},           {U'µ', "\\mu"},
        {U'α', "\\alpha"},  {U'β', "\\beta"},       {U'γ', "\\gamma"},
        {U'δ', "\\delta"},  {U'ε', "\\varepsilon"}, {U'ζ', "\\zeta"},
        {U'η', "\\eta"},    {U'θ', "\\theta"},      {U'ι', "\\iota"},
        {U'κ', "\\kappa"},  {U'λ', "\\lambda"},     {U'μ', "\\mu"},
        {U'ν', "\\nu"},     {U'ξ', "\\xi"},         {U'ο', "o"},
        {U'π', "\\pi"},     {U'ρ', "\\rho"},        {U'ς', "\\varsigma"},
        {U'σ', "\\sigma"},  {U'τ', "\\tau"},        {U'υ', "\\upsilon"},
        {U'φ', "\\varphi"}, {U'χ', "\\chi"},        {U'ψ', "\\psi"},
        {U'ω', "\\omega"},  {U'Γ', "\\Gamma"},      {U'Δ', "\\Delta"},
        {U'Θ', "\\Theta"},  {U'Λ', "\\Lambda"},     {U'Ξ', "\\Xi"},
        {U'Π', "\\Pi"},     {U'Σ', "\\Sigma"},      {U'Υ', "\\Upsilon"},
        {U'Φ', "\\Phi"},    {U'Ψ', "\\Psi"},        {U'Ω', "\\Omega"}};
    const auto sign = signs.find(code);
    return sign == signs.end() ? std::nullopt : std::optional(fmt::format("${}$", sign->second));
}

/// A character that has no accent, or whose accent is part of its glyph.
std::optional<std::string> plainGlyph(char32_t code) {
    constexpr std::u32string_view inEveryEncoding = U"ßæÆœŒøØłŁı¡¿–—‘’“”§¶©®£€™";
    constexpr std::u32string_view inT1 = U"ðÐþÞđĐŋŊąĄęĘįĮųŲ«»‹›‚„";
    constexpr std::u32string_view greekCapitals = U"ΑΒΕΖΗΙΚΜΝΟΡΤΧ";
    constexpr std::string_view theirLatinTwins = "ABEZHIKMNOPTX";
    // The places of the letters in the AMS's Cyrillic font.
    constexpr std::u32string_view cyrillic = U"ЊЉЏЭІЄЂЋњљџэієђћЮЖЙЁ  ЅЯюжйё  ѕя                                "
                                             U" АБЦДЕФГХИЈКЛМНОПЧРСТУВЩШЫЗ   ЬЪ абцдефгхијклмнопчрстувщшыз  №ьъ";
    static_assert(cyrillic.size() == 128);
    constexpr auto missing = std::u32string_view::npos;
    if (code < 128)
        return latexOfAscii(static_cast<char>(code));
    // LaTeX's own ellipsis is wider than the room that a picture leaves for one.
    if (code == U'…')
        return "...";
    if (inEveryEncoding.find(code) != missing)
        return utf8Of({&code, 1});
    if (inT1.find(code) != missing)
        return "{\\fontencoding{T1}\\selectfont " + utf8Of({&code, 1}) + '}';
    if (const std::size_t place = greekCapitals.find(code); place != missing)
        return std::string{theirLatinTwins[place]};
    if (const std::size_t place = cyrillic.find(code); place != missing)
        return fmt::format("{{\\font\\cyrillic=wncyss10 at 1em\\cyrillic\\char{}}}", place);
    return mathSign(code);
}

std::optional<std::string> glyphOf(char32_t code) {
    constexpr std::u32string_view accents =
        U"\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030A\u030B\u030C\u0323\u0326\u0327";
    constexpr std::string_view commands = "`'^~=u.\"rHvdcc";
    if (std::optional<std::string> glyph = plainGlyph(code))
        return glyph;
    const std::u32string parts = QChar::decomposition(code).toStdU32String();
    if (QChar::decompositionTag(code) != QChar::Canonical || parts.size() != 2)
        return std::nullopt;
    const std::size_t accent = accents.find(parts[1]);
    const std::optional<std::string> letter = glyphOf(parts[0]);
    if (accent == std::u32string_view::npos || !letter)
        return std::nullopt;
    const bool isAbove = parts[1] < U'\u0323';
    if (parts[0] < 128)
        return fmt::format("\\{}{{{}}}", commands[accent], parts[0] == U'i' && isAbove ? "\\i" : *letter);
    // TeX puts an accent on a plain letter only, so here it is laid over the other.
    return fmt::format("{{\\ooalign{{\\hfil{}\\hfil\\cr\\hfil\\raise{}ex\\hbox{{\\{}{{}}}}\\hfil\\cr}}}}", *letter,
                       isAbove && (QChar::isUpper(parts[0]) || !plainGlyph(parts[0])) ? 0.5 : 0, commands[accent]);
}

/// Its code point in a small box, as a browser shows a character for which it has no font.
std::string codePointBox(char32_t code) {
    const std::string digits = fmt::format("{:0{}X}", static_cast<unsigned>(code), code > 0xFFFF ? 6 : 4);
    return fmt::format("{{\\fboxsep.04em\\fboxrule.03em\\font\\digits=cmtt10 at .55em"
                       "\\fbox{{\\digits\\vbox{{\\offinterlineskip\\lineskip.15em\\hbox{{{}}}\\hbox{{{}}}}}}}}}",
                       digits.substr(0, digits.size() / 2), digits.substr(digits.size() / 2));
}

/// A stretch of characters beyond ASCII.
std::string latexOfUnicode(std::u32string_view text) {
    std::string standIn;
    for (const char32_t code : text)
        standIn += glyphOf(code).value_or(codePointBox(code));
    // ActualText is what a PDF viewer finds and copies, whatever is drawn.
    std::string utf16;
    for (const QChar unit : QString::fromStdString(utf8Of(text)))
        utf16 += fmt::format("{:04X}", static_cast<unsigned>(unit.unicode()));
    return fmt::format("\\anytext{{{}}}{{\\leavevmode\\special{{pdf:page:/Span<</"
                       "ActualText<FEFF{}>>>BDC}}{}\\special{{pdf:page:EMC}}}}",
                       utf8Of(text), utf16, standIn);
}

} // namespace

std::string escapeLatex(std::string_view text) {
    // A longer word may be broken, so that it stays on the page.
    constexpr std::size_t longestWord = 24;
    // TeX reads a line of its input whole, into a buffer of fixed size.
    constexpr std::size_t longestLine = 2000;
    std::u32string codes = QString::fromUtf8(text).normalized(QString::NormalizationForm_C).toStdU32String();
    std::erase_if(codes,
                  [](char32_t code) { return QChar::category(code) == QChar::Other_Format || code == U'\uFE0F'; });
    std::ranges::replace_if(
        codes, [](char32_t code) { return QChar::isSpace(code) || QChar::category(code) == QChar::Other_Control; },
        U' ');
    std::string latex;
    for (std::size_t at = 0, word = 0, line = 0; at < codes.size();) {
        if (codes[at] == U' ') {
            latex += word == 0 ? "\\ " : " ";
            word = 0;
            ++at;
        } else {
            if (word > 0 && word % longestWord == 0)
                latex += "\\allowbreak{}";
            std::size_t length = 1;
            while (codes[at] >= 128 && at + length < codes.size() && codes[at + length] >= 128 &&
                   (word + length) % longestWord != 0)
                ++length;
            latex += codes[at] < 128 ? latexOfAscii(static_cast<char>(codes[at]))
                                     : latexOfUnicode(std::u32string_view(codes).substr(at, length));
            // Two commas would join into a low quotation mark.
            if (codes[at] == U',' && codes[at + 1] == U',')
                latex += "{}";
            at += length;
            word += length;
        }
        if (latex.size() - line > longestLine) {
            latex += "%\n{}";
            line = latex.size();
        }
    }
    return latex;
}

} // namespace sortscope
