#pragma once

#include "core/course/quiz/worksheet.h"

namespace sortscope {

enum class ParagraphRole : u8 { Title, Part, Heading, Body, Bullet, Answer, Blank };

/// Plain text. A Blank is followed by a line to write on.
struct Paragraph {
    ParagraphRole role = ParagraphRole::Body;
    std::string text;
};

struct GridRow {
    std::string label;
    /// Empty where the student writes.
    std::vector<std::string> cells;
    /// For each cell, whether a chunk starts there.
    std::vector<bool> chunkStarts;
    bool isAnswer = false;
};

/// Rows of cells under their indices.
struct CellGrid {
    u32 firstIndex = 0;
    std::vector<GridRow> rows;

    u32 columns() const { return static_cast<u32>(rows.front().cells.size()); }
};

/// What goes on paper, whatever the format. Each sheet starts a new page.
using PaperSheet = std::vector<std::variant<Paragraph, CellGrid>>;

enum class Edition : u8 { Questions, AnswerKey };

std::vector<PaperSheet> layOutWorksheet(const Worksheet& worksheet, Edition edition);

std::string sheetsAsMarkdown(const std::vector<PaperSheet>& sheets);
/// A whole document for pdflatex.
std::string sheetsAsLatex(const std::vector<PaperSheet>& sheets);

} // namespace sortscope
