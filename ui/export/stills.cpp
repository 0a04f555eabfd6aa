// PNG and PDF, both through the one painter.

#include "ui/export/writers.h"
#include "ui/scene/painter.h"

#include <QBuffer>
#include <QImageWriter>
#include <QPainter>
#include <QPdfWriter>
#include <QThreadPool>

#include <algorithm>
#include <deque>
#include <future>

namespace sortscope {
namespace {

QByteArray pngOf(const Scene& scene) {
    QBuffer buffer;
    QImageWriter writer(&buffer, "png");
    // Flat colours shrink well even at a low effort.
    writer.setCompression(25);
    if (!writer.write(pixelsOf(scene)))
        throw SystemError("cannot make a PNG: " + writer.errorString().toStdString());
    return buffer.data();
}

struct SheetGrid {
    int columns = 1;
    int rows = 1;
};

/// The fewest columns that put all pictures on one sheet, as long as they stay legible.
SheetGrid gridFor(std::size_t pictures, std::size_t runs) {
    constexpr std::array<SheetGrid, 3> singles = {{{1, 4}, {2, 8}, {3, 10}}};
    SheetGrid grid = runs > 1 ? SheetGrid{1, 7} : singles.back();
    for (auto each = singles.rbegin(); each != singles.rend() && runs == 1; ++each)
        if (static_cast<int>(pictures) <= each->columns * each->rows)
            grid = *each;
    grid.rows = std::clamp(static_cast<int>(divideUp(pictures, grid.columns)), 2, grid.rows);
    return grid;
}

} // namespace

QImage pixelsOf(const Scene& scene) {
    QImage image = renderScene(scene);
    if (image.isNull())
        throw SystemError("there is not enough memory for a picture of this size");
    return image;
}

void encodePngs(Storyboard& storyboard, Cursors cursors,
                const std::function<void(std::size_t, const Scene&, const QByteArray&)>& take) {
    struct Job {
        std::shared_ptr<const Scene> scene;
        std::future<QByteArray> png;
    };
    QThreadPool pool;
    const QSize size = storyboard.request().size;
    const int affordable = static_cast<int>((qint64{1} << 27) / (qint64{size.width()} * size.height()));
    pool.setMaxThreadCount(std::clamp(affordable, 1, pool.maxThreadCount()));
    std::deque<Job> jobs;
    for (std::size_t started = 0, finished = 0; finished < cursors.size(); ++finished) {
        storyboard.report(finished, cursors.size());
        for (; started < cursors.size() && static_cast<int>(jobs.size()) <= pool.maxThreadCount(); ++started) {
            const auto scene = std::make_shared<const Scene>(storyboard.scene(cursors[started]));
            const auto task = std::make_shared<std::packaged_task<QByteArray()>>([scene] { return pngOf(*scene); });
            jobs.push_back({scene, task->get_future()});
            pool.start([task] { (*task)(); });
        }
        take(finished, *jobs.front().scene, jobs.front().png.get());
        jobs.pop_front();
    }
}

Scene handoutSheet(Storyboard& storyboard, Cursors cursors, std::size_t first) {
    const SheetGrid grid = gridFor(cursors.size(), storyboard.runCount());
    const QSizeF paper = QPageSize(QPageSize::A4).size(QPageSize::Point) * 2;
    const double margin = paper.width() * 0.045;
    const double panelWidth = grid.columns * storyboard.runCount() == 1 ? 820 : 560;
    Scene sheet;
    sheet.scale = (paper.width() - 2 * margin) / (grid.columns * storyboard.runCount() * panelWidth);
    sheet.size = paper / sheet.scale;
    sheet.background = theme(storyboard.request().look.theme).background;
    const QRectF content = QRectF({}, sheet.size).marginsRemoved(QMarginsF(1, 1, 1, 1) * margin / sheet.scale);
    const QSizeF cell(content.width() / grid.columns, content.height() / grid.rows);
    storyboard.setPanel({QSizeF(panelWidth, cell.height()) * 2, 2});
    for (int place = 0; place < grid.columns * grid.rows && first + place < cursors.size(); ++place) {
        storyboard.report(first + place, cursors.size());
        const int row = place / grid.columns;
        const QRectF rect(content.topLeft() + QPointF(place % grid.columns * cell.width(), row * cell.height()), cell);
        sheet.place(storyboard.scene(cursors[first + place]), rect.topLeft());
        sheet.add(Box{rect.adjusted(2, 2, -2, -2), {}, 4, {theme(storyboard.request().look.theme).rule, 1}});
    }
    return sheet;
}

void writePdf(Storyboard& storyboard, Cursors cursors, OutputFile& file) {
    const bool handout = storyboard.request().handout;
    constexpr int pixelsPerInch = 144;
    QPdfWriter writer(&file.device());
    writer.setCreator("sortscope");
    writer.setTitle(qs(storyboard.outline().title));
    writer.setResolution(pixelsPerInch);
    writer.setPageSize(handout ? QPageSize(QPageSize::A4)
                               : QPageSize(QSizeF(storyboard.request().size) / pixelsPerInch, QPageSize::Inch, {},
                                           QPageSize::ExactMatch));
    writer.setPageMargins({});
    QPainter painter(&writer);
    painter.setRenderHint(QPainter::LosslessImageRendering);
    const SheetGrid grid = handout ? gridFor(cursors.size(), storyboard.runCount()) : SheetGrid();
    for (std::size_t first = 0; first < cursors.size(); first += grid.columns * grid.rows) {
        storyboard.report(first, cursors.size());
        if (first > 0)
            writer.newPage();
        paintScene(painter, handout ? handoutSheet(storyboard, cursors, first) : storyboard.scene(cursors[first]));
    }
}

} // namespace sortscope
