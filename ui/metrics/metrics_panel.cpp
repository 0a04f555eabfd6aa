#include "ui/metrics/metrics_panel.h"

#include "ui/chrome/widgets.h"
#include "ui/metrics/themed_chart.h"
#include "ui/session/lesson_scene.h"
#include "ui/session/workspace.h"
#include "ui/views/metric_series.h"

#include <QAreaSeries>
#include <QButtonGroup>
#include <QLineSeries>
#include <QToolButton>
#include <QValueAxis>

#include <cmath>

namespace sortscope {
namespace {

/// Qt Charts slows down with its points. Beyond this, a column stands for the greatest value among its passes.
constexpr u32 mostColumns = 400;
constexpr u32 mostSeparateBars = 80;
constexpr std::array metricNames = {"Kernel time", "Copy time", "Comparisons", "Moves",      "Active threads",
                                    "Disorder",    "Work",      "Span",        "Utilisation"};

/// A step of 1, 2 or 5 times a power of ten that cuts `span` into at most `parts`.
double roundStep(double span, int parts) {
    const double power = std::pow(10, std::floor(std::log10(span / parts)));
    for (const double factor : {1, 2, 5}) {
        if (span <= factor * power * parts)
            return factor * power;
    }
    return 10 * power;
}

u32 passesPerColumn(const MetricSeries& series) {
    return divideUp(greater(series.values.size(), 1), mostColumns);
}

/// The tops of the bars of the passes before `end`, as a staircase.
QList<QPointF> staircase(const MetricSeries& series, u32 end, double scale, bool gaps) {
    QList<QPointF> points;
    const auto passes = static_cast<u32>(series.values.size());
    const u32 width = passesPerColumn(series);
    const double gap = gaps && passes <= mostSeparateBars ? 0.12 : 0;
    end = lesser(end, passes);
    for (u32 first = 0; first < end; first += width) {
        const u32 last = lesser(first + width, end) - 1;
        const auto greatest = *std::max_element(series.values.begin() + first, series.values.begin() + last + 1);
        if (!greatest)
            continue;
        const QPointF left(first - 0.5 + gap, *greatest * scale);
        const QPointF right(last + 0.5 - gap, left.y());
        if (gap > 0)
            points << QPointF(left.x(), 0) << left << right << QPointF(right.x(), 0);
        else
            points << left << right;
    }
    return points;
}

class PassChart : public ThemedChart {
public:
    explicit PassChart(Workspace& workspace) : ThemedChart(Qt::Horizontal), workspace_(workspace) {
        setObjectName("passChart");
        setMinimumHeight(80);
        viewport()->setCursor(Qt::PointingHandCursor);
        connect(&workspace.session, &Session::metricsChanged, this, &PassChart::redraw);
        connect(&workspace.session, &Session::dataChanged, this, [this] {
            if (hasRival() != drewRival_)
                redraw();
        });
        connect(&workspace.look, &Look::changed, this, &PassChart::redraw);
        connect(&workspace.notebook, &Notebook::changed, this, &PassChart::redraw);
        connect(&workspace.player, &Player::predictingChanged, this, &PassChart::redraw);
        connect(&workspace.player, &Player::moved, this, [this] {
            if (passesKnown() != passesDrawn_)
                redraw();
            viewport()->update();
        });
    }

protected:
    void showEvent(QShowEvent* event) override {
        ThemedChart::showEvent(event);
        redraw();
    }

    void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }

    void mouseMoveEvent(QMouseEvent* event) override {
        if (event->buttons() & Qt::LeftButton && !chart()->series().empty()) {
            const double pass = chart()->mapToValue(mapToScene(event->pos())).x();
            workspace_.player.seek(static_cast<u32>(std::max(0.0, std::round(pass))));
        }
    }

