#include "ui/scene/scene.h"

#include <algorithm>

namespace sortscope {
namespace {

template <class... Visitors>
struct ByShape : Visitors... {
    using Visitors::operator()...;
};
template <class... Visitors>
ByShape(Visitors...) -> ByShape<Visitors...>;

void shift(Shape& shape, QPointF offset) {
    std::visit(
        ByShape{[&](Box& box) { box.rect.translate(offset); }, [&](Disc& disc) { disc.centre += offset; },
                [&](Line& line) { line.points.translate(offset); },
                [&](Curve& curve) {
                    for (QPointF* point : {&curve.from, &curve.fromControl, &curve.toControl, &curve.to})
                        *point += offset;
                },
                [&](Polygon& polygon) { polygon.points.translate(offset); }, [&](Text& text) { text.anchor += offset; },
                [&](Raster& raster) { raster.rect.translate(offset); }, [&](Inset& inset) { inset.corner += offset; }},
        shape);
}

} // namespace

QPointF Curve::at(double t) const {
    const double s = 1 - t;
    return s * s * s * from + 3 * s * s * t * fromControl + 3 * s * t * t * toControl + t * t * t * to;
}

QRectF Text::bounds() const {
    const double width = textWidth(text, face, size);
    const double height = size * lineSpacing;
    return {anchor.x() - width * static_cast<int>(align) / 2, anchor.y() - height / 2, width, height};
}

QRectF boundsOf(const Shape& shape) {
    return std::visit(ByShape{[](const Box& box) { return box.rect; },
                              [](const Disc& disc) {
                                  const QPointF reach(disc.radius, disc.radius);
                                  return QRectF(disc.centre - reach, disc.centre + reach);
                              },
                              [](const Line& line) { return line.points.boundingRect(); },
                              [](const Curve& curve) {
                                  QPolygonF points;
                                  for (int step = 0; step <= 16; ++step)
                                      points << curve.at(step / 16.0);
                                  return points.boundingRect();
                              },
                              [](const Polygon& polygon) { return polygon.points.boundingRect(); },
                              [](const Text& text) { return text.bounds(); },
                              [](const Raster& raster) { return raster.rect; },
                              [](const Inset& inset) { return QRectF(inset.corner, inset.scene->pixelSize()); }},
                      shape);
}

void Scene::place(const Scene& other, QPointF offset) {
    for (Shape shape : other.shapes) {
        shift(shape, offset);
        add(std::move(shape));
    }
}

Hit Scene::hitAt(QPointF pixel) const {
    const auto found = std::find_if(regions.rbegin(), regions.rend(),
                                    [&](const HitRegion& region) { return region.rect.contains(pixel / scale); });
    return found == regions.rend() ? Hit() : found->hit;
}

QRectF Scene::plotRect() const {
    return {axis.rect.topLeft() * scale, axis.rect.size() * scale};
}

double Scene::indexAt(QPointF pixel) const {
    const QRectF plot = plotRect();
    if (plot.isEmpty())
        return axis.range.begin;
    const double share =
        axis.vertical ? (pixel.y() - plot.top()) / plot.height() : (pixel.x() - plot.left()) / plot.width();
    return axis.range.begin + std::clamp(share, 0.0, 1.0) * axis.range.size();
}

} // namespace sortscope
