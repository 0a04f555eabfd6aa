#include "ui/metrics/themed_chart.h"

#include "ui/scene/text.h"

#include <QAbstractAxis>
#include <QGraphicsLayout>

namespace sortscope {

namespace {

constexpr int sampleLength = 26;
constexpr int legendGap = 8;

} // namespace

ThemedChart::ThemedChart(Qt::Orientation legend) : orientation_(legend) {
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setRenderHint(QPainter::Antialiasing);
    setAcceptDrops(false);
    chart()->layout()->setContentsMargins(0, 0, 0, 0);
    chart()->setBackgroundRoundness(0);
    chart()->legend()->hide();
}

void ThemedChart::drawForeground(QPainter* painter, const QRectF&) {
    const QRectF plot = chart()->plotArea();
    const double line = 1.8 * typeSize_;
    QPointF at = orientation_ == Qt::Horizontal ? QPointF(plot.left(), line / 2 + 2)
                                                : plot.topRight() + QPointF(3 * legendGap, line / 2);
    painter->setFont(sceneFont(Face::Regular, typeSize_));
    for (const auto& [name, sample] : legend_) {
        const double wide = sampleLength + legendGap + textWidth(name, Face::Regular, typeSize_);
        painter->setPen(sample);
        painter->drawLine(at, at + QPointF(sampleLength, 0));
        painter->setPen(theme_->ink);
        painter->drawText(QRectF(at.x() + sampleLength + legendGap, at.y() - line / 2, wide, line), Qt::AlignVCenter,
                          name);
        at += orientation_ == Qt::Horizontal ? QPointF(wide + 2 * legendGap, 0) : QPointF(0, line);
    }
}

void ThemedChart::reset(const Theme& theme, int typeSize) {
    theme_ = &theme;
    typeSize_ = typeSize;
    chart()->removeAllSeries();
    for (QAbstractAxis* axis : chart()->axes()) {
        chart()->removeAxis(axis);
        delete axis;
    }
    setBackgroundBrush(theme.background);
    chart()->setBackgroundBrush(theme.background);
    chart()->setMargins({4, orientation_ == Qt::Horizontal ? 2 * typeSize : 12, 12, 2});
    legend_.clear();
    setAccessibleDescription({});
}

void ThemedChart::addAxis(QAbstractAxis* axis, Qt::Alignment side, const QString& title) {
    chart()->addAxis(axis, side);
    axis->setTitleText(title);
    axis->setTitleFont(sceneFont(Face::Regular, typeSize_));
    axis->setTitleBrush(theme_->muted);
    axis->setLabelsFont(sceneFont(Face::Regular, typeSize_));
    axis->setLabelsColor(theme_->muted);
    axis->setTruncateLabels(false);
    axis->setLinePenColor(theme_->rule);
    axis->setGridLineColor(theme_->rule);
    axis->setGridLineVisible(side == Qt::AlignLeft);
    axis->setLineVisible(side != Qt::AlignLeft);
}

void ThemedChart::plot(QAbstractSeries* series, const QString& name, const QPen& sample) {
    legend_.append({name, sample});
    setAccessibleDescription(accessibleDescription() + name + ". ");
    if (QMargins margins = chart()->margins(); orientation_ == Qt::Vertical) {
        const int needed = qRound(textWidth(name, Face::Regular, typeSize_)) + sampleLength + 6 * legendGap;
        margins.setRight(std::max(margins.right(), needed));
        chart()->setMargins(margins);
    }
    chart()->addSeries(series);
    for (QAbstractAxis* axis : chart()->axes())
        series->attachAxis(axis);
}

QPen ThemedChart::seriesPen(int number, const Theme& theme) {
    const std::array colors = {theme.focus, theme.action, theme.settled, theme.shared, theme.selection};
    constexpr std::array dashes = {Qt::SolidLine, Qt::DashLine, Qt::DotLine, Qt::DashDotLine};
    return {colors[number % colors.size()], 2, dashes[number % dashes.size()]};
}

} // namespace sortscope
