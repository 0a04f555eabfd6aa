#include "ui/course/worksheet_file.h"

#include "core/files/input/raw_input.h"
#include "core/files/output/file.h"
#include "ui/scene/marks.h"
#include "ui/scene/painter.h"
#include "ui/scene/theme.h"

#include <QFileInfo>
#include <QPainter>
#include <QPdfWriter>

namespace sortscope {
namespace {

/// A4 at 96 pixels to the inch.
constexpr int paperResolution = 96;
constexpr QSizeF paperSize(794, 1123);
constexpr double paperMargin = 60;
constexpr double columnWidth = paperSize.width() - 2 * paperMargin;
constexpr int paperType = 13;

/// Each block is drawn on a strip of its own, so that pages can break between them.
Scene paperStrip(double height) {
    return {.size = {columnWidth, height}};
}

Scene stripOf(const Paragraph& paragraph) {
    const Theme& ink = theme(ThemeKind::Print);
    const ParagraphRole role = paragraph.role;
    const int size = role == ParagraphRole::Title     ? 22
                     : role == ParagraphRole::Part    ? 18
                     : role == ParagraphRole::Heading ? 15
                                                      : paperType;
    const Face face = size > paperType || role == ParagraphRole::Answer ? Face::Bold : Face::Regular;
    const double indent = role == ParagraphRole::Bullet ? 14 : 0;
    const double above = role == ParagraphRole::Part      ? 22
                         : role == ParagraphRole::Heading ? 14
                         : role == ParagraphRole::Blank   ? 12
                                                          : 0;
    const double lineHeight = 1.35 * size;
    const QStringList lines = wrapped(qs(paragraph.text), face, size, columnWidth - indent);

    Scene strip = paperStrip(above + lines.size() * lineHeight + 4);
    double y = above - lineHeight / 2;
    for (const QString& line : lines)
        strip.add(Text{{indent, y += lineHeight}, line, size, ink.ink, Align::Left, face});
    if (role == ParagraphRole::Bullet)
        strip.add(Disc{{4, lineHeight / 2}, 2, ink.ink, {}});
    if (role == ParagraphRole::Blank)
        addLine(strip, {textWidth(lines.last(), face, size) + 8, y + 6}, {columnWidth, y + 6}, {ink.muted, 0.7});
    return strip;
}

Scene stripOf(const CellGrid& grid) {
    constexpr double rowHeight = 27;
    constexpr double headHeight = 20;
    const Theme& ink = theme(ThemeKind::Print);
    double labelWidth = 40;
    for (const GridRow& row : grid.rows)
        labelWidth = std::clamp(textWidth(qs(row.label), Face::Regular, 12) + 12, labelWidth, 200.0);
    const double pitch = std::min((columnWidth - labelWidth) / grid.columns(), grid.columns() < 8 ? 140.0 : 56.0);

    Scene strip = paperStrip(headHeight + double(grid.rows.size()) * rowHeight + 8);
    addLabel(strip, {0, 4, labelWidth - 8, headHeight - 6}, "index", {10, ink.muted, Align::Right});
    for (u32 column = 0; column < grid.columns(); ++column)
        addLabel(strip, {labelWidth + column * pitch, 4, pitch, headHeight - 6},
                 QString::number(grid.firstIndex + column), {10, ink.muted, Align::Centre});
    for (double top = headHeight; const GridRow& row : grid.rows) {
        addLabel(strip, {0, top, labelWidth - 8, rowHeight}, qs(row.label), {12, ink.ink});
        for (u32 column = 0; column < grid.columns(); ++column) {
            const QRectF cell(labelWidth + column * pitch, top, pitch, rowHeight);
            strip.add(Box{cell, row.isAnswer ? QColor() : ink.panel, 0, {ink.faint, 0.7}});
            if (row.chunkStarts[column])
                addLine(strip, cell.topLeft(), cell.bottomLeft(), {ink.ink, 2});
            const QString text = qs(row.cells[column]);
            // A number is never cut short, however small it gets.
            const double room = (pitch - 4) / std::max(textWidth(text, Face::Regular, paperType), 1.0);
            strip.add(
                Text{cell.center(), text, static_cast<int>(paperType * std::min(room, 1.0)), ink.ink, Align::Centre});
        }
        top += rowHeight;
    }
    return strip;
}

bool isHeading(const PaperSheet::value_type& block) {
    const auto* paragraph = std::get_if<Paragraph>(&block);
    return paragraph && (paragraph->role == ParagraphRole::Heading || paragraph->role == ParagraphRole::Part);
}

void addSheetPages(const PaperSheet& sheet, std::vector<Scene>& pages) {
    std::vector<Scene> strips;
    for (const auto& block : sheet)
        strips.push_back(std::visit([](const auto& content) { return stripOf(content); }, block));
    double y = 0;
    for (std::size_t i = 0; i < strips.size(); ++i) {
        // A question stays on one page if it fits on one.
        double needed = strips[i].size.height();
        for (std::size_t j = i + 1; isHeading(sheet[i]) && j < sheet.size() && !isHeading(sheet[j]); ++j)
            needed += needed < paperSize.height() / 2 ? strips[j].size.height() : 0;
        if (i == 0 || y + needed > paperSize.height() - paperMargin) {
            pages.push_back({.size = paperSize, .background = Qt::white});
            y = paperMargin;
            if (i > 0)
                addLabel(pages.back(), {paperMargin, paperMargin / 2, columnWidth, 16},
                         qs(std::get<Paragraph>(sheet[0]).text) + " (continued)", {11, theme(ThemeKind::Print).muted});
        }
        pages.back().place(strips[i], {paperMargin, y});
        y += strips[i].size.height();
    }
}

QString worksheetFormatOf(const QString& path) {
    QString suffix = path == "-" ? "md" : QFileInfo(path).suffix().toLower();
    if (suffix != "pdf" && suffix != "tex" && suffix != "md")
        throw InputError("a worksheet's name ends in .pdf, .tex or .md, and " +
                         quoteToken(QFileInfo(path).fileName().toStdString()) + " does not");
    return suffix;
}

void writePdfSheets(const std::vector<PaperSheet>& sheets, const QString& title, OutputFile& file,
                    const Progress& progress) {
    QPdfWriter writer(&file.device());
    writer.setTitle(title);
    writer.setCreator("sortscope");
    writer.setResolution(paperResolution);
    writer.setPageLayout({QPageSize(QPageSize::A4), QPageLayout::Portrait, {}});
    QPainter painter(&writer);
    bool first = true;
    for (std::size_t i = 0; i < sheets.size(); ++i) {
        progress.report(i, sheets.size());
        for (const Scene& page : worksheetPages({sheets[i]})) {
            if (!std::exchange(first, false))
                writer.newPage();
            paintScene(painter, page);
        }
    }
}

void writeEdition(const Worksheet& worksheet, Edition edition, const QString& path, OutputFile& file,
                  const Progress& progress) {
    const QString format = worksheetFormatOf(path);
    const std::vector<PaperSheet> sheets = layOutWorksheet(worksheet, edition);
    if (format == "pdf")
        writePdfSheets(sheets, qs(worksheet.title), file, progress);
    else
        file.write(format == "tex" ? sheetsAsLatex(sheets) : sheetsAsMarkdown(sheets));
}

} // namespace

std::vector<Scene> worksheetPages(const std::vector<PaperSheet>& sheets) {
    std::vector<Scene> pages;
    for (const PaperSheet& sheet : sheets)
        addSheetPages(sheet, pages);
    return pages;
}

QString answerKeyPath(const QString& path) {
    const QString suffix = '.' + QFileInfo(path).suffix();
    return path.chopped(path.endsWith(suffix) ? suffix.size() : 0) + "-key" + suffix;
}

void checkWorksheetPaths(const QString& path, const QString& keyPath) {
    worksheetFormatOf(path);
    if (!keyPath.isEmpty())
        worksheetFormatOf(keyPath);
}

void saveWorksheet(const Worksheet& worksheet, const QString& path, const QString& keyPath, const Progress& progress) {
    checkWorksheetPaths(path, keyPath);
    std::vector<std::string> paths = {path.toStdString()};
    if (!keyPath.isEmpty())
        paths.push_back(keyPath.toStdString());
    OutputFiles files(paths);
    writeEdition(worksheet, Edition::Questions, path, files[0], progress);
    if (!keyPath.isEmpty())
        writeEdition(worksheet, Edition::AnswerKey, keyPath, files[1], progress);
    files.commit();
}

} // namespace sortscope
