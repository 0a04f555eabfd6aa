#include "ui/code/far_line.h"

#include "ui/chrome/widgets.h"
#include "ui/scene/text.h"

#include <QPainter>

namespace sortscope {

FarLine::FarLine() {
    named(this, "farLine");
    setToolTip(tr("Click to show this line of the finding."));
    setCursor(Qt::PointingHandCursor);
    hide();
}

void FarLine::present(const std::optional<Content>& content) {
    if (content && std::exchange(content_, *content) != *content) {
        setAccessibleName(content_.place + ": " + content_.note);
        update();
    }
    setVisible(content.has_value());
}

void FarLine::setLook(const Theme& theme, int typeSize) {
    theme_ = &theme;
    typeSize_ = typeSize;
    setFixedHeight(2 * typeSize + 2);
    update();
}

void FarLine::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), theme_->wash(theme_->action, 0.13));
    const int noteHeight = typeSize_ * 7 / 4;
    const QRect pill = paintNote(painter, *theme_, typeSize_, content_.note, width(),
                                 QRect(0, (height() - noteHeight) / 2 + 1, width(), noteHeight));
    const QRect room(typeSize_, 0, pill.left() - 2 * typeSize_, height());
    painter.setFont(sceneFont(Face::Mono, typeSize_));
    painter.setPen(theme_->ink);
    painter.drawText(room, Qt::AlignVCenter,
                     elided(content_.place + "  " + content_.text, Face::Mono, typeSize_, room.width()));
}

} // namespace sortscope
