#pragma once

#include "core/course/quiz/document.h"
#include "ui/scene/scene.h"

namespace sortscope {

/// A4 pages in the print theme.
std::vector<Scene> worksheetPages(const std::vector<PaperSheet>& sheets);

/// "exam.pdf" gives "exam-key.pdf".
QString answerKeyPath(const QString& path);

/// Throws InputError unless each ends in .pdf, .tex or .md, or is "-" for Markdown on standard output.
/// An empty `keyPath` is no key.
void checkWorksheetPaths(const QString& path, const QString& keyPath);

/// Both files appear or neither, so that a key does not end up beside another sheet.
void saveWorksheet(const Worksheet& worksheet, const QString& path, const QString& keyPath,
                   const Progress& progress = {});

} // namespace sortscope
