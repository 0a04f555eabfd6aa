#pragma once

#include "ui/scene/theme.h"

#include <QChartView>

class QAbstractAxis;

namespace sortscope {

/// A chart in the theme's colours and the bundled font. It draws its own legend, since Qt's cuts names short, and reads
/// them as HTML.
class ThemedChart : public QChartView {
public:
    /// The legend is a row above the plot or a column to its right.
    explicit ThemedChart(Qt::Orientation legend);

protected:
    void drawForeground(QPainter* painter, const QRectF& exposed) override;

    /// Takes away every series and axis.
    void reset(const Theme& theme, int typeSize);
    void addAxis(QAbstractAxis* axis, Qt::Alignment side, const QString& title);
    /// Adds a series on both axes. `sample` draws its line in the legend.
    void plot(QAbstractSeries* series, const QString& name, const QPen& sample);
    int typeSize() const { return typeSize_; }

    /// Series differ in their dashes as well as in colour.
    static QPen seriesPen(int number, const Theme& theme);

private:
    Qt::Orientation orientation_;
    const Theme* theme_ = nullptr;
    int typeSize_ = 12;
    QList<std::pair<QString, QPen>> legend_;
};

} // namespace sortscope