    void drawForeground(QPainter* painter, const QRectF& exposed) override {
        ThemedChart::drawForeground(painter, exposed);
        const Theme& theme = workspace_.look.colors();
        const QRectF area = chart()->plotArea();
        if (!excuse_.isEmpty()) {
            painter->setPen(theme.muted);
            painter->setFont(sceneFont(Face::Regular, typeSize() + 1));
            painter->drawText(area, Qt::AlignCenter, excuse_);
        } else if (!chart()->series().empty()) {
            const double pass = workspace_.player.cursor().pass;
            const double left = chart()->mapToPosition({pass - 0.5, 0}).x();
            const double wide = std::max(2.0, chart()->mapToPosition({pass + 0.5, 0}).x() - left);
            painter->fillRect(QRectF(left, area.top(), wide, area.height()), faded(theme.ink, wide > 6 ? 0.1 : 0.6));
            painter->fillRect(QRectF(left, area.bottom(), wide, 3), theme.ink);
        }
    }

private:
    struct Curve {
        QString name;
        MetricSeries series;
    };

    bool hasRival() const { return workspace_.session.data(Pane::Rival) != nullptr; }

    /// A prediction must not be read off the chart.
    u32 passesKnown() const {
        const Player& player = workspace_.player;
        return player.hidesFuture() ? player.cursor().pass + (player.isRevealed() ? 1 : 0) : none;
    }

    std::vector<Curve> curves() const {
        std::vector<Curve> curves;
        const std::vector<RunFigures> runs = figuresOnScreen(workspace_);
        const auto metric = static_cast<std::size_t>(workspace_.look->metric);
        const bool isTime = workspace_.look->metric < Metric::Comparisons;
        for (const RunFigures& run : runs) {
            const QString owner = runs.size() > 1 ? run.title + ": " : QString();
            // Beside this machine's times, those that a lecture is about could be too small to see.
            if (!isTime || !run.hasGpuTimes() || !workspace_.notebook.isLecture()) {
                MetricSeries series =
                    metricSeries(*run.outline, run.metrics, run.outline->backend.value_or(BackendInfo()))[metric];
                curves.push_back({owner + series.title, std::move(series)});
            }
            if (isTime && run.recorded && (run.hasGpuTimes() || (runs.size() == 1 && !workspace_.notebook.isLecture())))
                curves.push_back({owner + tr("Recorded on %1").arg(qs(run.recorded->backend.device)),
                                  metricSeries(*run.outline, run.recordedMetrics(), run.recorded->backend)[metric]});
        }
        std::erase_if(curves, [](const Curve& curve) {
            return std::ranges::none_of(curve.series.values, [](const auto& value) { return value.has_value(); });
        });
        return curves;
    }

    void addAxes(double greatest, const QString& unit) {
        const auto& rival = workspace_.session.outline(Pane::Rival);
        const u32 lastPass = greater(workspace_.session.lastPass(), rival ? rival->lastPass() : 0);
        auto* passes = new QValueAxis;
        passes->setRange(-0.5, lastPass + 0.5);
        passes->setTickType(QValueAxis::TicksDynamic);
        passes->setTickInterval(std::max(1.0, roundStep(lastPass + 1, 12)));
        passes->setLabelFormat("%.0f");
        addAxis(passes, Qt::AlignBottom, {});

        const double step = std::max(roundStep(greatest > 0 ? greatest : 1, 3), unit.isEmpty() ? 1.0 : 0.0);
        auto* values = new QValueAxis;
        values->setRange(0, step * std::max(1.0, std::ceil(greatest / step)));
        values->setTickCount(qRound(values->max() / step) + 1);
        values->setLabelFormat(step >= 1 ? "%.0f" : "%g");
        addAxis(values, Qt::AlignLeft, unit);
    }

