#pragma once

#include "ui/scene/text.h"

#include <QColor>
#include <QImage>
#include <QPolygonF>
#include <QRectF>

#include <memory>
#include <variant>
#include <vector>

namespace sortscope {

/// An invalid colour draws nothing.
struct Pen {
    QColor color;
    double width = 1;
    bool dashed = false;
};

struct Box {
    QRectF rect;
    QColor fill;
    double radius = 0;
    Pen outline;
};

struct Disc {
    QPointF centre;
    double radius = 0;
    QColor fill;
    Pen outline;
};

/// Straight pieces through the points.
struct Line {
    QPolygonF points;
    Pen pen;
};

/// A cubic Bézier curve.
struct Curve {
    QPointF from;
    QPointF fromControl;
    QPointF toControl;
    QPointF to;
    Pen pen;

    QPointF at(double t) const;
};

struct Polygon {
    QPolygonF points;
    QColor fill;
};

enum class Align : u8 { Left, Centre, Right };

/// One line of plain text.
struct Text {
    /// Its left end, middle or right end, half way up the line.
    QPointF anchor;
    QString text;
    int size = 12;
    QColor color;
    Align align = Align::Left;
    Face face = Face::Regular;

    QRectF bounds() const;
    /// Both bundled fonts have the middle of their digits this far above the baseline.
    double baseline() const { return anchor.y() + 0.364 * size; }
};

/// Pixels stretched over a rectangle without smoothing.
struct Raster {
    QRectF rect;
    QImage image;
};

struct Scene;

/// A whole picture inside another. Its pixels are the other's units.
struct Inset {
    QPointF corner;
    std::shared_ptr<const Scene> scene;
};

using Shape = std::variant<Box, Disc, Line, Curve, Polygon, Text, Raster, Inset>;

QRectF boundsOf(const Shape& shape);

/// What lies under a point. Whatever does not apply is `none`, or empty.
struct Hit {
    u32 origin = none;
    /// The pass that a click should seek to.
    u32 pass = none;
    /// The indices of a task, which a click should zoom to.
    Range task;

    bool operator==(const Hit&) const = default;
};

struct HitRegion {
    QRectF rect;
    Hit hit;
};

/// Where the indices of the array lie in a picture.
struct IndexAxis {
    QRectF rect;
    /// Empty if the view has no such axis.
    Range range;
    /// Indices run down the wires of a network, and to the right everywhere else.
    bool vertical = false;
};

/// A picture as a list of shapes, the lowest first. Shapes, regions and the axis are in scene units; the member
/// functions speak pixels of the output, which are `scale` times as fine. Nothing is clipped: all shapes lie within the
/// size.
struct Scene {
    QSizeF size;
    double scale = 1;
    QColor background;
    std::vector<Shape> shapes;
    std::vector<HitRegion> regions;
    IndexAxis axis;
    /// The values of ViewState::scroll that make a difference.
    int leastScroll = 0;
    int greatestScroll = 0;
    /// The title and the caption in words, for screen readers, whether or not they are drawn.
    QString title;
    QString caption;

    void add(Shape shape) { shapes.push_back(std::move(shape)); }
    /// Adds the shapes of another scene of the same scale, with its corner at `offset`.
    void place(const Scene& other, QPointF offset);

    QSizeF pixelSize() const { return size * scale; }
    /// The topmost region at a point.
    Hit hitAt(QPointF pixel) const;
    /// The rectangle that `axis.range` is spread over.
    QRectF plotRect() const;
    /// The fractional index at a point, clamped to `axis.range`: the place to zoom about.
    double indexAt(QPointF pixel) const;
};

} // namespace sortscope
