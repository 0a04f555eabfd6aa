#include "ui/metrics/themed_chart.h"

#include "ui/scene/text.h"

#include <QAbstractAxis>
#include <QGraphicsLayout>

namespace sortscope {

ThemedChart::ThemedChart() {
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setRenderHint(QPainter::Antialiasing);
    setAcceptDrops(false);
    chart()->layout()->setContentsMargins(0, 0, 0, 0);
    chart()->setMargins({4, 2, 12, 2});
    chart()->setBackgroundRoundness(0);
    chart()->legend()->setMarkerShape(QLegend::MarkerShapeFromSeries);
    chart()->legend()->layout()->setContentsMargins(0, 0, 0, 0);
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
    chart()->legend()->setLabelColor(theme.ink);
    chart()->legend()->setFont(sceneFont(Face::Regular, typeSize));
}

void ThemedChart::addAxis(QAbstractAxis* axis, Qt::Alignment side, const QString& title) {
    chart()->addAxis(axis, side);
    axis->setTitleText(title.toHtmlEscaped());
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

void ThemedChart::plot(QAbstractSeries* series, const QString& name) {
    // The legend reads HTML, and a lesson's device name comes from a file.
    series->setName(name.toHtmlEscaped());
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
