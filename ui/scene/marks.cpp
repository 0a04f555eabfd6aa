#include "ui/scene/marks.h"

#include "ui/scene/theme.h"

#include <QLineF>

#include <algorithm>

namespace sortscope {
namespace {

QPointF anchorIn(const QRectF& space, Align align) {
    return {space.left() + space.width() * static_cast<int>(align) / 2, space.center().y()};
}

int typeForWidth(double widthPerSize, int size, QSizeF space) {
    const double largest = std::min(space.width() / widthPerSize, space.height() / lineSpacing) + 1e-6;
    return largest < smallestType ? 0 : static_cast<int>(std::min<double>(size, largest));
}

int linesIn(double height, int size) {
    return static_cast<int>(height / (size * lineSpacing) + 1e-6);
}

} // namespace

int typeToFit(const QString& text, Face face, int size, QSizeF space) {
    return typeForWidth(std::max(textWidth(text, face, 1), 0.1), size, space);
}

int typeInRow(double width, int size, QSizeF space) {
    return typeForWidth(width + labelGap, size, space);
}

double numberWidth(u64 greatest, Face face) {
    return QString::number(greatest).size() * std::max(textWidth("0", face, 1), textWidth("4", face, 1));
}

bool LabelRow::add(const QRectF& space, const QString& text, const TextStyle& style) {
    const int size = typeInRow(textWidth(text, style.face, 1), style.size, space.size());
    if (size > 0)
        texts_.push_back({anchorIn(space, style.align), text, size, style.color, style.align, style.face});
    return size > 0;
}

void LabelRow::draw(Scene& scene) const {
    const auto smallest = std::ranges::min_element(texts_, {}, &Text::size);
    for (Text text : texts_) {
        text.size = smallest->size;
        scene.add(std::move(text));
    }
}

bool addWholeLabel(Scene& scene, const QRectF& space, const QString& text, TextStyle style) {
    style.size = typeToFit(text, style.face, style.size, space.size());
    if (style.size > 0 && !text.isEmpty())
        scene.add(Text{anchorIn(space, style.align), text, style.size, style.color, style.align, style.face});
    return style.size > 0;
}

double addLabel(Scene& scene, const QRectF& space, const QString& text, TextStyle style) {
    const int tallest = typeToFit({}, style.face, style.size, space.size());
    if (tallest == 0)
        return 0;
    style.size = std::max({typeToFit(text, style.face, tallest, space.size()), tallest * 4 / 5, smallestType});
    const QString shown = elided(text, style.face, style.size, space.width());
    addWholeLabel(scene, space, shown, style);
    return textWidth(shown, style.face, style.size);
}

int typeToWrap(const QString& text, Face face, int size, QSizeF space) {
    while (size > smallestType && wrapped(text, face, size, space.width()).size() > linesIn(space.height(), size))
        --size;
    return size;
}

void addParagraph(Scene& scene, const QRectF& space, const QString& text, const TextStyle& style) {
    const QStringList lines = wrapped(text, style.face, style.size, space.width());
    const qsizetype count = std::min<qsizetype>(lines.size(), linesIn(space.height(), style.size));
    QRectF rest = space;
    for (qsizetype line = 0; line < count; ++line) {
        const QString words = line + 1 < count ? lines[line] : lines.mid(line).join(u' ');
        addWholeLabel(scene, takeTop(rest, style.size * lineSpacing),
                      elided(words, style.face, style.size, space.width()), style);
    }
}

void addLine(Scene& scene, QPointF from, QPointF to, const Pen& pen) {
    scene.add(Line{QList{from, to}, pen});
}

void addArrowHead(Scene& scene, QPointF tail, QPointF tip, double length, QColor color) {
    const double distance = QLineF(tail, tip).length();
    if (distance <= 0)
        return;
    const QPointF back = (tail - tip) * (length / distance);
    const QPointF side(back.y() * 0.45, -back.x() * 0.45);
    scene.add(Polygon{QPolygonF({tip, tip + back + side, tip + back - side}), color});
}

void addArrow(Scene& scene, Curve curve, double head) {
    const QPointF tip = curve.to;
    QPointF tail = tip;
    // The head sits on the last stretch of the curve, which then stops inside it.
    for (double t = 0.98; t > 0.4 && QLineF(tail, tip).length() < head * 0.8; t -= 0.02)
        tail = curve.at(t);
    if (const double distance = QLineF(tail, tip).length(); distance > 0)
        curve.to += (tail - tip) * std::min(1.0, head * 0.7 / distance);
    scene.add(curve);
    addArrowHead(scene, tail, tip, head, curve.pen.color);
}

Curve dropCurve(QPointF from, QPointF to, const Pen& pen) {
    const QPointF bend(0, (to.y() - from.y()) * 0.55);
    return {from, from + bend, to - bend, to, pen};
}

Curve hangingArc(QPointF from, QPointF to, double depth, const Pen& pen) {
    const double inwards = (to.x() - from.x()) * 0.08;
    return {from, from + QPointF(inwards, depth * 4 / 3), to + QPointF(-inwards, depth * 4 / 3), to, pen};
}

void addBadge(Scene& scene, const QRectF& rect, const QString& text, int size, QColor fill) {
    scene.add(Box{rect, fill, std::min(4.0, rect.height() / 2)});
    addWholeLabel(scene, rect, text, {size, faded(Theme::inkOn(fill), fill.alphaF()), Align::Centre, Face::Bold});
}

QRectF takeTop(QRectF& area, double height, double gap) {
    const QRectF strip(area.topLeft(), QSizeF(area.width(), std::min(height, area.height())));
    area.setTop(std::min(strip.bottom() + gap, area.bottom()));
    return strip;
}

QRectF takeBottom(QRectF& area, double height, double gap) {
    QRectF strip = area;
    strip.setTop(std::max(area.bottom() - height, area.top()));
    area.setBottom(std::max(strip.top() - gap, area.top()));
    return strip;
}

QRectF takeLeft(QRectF& area, double width, double gap) {
    const QRectF strip(area.topLeft(), QSizeF(std::min(width, area.width()), area.height()));
    area.setLeft(std::min(strip.right() + gap, area.right()));
    return strip;
}

QRectF takeRight(QRectF& area, double width, double gap) {
    QRectF strip = area;
    strip.setLeft(std::max(area.right() - width, area.left()));
    area.setRight(std::max(strip.left() - gap, area.left()));
    return strip;
}

QRectF centredWithin(QPointF centre, QSizeF size, const QRectF& bounds) {
    const double left = std::max(bounds.left(), std::min(centre.x() - size.width() / 2, bounds.right() - size.width()));
    const double top =
        std::max(bounds.top(), std::min(centre.y() - size.height() / 2, bounds.bottom() - size.height()));
    return {QPointF(left, top), size};
}

} // namespace sortscope
