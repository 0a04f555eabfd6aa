#include "ui/views/common/chrome.h"

namespace sortscope {
namespace {

void drawSwatch(Sheet& sheet, const QRectF& rect, const LegendEntry& entry) {
    Scene& scene = sheet.scene;
    const QPointF left(rect.left(), rect.center().y());
    const QPointF right(rect.right(), rect.center().y());
    switch (entry.swatch) {
    case Swatch::None: break;
    case Swatch::Fill: scene.add(Box{rect, entry.color, 2}); break;
    case Swatch::Outline: scene.add(Box{rect, {}, 2, {entry.color, 2}}); break;
    case Swatch::DashedOutline: scene.add(Box{rect, {}, 0, {entry.color, 1, true}}); break;
    case Swatch::Line: addLine(scene, left, right, {entry.color, 1.2}); break;
    case Swatch::ThickLine: addLine(scene, left, right, {entry.color, 3}); break;
    case Swatch::DashedLine: addLine(scene, left, right, {entry.color, 1.5, true}); break;
    case Swatch::Bar: scene.add(Box{centredWithin(rect.center(), {2, rect.height()}, rect), entry.color}); break;
    case Swatch::Arrow: addArrow(scene, {left, left, right, right, {entry.color, 1.5}}, 7); break;
    case Swatch::Dot: scene.add(Disc{rect.center(), 4, entry.color}); break;
    case Swatch::Ring: scene.add(Disc{rect.center(), 4.5, {}, {entry.color, 2}}); break;
    case Swatch::Pointer:
        scene.add(Polygon{
            QPolygonF(
                {rect.topLeft() + QPointF(3, 0), rect.topRight() - QPointF(3, 0), {rect.center().x(), rect.bottom()}}),
            entry.color});
        break;
    case Swatch::Digit: scene.add(Text{rect.center(), "3", 12, entry.color, Align::Centre, Face::Bold}); break;
    case Swatch::Rising:
    case Swatch::Falling:
        drawSlope(scene, rect.adjusted(1, 1, -1, -1), entry.swatch == Swatch::Rising, entry.color);
        break;
    case Swatch::Ramp: {
        const Slots stops(rect, {0, 4});
        for (u32 stop = 0; stop < 4; ++stop)
            scene.add(Box{stops.cell(stop, rect), (sheet.digitPass ? sheet.theme.digitRamp : sheet.theme.ramp)[stop]});
    }
    }
}

} // namespace

void drawSlope(Scene& scene, const QRectF& rect, bool rising, QColor color) {
    scene.add(
        Polygon{QPolygonF({rect.bottomLeft(), rect.bottomRight(), rising ? rect.topRight() : rect.topLeft()}), color});
}

void drawCaption(Sheet& sheet, const Caption& caption) {
    const bool roomy = sheet.scene.size.height() >= 480 && sheet.scene.size.width() >= 640;
    const int titleSize = roomy ? 22 : 17;
    QRectF titleBand = takeTop(sheet.area, titleSize * 1.3, 1);
    const double titleWidth =
        addLabel(sheet.scene, titleBand, qs(caption.title), {titleSize, sheet.theme.ink, Align::Left, Face::Bold});
    takeLeft(titleBand, titleWidth, 24);
    const QString run = qs(sheet.outline.title) +
                        (sheet.outline.program && sheet.outline.n == 0 ? "" : ", " + counted(sheet.outline.n, "key")) +
                        (sheet.outline.spec.descending ? ", descending" : "");
    if (const int size = roomy ? 13 : 11; textWidth(run, Face::Regular, size) <= titleBand.width())
        addLabel(sheet.scene, titleBand, run, {size, sheet.theme.muted, Align::Right});

    // The type suits the whole sentence, so that nothing shifts when the outcome joins it.
    const QRectF band = takeTop(sheet.area, roomy ? 36 : 29, roomy ? 4 : 2);
    const int size = typeToWrap(qs(caption.sentence()), Face::Regular, roomy ? 16 : 14, band.size());
    addParagraph(sheet.scene, band, sheet.scene.caption, {size, sheet.theme.muted});
}

void drawLegend(Sheet& sheet, QRectF band) {
    constexpr double swatchWidth = 16;
    constexpr double swatchGap = 5;
    const auto widthAt = [&](int type) {
        double width = 0;
        for (const LegendEntry& entry : sheet.legend)
            width += textWidth(entry.text, Face::Regular, type) + 16 +
                     (entry.swatch == Swatch::None ? 0 : swatchWidth + swatchGap);
        return width;
    };
    int size = band.width() >= 900 ? 12 : 11;
    while (size > 10 && widthAt(size) > band.width())
        --size;
    for (const LegendEntry& entry : sheet.legend) {
        const double width = textWidth(entry.text, Face::Regular, size);
        if (swatchWidth + swatchGap + width > band.width())
            continue;
        if (entry.swatch != Swatch::None)
            drawSwatch(sheet, takeLeft(band, swatchWidth, swatchGap).adjusted(0, 2.5, 0, -2.5), entry);
        addLabel(sheet.scene, takeLeft(band, width, 16), entry.text, {size, sheet.theme.muted});
    }
}

} // namespace sortscope
