#pragma once

#include "ui/scene/scene.h"

// Marks that take more than one shape, or that must fit a space.

namespace sortscope {

/// The smallest type that is drawn. What would need smaller is thinned out or left out.
inline constexpr int smallestType = 9;

/// The least clear space between two labels in a row, as a multiple of their type size.
inline constexpr double labelGap = 0.45;

struct TextStyle {
    int size = 12;
    QColor color;
    Align align = Align::Left;
    Face face = Face::Regular;
};

/// The largest type, up to `size`, at which a text fits a space; 0 if not even the smallest does.
int typeToFit(const QString& text, Face face, int size, QSizeF space);

/// The same for a label that has neighbours, and is `width` wide in type of size 1. It leaves labelGap of the space
/// free.
int typeInRow(double width, int size, QSizeF space);
/// The width in type of size 1 that is enough for any number up to `greatest`.
double numberWidth(u64 greatest, Face face);

/// One line in the middle of `space`, in smaller type if need be, and else elided. Returns its width.
double addLabel(Scene& scene, const QRectF& space, const QString& text, TextStyle style);
/// The same, but left out rather than elided, as a number must be. Returns whether it fitted.
bool addWholeLabel(Scene& scene, const QRectF& space, const QString& text, TextStyle style);

/// Labels that are read together. All get one size: the largest at which each leaves a gap in its space.
class LabelRow {
public:
    /// Returns false for a label that does not fit even in the smallest type. It is left out.
    bool add(const QRectF& space, const QString& text, const TextStyle& style);
    void draw(Scene& scene) const;

private:
    std::vector<Text> texts_;
};

/// The largest type, up to `size`, at which a text fits a space when wrapped.
int typeToWrap(const QString& text, Face face, int size, QSizeF space);
/// Wraps a text from the top of `space`. The last line that fits is elided.
void addParagraph(Scene& scene, const QRectF& space, const QString& text, const TextStyle& style);

void addLine(Scene& scene, QPointF from, QPointF to, const Pen& pen);
/// A triangle that points from `tail` towards its `tip`.
void addArrowHead(Scene& scene, QPointF tail, QPointF tip, double length, QColor color);
/// A curve that ends in an arrow head. With a `head` of 0 it has none.
void addArrow(Scene& scene, Curve curve, double head);

/// An S-shaped curve that leaves and arrives vertically.
Curve dropCurve(QPointF from, QPointF to, const Pen& pen);
/// An arc between two points of one height that hangs `depth` below them.
Curve hangingArc(QPointF from, QPointF to, double depth, const Pen& pen);

/// A rounded label on a colour.
void addBadge(Scene& scene, const QRectF& rect, const QString& text, int size, QColor fill);

/// Takes a strip off one side of `area`, with a gap after it.
QRectF takeTop(QRectF& area, double height, double gap = 0);
QRectF takeBottom(QRectF& area, double height, double gap = 0);
QRectF takeLeft(QRectF& area, double width, double gap = 0);
QRectF takeRight(QRectF& area, double width, double gap = 0);

/// A rectangle of that size as near to being centred on a point as `bounds` allows.
QRectF centredWithin(QPointF centre, QSizeF size, const QRectF& bounds);

} // namespace sortscope
