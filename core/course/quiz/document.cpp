#include "core/course/quiz/document.h"

#include "core/course/quiz/conventions.h"
#include "core/files/output/escape.h"
#include "core/sorts/algorithms/catalog.h"

#include <fmt/format.h>

#include <algorithm>

namespace sortscope {
namespace {

/// What fits across a page beside the labels, in characters, with a cell's margins counted as one.
constexpr std::size_t gridCharacters = 64;

GridRow gridRow(std::string label, const Outline& outline, const Row& row) {
    GridRow result{std::move(label), {}, std::vector<bool>(row.values.size()), false};
    for (const u32 origin : row.values)
        result.cells.push_back(cellText(outline, origin));
    for (const Chunk& chunk : row.chunks)
        if (chunk.range.begin > 0 && !chunk.range.empty())
            result.chunkStarts[chunk.range.begin] = true;
    return result;
}

/// Cuts rows that are too wide for the page into several grids.
void addGrids(PaperSheet& sheet, const std::vector<GridRow>& rows) {
    std::size_t widest = 3;
    for (const std::string& cell : rows.front().cells)
        widest = std::max(widest, cell.size());
    const std::size_t length = rows.front().cells.size();
    const std::size_t grids = divideUp(length, gridCharacters / (widest + 1));
    const std::size_t columns = divideUp(length, grids);
    for (std::size_t begin = 0; begin < length; begin += columns) {
        const auto first = static_cast<std::ptrdiff_t>(begin);
        const auto last = static_cast<std::ptrdiff_t>(std::min(begin + columns, length));
        CellGrid grid{static_cast<u32>(begin), {}};
        for (const GridRow& row : rows)
            grid.rows.push_back({row.label,
                                 {row.cells.begin() + first, row.cells.begin() + last},
                                 {row.chunkStarts.begin() + first, row.chunkStarts.begin() + last},
                                 row.isAnswer});
        sheet.emplace_back(std::move(grid));
    }
}

std::string passName(const Question& question) {
    return fmt::format("{} ({})", question.pass, question.outline->passes[question.pass].label());
}

void addTable(PaperSheet& sheet, std::size_t number, const std::vector<Question>& table, Edition edition) {
    const Outline& outline = *table.front().outline;
    sheet.emplace_back(Paragraph{ParagraphRole::Heading, fmt::format("{}. Pass by pass", number)});
    const bool skips = table.back().pass != table.size();
    sheet.emplace_back(Paragraph{
        ParagraphRole::Body,
        fmt::format(
            "Write the keys that the array holds after each of these passes. A row starts with its pass's number.{}",
            skips ? " The passes that are left out move no keys." : "")});
    std::vector<GridRow> rows = {gridRow("input", outline, table.front().before)};
    for (const Question& question : table) {
        if (!question.pairs.empty() && !algorithmOf(outline).rulesGivePairs)
            sheet.emplace_back(Paragraph{ParagraphRole::Bullet, fmt::format("Pass {} has the comparators {}.",
                                                                            question.pass, pairsText(question.pairs))});
        GridRow row = gridRow(passName(question), outline, question.after);
        row.isAnswer = true;
        if (edition == Edition::Questions) {
            std::fill(row.cells.begin(), row.cells.end(), "");
            std::fill(row.chunkStarts.begin(), row.chunkStarts.end(), false);
        }
        rows.push_back(std::move(row));
    }
    addGrids(sheet, rows);
}

void addQuestion(PaperSheet& sheet, std::size_t number, const Question& question, Edition edition) {
    sheet.emplace_back(
        Paragraph{ParagraphRole::Heading, fmt::format("{}. {}", number, questionInfo(question.kind).title)});
    if (question.kind == QuestionKind::Partner) {
        sheet.emplace_back(
            Paragraph{ParagraphRole::Body, fmt::format("Take pass {}. {}", passName(question), question.prompt)});
    } else if (!questionInfo(question.kind).needsKeys) {
        sheet.emplace_back(Paragraph{ParagraphRole::Body, question.prompt});
    } else {
        sheet.emplace_back(Paragraph{
            ParagraphRole::Body,
            fmt::format("The keys below are for this question only. They are the array just before pass {}. {}",
                        passName(question), question.prompt)});
        addGrids(sheet, {gridRow("keys", *question.outline, question.before)});
    }
    if (edition == Edition::Questions) {
        sheet.emplace_back(Paragraph{ParagraphRole::Blank, question.form + ':'});
    } else {
        sheet.emplace_back(Paragraph{ParagraphRole::Answer, "Answer: " + question.answerText});
        sheet.emplace_back(Paragraph{ParagraphRole::Body, question.reason});
    }
}

/// Each once, however many questions need it.
void addRules(PaperSheet& sheet, const std::vector<std::string>& rules) {
    for (auto rule = rules.begin(); rule != rules.end(); ++rule) {
        if (std::find(rules.begin(), rule, *rule) == rule)
            sheet.emplace_back(Paragraph{ParagraphRole::Bullet, *rule});
    }
}

void addParts(PaperSheet& sheet, const Variant& variant, Edition edition) {
    std::vector<std::string> general = generalConventions(*variant.front().outline);
    for (const SheetPart& part : variant) {
        for (const Question& question : part.questions)
            std::ranges::copy(question.gpuRules, std::back_inserter(general));
    }
    sheet.emplace_back(Paragraph{ParagraphRole::Heading, "Conventions"});
    addRules(sheet, general);
    std::size_t number = 0;
    for (char letter = 'A'; const SheetPart& part : variant) {
        if (variant.size() > 1)
            sheet.emplace_back(
                Paragraph{ParagraphRole::Part, fmt::format("Part {}: {}", letter++, part.outline->title)});
        std::vector<std::string> rules = rulesOfSort(*part.outline);
        for (const Question& question : part.questions)
            std::ranges::copy(question.sortRules, std::back_inserter(rules));
        addRules(sheet, rules);
        if (!part.table.empty())
            addTable(sheet, ++number, part.table, edition);
        for (const Question& question : part.questions)
            addQuestion(sheet, ++number, question, edition);
    }
}

std::string markdownOf(const Paragraph& paragraph) {
    std::string text = escapeMarkdown(paragraph.text);
    switch (paragraph.role) {
    case ParagraphRole::Title: return "# " + text;
    case ParagraphRole::Part:
    case ParagraphRole::Heading: return "## " + text;
    case ParagraphRole::Bullet: return "- " + text;
    case ParagraphRole::Answer: return "**" + text + "**";
    case ParagraphRole::Blank: return text + ' ' + escapeMarkdown(std::string(24, '_'));
    case ParagraphRole::Body: break;
    }
    return text;
}

std::string markdownOf(const CellGrid& grid) {
    std::string text = "| index |";
    std::string rule = "\n| :-- |";
    for (u32 column = 0; column < grid.columns(); ++column) {
        text += fmt::format(" {} |", grid.firstIndex + column);
        rule += " --: |";
    }
    text += rule;
    for (const GridRow& row : grid.rows) {
        text += fmt::format("\n| {} |", escapeMarkdown(row.label));
        for (const std::string& cell : row.cells)
            text += fmt::format(" {} |", escapeMarkdown(cell));
    }
    return text;
}

std::string latexOf(const Paragraph& paragraph) {
    std::string text = escapeLatex(paragraph.text);
    switch (paragraph.role) {
    case ParagraphRole::Title: return fmt::format("\\sheettitle{{{}}}", text);
    case ParagraphRole::Part: return fmt::format("\\section*{{{}}}", text);
    case ParagraphRole::Heading: return fmt::format("\\subsection*{{{}}}", text);
    case ParagraphRole::Bullet: return fmt::format("\\point{{{}}}", text);
    case ParagraphRole::Answer: return fmt::format("\\textbf{{{}}}", text);
    case ParagraphRole::Blank: return fmt::format("\\blank{{{}}}", text);
    case ParagraphRole::Body: break;
    }
    return text;
}

std::string latexOf(const CellGrid& grid) {
    std::string text = fmt::format("\\fit{{\\begin{{tabular}}{{r|*{{{}}}{{c|}}}}\n\\heading{{index}}", grid.columns());
    for (u32 column = 0; column < grid.columns(); ++column)
        text += fmt::format(" & \\heading{{{}}}", grid.firstIndex + column);
    const std::string endOfRow = fmt::format(" \\\\ \\cline{{2-{}}}\n", grid.columns() + 1);
    text += endOfRow;
    for (const GridRow& row : grid.rows) {
        text += fmt::format("{{\\small {}}}", escapeLatex(row.label));
        for (const std::string& cell : row.cells)
            text += fmt::format(" & \\cell{{{}}}",
                                row.isAnswer ? "\\textbf{" + escapeLatex(cell) + '}' : escapeLatex(cell));
        text += endOfRow;
    }
    return text + "\\end{tabular}}";
}

constexpr std::string_view latexPreamble = R"(\documentclass[a4paper]{article}
\ifdefined\Umathcode\else\IfFileExists{lmodern.sty}{\usepackage[T1]{fontenc}\usepackage{lmodern}}{}\fi
\usepackage[margin=2cm]{geometry}
\usepackage{graphicx}
\pagestyle{empty}
\setlength{\parindent}{0pt}
\setlength{\parskip}{4pt}
\setlength{\tabcolsep}{2pt}
\renewcommand{\arraystretch}{1.6}
\newcommand{\sheettitle}[1]{{\Large\bfseries\raggedright #1\par}\medskip}
\newcommand{\point}[1]{\hangindent=1em\makebox[1em][l]{$\bullet$}#1\par}
\newcommand{\blank}[1]{\medskip #1 \hrulefill\par}
\newcommand{\heading}[1]{\multicolumn{1}{c}{\scriptsize #1}}
\newcommand{\cell}[1]{\sbox0{#1}\ifdim\wd0>1.8em\usebox0\else\makebox[1.8em]{#1}\fi}
\newcommand{\fit}[1]{\sbox2{#1}\ifdim\wd2>\linewidth\resizebox{\linewidth}{!}{\usebox2}\else\usebox2\fi}
)";

template <class Format>
std::string joinSheets(const std::vector<PaperSheet>& sheets, std::string_view pageBreak, const Format& format) {
    std::string text;
    for (const PaperSheet& sheet : sheets) {
        text += text.empty() ? "" : pageBreak;
        for (const auto& block : sheet)
            text += std::visit(format, block) + "\n\n";
    }
    return text;
}

} // namespace

std::vector<PaperSheet> layOutWorksheet(const Worksheet& worksheet, Edition edition) {
    std::vector<PaperSheet> sheets;
    for (const Variant& variant : worksheet.variants) {
        PaperSheet& sheet = sheets.emplace_back();
        const bool isKey = edition == Edition::AnswerKey;
        sheet.emplace_back(Paragraph{ParagraphRole::Title, fmt::format("{}, variant {}{}", worksheet.title,
                                                                       sheets.size(), isKey ? ": answer key" : "")});
        sheet.emplace_back(isKey ? Paragraph{ParagraphRole::Body, fmt::format("Made with seed {}.", worksheet.seed)}
                                 : Paragraph{ParagraphRole::Blank, "Name:"});
        addParts(sheet, variant, edition);
    }
    return sheets;
}

std::string sheetsAsMarkdown(const std::vector<PaperSheet>& sheets) {
    return joinSheets(sheets, "---\n\n", [](const auto& block) { return markdownOf(block); });
}

std::string sheetsAsLatex(const std::vector<PaperSheet>& sheets) {
    return fmt::format("{}{}\\begin{{document}}\n\n{}\\end{{document}}\n", latexPreamble, latexTextMacros,
                       joinSheets(sheets, "\\clearpage\n\n", [](const auto& block) { return latexOf(block); }));
}

} // namespace sortscope
