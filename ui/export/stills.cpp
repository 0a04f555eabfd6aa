// PNG and PDF, both through the one painter.

#include "ui/export/writers.h"
#include "ui/scene/marks.h"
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

/// The pages that hold the rest of a note that is too long for its band.
std::vector<Scene> restOfNote(const Storyboard& storyboard, u32 page) {
    const std::optional<NoteBand> band = storyboard.noteBand(page);
    if (!band)
        return {};
    const int size = band->typeSize(storyboard.note(page));
    const QStringList lines = band->rest(storyboard.note(page));
    const Theme& colors = theme(storyboard.request().look.theme);
    std::vector<Scene> pages;
    for (qsizetype next = 0; next < lines.size();) {
        Scene& sheet = pages.emplace_back(storyboard.blankPage());
        QRectF space = QRectF({}, sheet.size).adjusted(19, size, 0, -size);
        addLabel(sheet, takeTop(space, size * 1.5, size), "The note, continued",
                 {size, colors.muted, Align::Left, Face::Bold});
        const auto count = std::max<qsizetype>(1, static_cast<qsizetype>(space.height()) / noteLineHeight(size));
        addNoteLines(sheet, space, lines.mid(next, count), size, colors.ink);
        next += count;
    }
    return pages;
}

} // namespace

QImage pixelsOf(const Scene& scene) {
    QImage image = renderScene(scene);
    if (image.isNull())
        throw SystemError("there is not enough memory for a picture of this size");
    return image;
}

void encodePngs(Storyboard& storyboard, Range pages,
                const std::function<void(u32, const Scene&, const QByteArray&)>& take) {
    struct Job {
        std::shared_ptr<const Scene> scene;
        std::future<QByteArray> png;
    };
    QThreadPool pool;
    const QSize size = storyboard.request().size;
    const int affordable = static_cast<int>((qint64{1} << 27) / (qint64{size.width()} * size.height()));
    pool.setMaxThreadCount(std::clamp(affordable, 1, pool.maxThreadCount()));
    std::deque<Job> jobs;
    for (u32 started = pages.begin, finished = pages.begin; finished < pages.end; ++finished) {
        storyboard.report(finished - pages.begin, pages.size());
        for (; started < pages.end && static_cast<int>(jobs.size()) <= pool.maxThreadCount(); ++started) {
            const auto scene = std::make_shared<const Scene>(storyboard.scene(started));
            const auto task = std::make_shared<std::packaged_task<QByteArray()>>([scene] { return pngOf(*scene); });
            jobs.push_back({scene, task->get_future()});
            pool.start([task] { (*task)(); });
        }
        take(finished, *jobs.front().scene, jobs.front().png.get());
        jobs.pop_front();
    }
}

void writePdf(Storyboard& storyboard, Range pages, OutputFile& file) {
    const bool handout = storyboard.request().handout;
    constexpr int pixelsPerInch = 144;
    QPdfWriter writer(&file.device());
    writer.setCreator("sortscope");
    writer.setTitle(qs(storyboard.title()));
    writer.setResolution(pixelsPerInch);
    writer.setPageSize(handout ? QPageSize(QPageSize::A4)
                               : QPageSize(QSizeF(storyboard.request().size) / pixelsPerInch, QPageSize::Inch, {},
                                           QPageSize::ExactMatch));
    writer.setPageMargins({});
    QPainter painter(&writer);
    painter.setRenderHint(QPainter::LosslessImageRendering);
    bool isFirst = true;
    const auto addPage = [&](const Scene& scene) {
        if (!std::exchange(isFirst, false))
            writer.newPage();
        paintScene(painter, scene);
        return true;
    };
    if (handout)
        return makeHandout(storyboard, pages, addPage);
    for (u32 page = pages.begin; page < pages.end; ++page) {
        storyboard.report(page - pages.begin, pages.size());
        addPage(storyboard.scene(page));
        for (const Scene& rest : restOfNote(storyboard, page))
            addPage(rest);
    }
}

} // namespace sortscope
