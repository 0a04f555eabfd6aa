#pragma once

#include <QPlainTextEdit>

#include <set>

namespace sortscope {

/// Indents the rest of a line that wraps, and leaves room below a line for its notes.
class CodeLayout : public QPlainTextDocumentLayout {
public:
    using QPlainTextDocumentLayout::QPlainTextDocumentLayout;

    QRectF blockBoundingRect(const QTextBlock& block) const override;

    /// A line's number, from 1, for each note.
    void setNotes(std::multiset<int> lines, int height);
    int noteHeight() const { return noteHeight_; }

private:
    void hang(QTextBlock block) const;

    std::multiset<int> notedLines_;
    int noteHeight_ = 0;
    mutable bool isAnnouncing_ = false;
};

} // namespace sortscope
