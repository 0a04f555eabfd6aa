#include "ui/code/code_layout.h"

#include <QTextBlock>

namespace sortscope {

QRectF CodeLayout::blockBoundingRect(const QTextBlock& block) const {
    // Qt lays a line out when it is first asked for, and offers no other place to step in.
    QRectF rect = QPlainTextDocumentLayout::blockBoundingRect(block);
    if (const QTextLayout* rows = block.layout();
        rows && rows->lineCount() > 1 && rows->lineAt(1).x() == rows->lineAt(0).x()) {
        hang(block);
        rect = QPlainTextDocumentLayout::blockBoundingRect(block);
    }
    return rect.adjusted(0, 0, 0, static_cast<double>(notedLines_.count(block.blockNumber() + 1)) * noteHeight_);
}

void CodeLayout::setNotes(std::multiset<int> lines, int height) {
    notedLines_ = std::move(lines);
    noteHeight_ = height;
    emit documentSizeChanged(documentSize());
    requestUpdate();
}

void CodeLayout::hang(QTextBlock block) const {
    QTextLayout& rows = *block.layout();
    const QString text = block.text();
    const double left = rows.lineAt(0).x();
    const double width = rows.lineAt(0).width();
    const double start = rows.lineAt(0).cursorToX(static_cast<int>(text.indexOf(text.trimmed()))) - left;
    const double indent = std::max(1.0, std::min(start + rows.lineAt(0).height(), width / 2));
    rows.beginLayout();
    double top = 0;
    for (QTextLine row = rows.createLine(); row.isValid(); row = rows.createLine()) {
        const double shift = top > 0 ? indent : 0;
        row.setLeadingIncluded(true);
        row.setLineWidth(width - shift);
        row.setPosition({left + shift, top});
        top += row.height();
    }
    rows.endLayout();
    if (block.lineCount() == rows.lineCount())
        return;
    block.setLineCount(rows.lineCount());
    // The scroll bar is to hear of it, but not in the midst of painting.
    if (auto* self = const_cast<CodeLayout*>(this); !std::exchange(isAnnouncing_, true))
        QMetaObject::invokeMethod(
            self,
            [self] {
                self->isAnnouncing_ = false;
                emit self->documentSizeChanged(self->documentSize());
            },
            Qt::QueuedConnection);
}

} // namespace sortscope
