#include "ui/panels/fact_table.h"

#include "ui/session/look.h"

#include <QPainter>

namespace sortscope {

FactTable::FactTable(const Look& look, int columnWidth) : look_(look), columnWidth_(columnWidth) {
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
}

void FactTable::setRows(QList<QStringList> rows) {
    if (rows == rows_)
        return;
    if (rows.size() != rows_.size())
        updateGeometry();
    rows_ = std::move(rows);
    QStringList spoken;
    for (const QStringList& cells : rows_)
        spoken << cells.join(", ");
    setAccessibleDescription(spoken.join(". "));
    update();
}

void FactTable::setTypeSize(int pixels) {
    typeSize_ = pixels;
    setMaximumWidth(4 * columnWidth_ * typeSize_ / 12);
    updateGeometry();
    update();
}

QSize FactTable::sizeHint() const {
    return {260, static_cast<int>(rows_.size()) * rowHeight() + 3};
}

void FactTable::paintEvent(QPaintEvent*) {
    const Theme& theme = look_.colors();
    QPainter painter(this);
    for (int line = 0; line < rows_.size(); ++line) {
        const QStringList& cells = rows_[line];
        const int figures = static_cast<int>(cells.size()) - 1;
        const int pitch = std::min(columnWidth_ * typeSize_ / 13, width() * 3 / 4 / std::max(1, figures));
        painter.setFont(line == 0 ? sceneFont(Face::Bold, typeSize_ - 1) : sceneFont(Face::Regular, typeSize_));
        QRect area(0, line * rowHeight() + (line > 0 ? 3 : 0), width(), rowHeight());
        // From the right, so that the name may use the room that the figures leave.
        for (int cell = figures; cell >= 0; --cell) {
            const int room = cell == 0 ? area.width() : pitch - 4;
            const QString text = painter.fontMetrics().elidedText(cells[cell], Qt::ElideRight, room);
            painter.setPen(line == 0 || cell == 0 ? theme.muted : theme.ink);
            painter.drawText(area, Qt::AlignVCenter | (cell == 0 ? Qt::AlignLeft : Qt::AlignRight), text);
            area.setRight(area.right() - (cell == 1 ? painter.fontMetrics().horizontalAdvance(text) + 8 : pitch));
        }
    }
}

} // namespace sortscope
