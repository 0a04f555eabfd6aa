#include "ui/metrics/sweep_dialog.h"

#include "core/bench/sweep.h"
#include "core/keys/generate.h"
#include "ui/chrome/widgets.h"
#include "ui/metrics/themed_chart.h"
#include "ui/session/workspace.h"

#include <QCategoryAxis>
#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QLineSeries>
#include <QProgressBar>
#include <QPushButton>

#include <cmath>

namespace sortscope {
namespace {

/// Both axes are logarithmic. The logarithms are taken here, so that the labels can be words: "16 M", "1.0 ms".
class SweepChart : public ThemedChart {
public:
    SweepChart() : ThemedChart(Qt::Vertical) {}

    void present(const std::vector<SweepSeries>& all, const Theme& theme) {
        reset(theme, 13);
        std::vector<QList<QPointF>> lines;
        QPolygonF everything;
        for (const SweepSeries& series : all) {
            QList<QPointF>& line = lines.emplace_back();
            for (const SweepPoint& point : series.points)
                line << QPointF(std::log2(point.n), std::log10(std::max(point.medianMs, 1e-4)));
            everything << line;
        }
        if (everything.empty())
            return;
        const QRectF bounds = everything.boundingRect();
        addAxis(wordAxis(bounds.left(), bounds.right(), 2, sizeText), Qt::AlignBottom, tr("Keys"));
        addAxis(wordAxis(std::floor(bounds.top()), std::floor(bounds.bottom()) + 1, 1,
                         [](int power) { return timeText(std::pow(10, power)).remove(".0"); }),
                Qt::AlignLeft, tr("Median time of a whole sort"));
        for (int number = 0; number < std::ssize(all); ++number) {
            auto* line = new QLineSeries;
            line->replace(lines[number]);
            line->setPointsVisible(true);
            line->setMarkerSize(3);
            QPen pen = seriesPen(number, theme);
            if (all[number].isBaseline)
                pen.setColor(all[number].backend == BackendKind::Cuda ? theme.ink : theme.muted);
            line->setPen(pen);
            plot(line, qs(all[number].name) + (all[number].backend == BackendKind::Cuda ? " (GPU)" : " (CPU)"), pen);
        }
    }

private:
    static QString sizeText(int power) {
        return QString::number(1 << power % 10) + std::array{"", " Ki", " Mi"}[power / 10];
    }

    static QCategoryAxis* wordAxis(double from, double to, int step, const std::function<QString(int)>& word) {
        auto* axis = new QCategoryAxis;
        axis->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
        axis->setRange(from - 0.1 * step, to + 0.1 * step);
        axis->setStartValue(from - step);
        for (int at = qRound(from); at <= qRound(to); at += step)
            axis->append(word(at), at);
        return axis;
    }
};

class SweepDialog : public QDialog {
public:
    SweepDialog(QWidget* parent, Workspace& workspace)
        : QDialog(parent), workspace_(workspace), shape_(new QComboBox), largest_(new QComboBox),
          start_(new QPushButton), progress_(new QProgressBar),
          status_(paragraph(tr("Choose algorithms, then measure."), "hint")), chart_(new SweepChart) {
        setWindowTitle(tr("Size sweep"));
        resizeOnScreen(*this, {1080, 600});
        QBoxLayout* choices = column(nullptr, {plainLabel(tr("Algorithms"), "section")});
        QBoxLayout* boxes = column(nullptr, {});
        boxes->setSpacing(1);
        choices->addLayout(boxes);
        const Session& session = workspace.session;
        for (const AlgorithmInfo& algorithm : algorithms()) {
            if (algorithm.maxN < SweepRequest().smallestN)
                continue;
            auto* box = named(new QCheckBox(qs(algorithm.title)), qs(algorithm.name));
            box->setChecked(algorithm.name == session.spec().algorithm ||
                            algorithm.name == session.rival().value_or(Contender{}).algorithm);
            boxes->addWidget(box);
            algorithms_ << box;
        }
        shape_->setAccessibleName(tr("Shape of the input"));
        for (const InputShape& shape : inputShapes())
            shape_->addItem(qs(shape.name));
        named(largest_, "largest", tr("Largest size"));
        for (const u32 power : {12, 16, 20, 22, 24})
            largest_->addItem(tr("up to %1").arg(grouped(1U << power)), 1U << power);
        largest_->setCurrentIndex(session.runsOn(BackendKind::Cuda) ? 4 : 2);
        start_->setDefault(true);
        setRole(start_, "primary");
        progress_->setTextVisible(false);
        progress_->setRange(0, 1000);
        choices->addSpacing(8);
        choices->addLayout(
            column(nullptr, {plainLabel(tr("Keys"), "section"), shape_, largest_, nullptr, progress_, start_}), 1);
        chart_->present({}, workspace.look.colors());

        QBoxLayout* layout = row(this, {}, dialogMargins, 20);
        layout->addLayout(choices);
        layout->addLayout(column(nullptr, {chart_, status_}), 1);
        connect(start_, &QPushButton::clicked, this, &SweepDialog::measure);
        connect(&workspace.jobs, &Jobs::changed, this, &SweepDialog::showProgress);
        connect(&workspace.jobs, &Jobs::failed, status_, &QLabel::setText);
        auto* poll = new QTimer(this);
        connect(poll, &QTimer::timeout, this, &SweepDialog::showProgress);
        poll->start(100);
        showProgress();
    }

    ~SweepDialog() override { workspace_.jobs.cancelOf(this); }

private:
    void measure() {
        Jobs& jobs = workspace_.jobs;
        if (jobs.of(this)) {
            jobs.cancelOf(this);
            status_->setText(tr("Cancelled."));
            return;
        }
        if (!jobs.running().empty()) {
            status_->setText(tr("%1 is not finished, and would change the times. Measure when it has ended.")
                                 .arg(jobs.running().front().title));
            return;
        }
        SweepRequest request{.shape = shape_->currentText().toStdString(),
                             .largestN = largest_->currentData().toUInt(),
                             .gpuBaselines = workspace_.gpuBaselines};
        for (const QCheckBox* box : algorithms_) {
            if (box->isChecked())
                request.algorithms.push_back(box->objectName().toStdString());
        }
        status_->setText(tr("Measuring…"));
        const auto job = [this, request](const std::shared_ptr<Backend>& backend, const Progress& progress) {
            return [this, device = describe(*backend), series = sweepSizes(request, backend, progress)] {
                chart_->present(series, workspace_.look.colors());
                status_->setText(
                    device.kind == BackendKind::Cuda
                        ? tr("Measured on %1, with int32 keys; std::sort on one CPU core.").arg(qs(device.device))
                        : tr("Measured on the CPU (%1), with int32 keys; std::sort on one core. CUB needs a GPU.")
                              .arg(qs(device.device)));
            };
        };
        jobs.run(tr("The size sweep"), this, job);
    }

    void showProgress() {
        const Jobs::Entry* job = workspace_.jobs.of(this);
        start_->setText(job ? tr("Cancel") : tr("Measure"));
        progress_->setVisible(job != nullptr);
        progress_->setValue(job ? static_cast<int>(std::max(0.0, 1000 * job->state->fraction)) : 0);
    }

    Workspace& workspace_;
    QList<QCheckBox*> algorithms_;
    QComboBox* shape_;
    QComboBox* largest_;
    QPushButton* start_;
    QProgressBar* progress_;
    QLabel* status_;
    SweepChart* chart_;
};

} // namespace

void showSweepDialog(QWidget* parent, Workspace& workspace) {
    SweepDialog(parent, workspace).exec();
}

} // namespace sortscope