    void redraw() {
        if (!isVisible())
            return;
        const Look& look = workspace_.look;
        const Theme& theme = look.colors();
        reset(theme, qRound(look->typeScale * (look->presenting ? 18 : 12)));
        passesDrawn_ = passesKnown();
        drewRival_ = hasRival();
        const std::vector<Curve> all = curves();
        excuse_ = !all.empty()                       ? QString()
                  : !workspace_.session.isMeasured() ? tr("Measuring…")
                  : look->metric == Metric::CopyTime ? tr("The CPU backend copies nothing back.")
                                                     : tr("Nothing was launched.");
        viewport()->update();
        if (all.empty())
            return;

        const QString unit = all.front().series.unit;
        std::vector<QList<QPointF>> outlines;
        double greatest = 0;
        for (const Curve& curve : all) {
            const double scale = curve.series.unit == unit ? 1 : unit == "ms" ? 1e-3 : 1e3;
            outlines.push_back(staircase(curve.series, passesDrawn_, scale, outlines.empty()));
            for (const QPointF& point : outlines.back())
                greatest = std::max(greatest, point.y());
        }
        addAxes(greatest, unit);
        for (int number = 0; number < std::ssize(all); ++number) {
            const u32 folded = passesPerColumn(all[number].series);
            addCurve(number, outlines[number],
                     all[number].name + (folded > 1 ? tr(", the greatest of each %1 passes").arg(folded) : QString()));
        }
        setAccessibleName(all.front().name);
    }

    /// The first is filled, and the others are lines over it.
    void addCurve(int number, const QList<QPointF>& points, const QString& name) {
        const Theme& theme = workspace_.look.colors();
        auto* line = new QLineSeries;
        line->replace(points);
        if (number > 0) {
            line->setPen(seriesPen(number, theme));
            plot(line, name, line->pen());
            return;
        }
        auto* area = new QAreaSeries(line);
        line->setParent(area);
        const QColor fill = mix(theme.background, theme.focus, theme.kind == ThemeKind::Print ? 0.35 : 0.75);
        plot(area, name, QPen(fill, 9, Qt::SolidLine, Qt::FlatCap));
        area->setPen(Qt::NoPen);
        area->setBrush(fill);
    }

    Workspace& workspace_;
    u32 passesDrawn_ = none;
    bool drewRival_ = false;
    QString excuse_;
};

} // namespace

QWidget* makeMetricsPanel(Workspace& workspace) {
    auto* panel = new QWidget;
    auto* chart = new PassChart(workspace);
    auto* group = new QButtonGroup(panel);
    QBoxLayout* choices = row(nullptr, {}, {10, 4, 0, 0}, 2);
    for (int metric = 0; metric < std::ssize(metricNames); ++metric) {
        auto* button = new QToolButton;
        button->setText(QObject::tr(metricNames[metric]));
        button->setCheckable(true);
        button->setChecked(Metric(metric) == workspace.look->metric);
        button->setFocusPolicy(Qt::TabFocus);
        button->setMinimumWidth(40);
        group->addButton(button, metric);
        choices->addWidget(button);
    }
    choices->addStretch();
    column(panel, {chart}, {}, 0)->insertLayout(0, choices);
    QObject::connect(group, &QButtonGroup::idToggled, chart, [&look = workspace.look](int metric, bool chosen) {
        if (chosen)
            look.change([metric](Preferences& each) { each.metric = Metric(metric); });
    });
    QObject::connect(&workspace.look, &Look::changed, panel, [group, &look = workspace.look] {
        group->button(static_cast<int>(look->metric))->setChecked(true);
    });
    // An emulated program has no times, which are the first two. One from a GPU has only the first.
    const auto offerTimes = [group, &session = workspace.session] {
        constexpr int firstCount = static_cast<int>(Metric::Comparisons);
        const bool isTimed = !session.outline() || session.outline()->backend;
        const bool isRecorded = isTimed && session.outline() && session.outline()->program;
        for (QAbstractButton* button : group->buttons())
            button->setVisible(isRecorded ? group->id(button) == 0 : isTimed || group->id(button) >= firstCount);
        if (isRecorded || (!isTimed && group->checkedId() < firstCount))
            group->button(isRecorded ? 0 : firstCount)->setChecked(true);
    };
    QObject::connect(&workspace.session, &Session::opened, panel, offerTimes);
    offerTimes();
    return panel;
}

} // namespace sortscope
