#pragma once

#include "ui/scene/theme.h"

#include <QChartView>

class QAbstractAxis;

namespace sortscope {

/// A chart in the theme's colours and the bundled font.
class ThemedChart : public QChartView {
public:
    ThemedChart();

protected:
    /// Takes away every series and axis.
    void reset(const Theme& theme, int typeSize);
    void addAxis(QAbstractAxis* axis, Qt::Alignment side, const QString& title);
    /// Adds a series on both axes.
    void plot(QAbstractSeries* series, const QString& name);

    /// Series differ in their dashes as well as in colour.
    static QPen seriesPen(int number, const Theme& theme);

private:
    const Theme* theme_ = nullptr;
    int typeSize_ = 12;
};

} // namespace sortscope
