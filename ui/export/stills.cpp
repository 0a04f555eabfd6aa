// PNG and PDF, both through the one painter.

#include "core/base/in_order.h"
#include "ui/export/writers.h"
#include "ui/scene/marks.h"
#include "ui/scene/painter.h"

#include <QBuffer>
#include <QImageWriter>
#include <QPainter>
#include <QPdfWriter>

#include <algorithm>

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

u32 paintersFor(QSize size) {
    return std::clamp(static_cast<u32>((qint64{1} << 27) / (qint64{size.width()} * size.height())), 1U, coreCount());
}

void encodePngs(Storyboard& storyboard, Range pages,
                const std::function<void(u32, const Scene&, const QByteArray&)>& take) {
    InOrder<std::pair<Scene, QByteArray>> pictures(paintersFor(storyboard.request().size));
    for (u32 started = pages.begin, finished = pages.begin; finished < pages.end; ++finished) {
        storyboard.report(finished - pages.begin, pages.size());
        for (; started < pages.end && !pictures.isFull(); ++started)
            pictures.add([scene = storyboard.scene(started)] { return std::pair(scene, pngOf(scene)); });
        const auto [scene, png] = pictures.takeFirst();
        take(finished, scene, png);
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
