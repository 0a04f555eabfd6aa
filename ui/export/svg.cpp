// SVG is written from the list of shapes, not through QPainter, which knows only where a text starts. Only browsers use
// an embedded font, and in any other font a text stays in place only if the file says which point of it is fixed.

#include "core/files/output/escape.h"
#include "ui/export/writers.h"

#include <QBuffer>
#include <QFile>
#include <QFont>
#include <fmt/format.h>

#include <array>
#include <set>

namespace sortscope {
namespace {

class SvgWriter {
public:
    const std::string& body() const { return body_; }

    std::string fontFaces() const {
        std::string rules;
        for (const Face face : faces_) {
            const QFont font = sceneFont(face, 12);
            if (QFile file(fontResource(face)); file.open(QIODevice::ReadOnly))
                rules +=
                    fmt::format("@font-face{{font-family:'{}';font-weight:{};src:url(data:font/sfnt;base64,{})}}\n",
                                font.family().toStdString(), static_cast<int>(font.weight()),
                                file.readAll().toBase64().toStdString());
        }
        return rules;
    }

    void operator()(const Box& box) {
        const auto add = [&](const QRectF& rect, QColor fill, const Pen& pen) {
            const std::string corners = box.radius > 0 ? fmt::format(R"( rx="{:.2f}")", box.radius) : "";
            body_ += fmt::format("<rect {}{}{}/>\n", placeOf(rect), corners, paint(fill, pen));
        };
        if (box.fill.isValid())
            add(box.rect, box.fill, {});
        if (const double inset = box.outline.width / 2; box.outline.color.isValid())
            add(box.rect.adjusted(inset, inset, -inset, -inset).normalized(), {}, box.outline);
    }

    void operator()(const Disc& disc) {
        body_ += fmt::format("<circle cx=\"{:.2f}\" cy=\"{:.2f}\" r=\"{:.2f}\"{}/>\n", disc.centre.x(), disc.centre.y(),
                             disc.radius, paint(disc.fill, disc.outline));
    }

    void operator()(const Line& line) {
        body_ += fmt::format("<polyline points=\"{}\"{}/>\n", listOf(line.points), paint({}, line.pen));
    }

    void operator()(const Curve& curve) {
        body_ += fmt::format("<path d=\"M{} C{}\"{}/>\n", listOf({curve.from}),
                             listOf({curve.fromControl, curve.toControl, curve.to}), paint({}, curve.pen));
    }

    void operator()(const Polygon& polygon) {
        body_ += fmt::format("<polygon points=\"{}\"{}/>\n", listOf(polygon.points), paint(polygon.fill, {}));
    }

    void operator()(const Text& text) {
        constexpr std::array anchors = {"", R"( text-anchor="middle")", R"( text-anchor="end")"};
        constexpr std::array fonts = {
            "", R"( font-weight="600")",
            R"( font-family="JetBrains Mono, DejaVu Sans Mono, Menlo, Courier New, monospace")"};
        faces_.insert(text.face);
        body_ += fmt::format(
            "<text x=\"{:.2f}\" y=\"{:.2f}\" font-size=\"{}\"{}{}{} xml:space=\"preserve\">{}</text>\n",
            text.anchor.x(), text.baseline(), text.size, anchors[static_cast<std::size_t>(text.align)],
            fonts[static_cast<std::size_t>(text.face)], paint(text.color, {}), escapeXml(text.text.toStdString()));
    }

    void operator()(const Raster& raster) {
        QBuffer png;
        raster.image.save(&png, "png");
        body_ += fmt::format("<image {} preserveAspectRatio=\"none\" image-rendering=\"optimizeSpeed\" "
                             "style=\"image-rendering:pixelated\" xlink:href=\"data:image/png;base64,{}\"/>\n",
                             placeOf(raster.rect), png.data().toBase64().toStdString());
    }

    void operator()(const Inset& inset) {
        body_ +=
            fmt::format("<g transform=\"translate({}) scale({:.4f})\">\n", listOf({inset.corner}), inset.scene->scale);
        add(*inset.scene);
        body_ += "</g>\n";
    }

    void add(const Scene& scene) {
        (*this)(Box{QRectF({}, scene.size), scene.background});
        for (const Shape& shape : scene.shapes)
            std::visit(*this, shape);
    }

private:
    static std::string placeOf(const QRectF& rect) {
        return fmt::format(R"(x="{:.2f}" y="{:.2f}" width="{:.2f}" height="{:.2f}")", rect.x(), rect.y(), rect.width(),
                           rect.height());
    }

    static std::string listOf(const QList<QPointF>& points) {
        std::string list;
        for (const QPointF point : points)
            list += fmt::format("{}{:.2f},{:.2f}", list.empty() ? "" : " ", point.x(), point.y());
        return list;
    }

    static std::string paint(QColor fill, const Pen& pen) {
        std::string attributes;
        for (const auto& [use, color] : {std::pair("fill", fill), std::pair("stroke", pen.color)}) {
            if (color.isValid())
                attributes += fmt::format(R"( {}="{}")", use, color.name().toStdString());
            if (color.isValid() && color.alpha() < 255)
                attributes += fmt::format(R"( {}-opacity="{:.2f}")", use, color.alphaF());
        }
        if (pen.color.isValid())
            attributes +=
                fmt::format(R"( stroke-width="{:.2f}"{})", pen.width, pen.dashed ? R"( stroke-dasharray="4 3")" : "");
        return attributes;
    }

    std::set<Face> faces_;
    std::string body_;
};

} // namespace

std::string svgOf(const Scene& scene) {
    SvgWriter writer;
    writer.add(scene);
    const QSize pixels = scene.pixelSize().toSize();
    // The fonts that stand in for Inter are no wider than it, so that labels keep their gaps.
    return fmt::format(
        R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{}" height="{}"
 viewBox="0 0 {:.3f} {:.3f}">
<title>{}</title>
<desc>{}</desc>
<defs><style>
{}</style></defs>
<g fill="none" stroke-linejoin="bevel"
 font-family="Inter, Helvetica, Arial, Liberation Sans, Nimbus Sans, DejaVu Sans Condensed, sans-serif">
{}</g>
</svg>
)",
        pixels.width(), pixels.height(), scene.size.width(), scene.size.height(), escapeXml(scene.title.toStdString()),
        escapeXml(scene.caption.toStdString()), writer.fontFaces(), writer.body());
}

} // namespace sortscope
