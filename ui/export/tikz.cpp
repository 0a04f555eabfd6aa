// TikZ is written from the list of shapes, not through QPainter, so that LaTeX sets the text in the document's fonts.

#include "core/files/output/escape.h"
#include "ui/export/writers.h"

#include <QScopedValueRollback>
#include <QTransform>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <utility>

namespace sortscope {
namespace {

constexpr double pointsPerCm = 72.27 / 2.54;
constexpr double widthInCm = 16;

class TikzWriter {
public:
    /// `unit` is a scene unit in points.
    explicit TikzWriter(double unit) : unit_(unit) {}

    std::string finish() const { return definitions_ + body_; }

    void operator()(const Box& box) {
        const std::string corners = box.radius > 0 ? fmt::format(",rounded corners={:.2f}pt", box.radius * unit_) : "";
        path(style(box.fill, box.outline) + corners,
             at(box.rect.topLeft()) + " rectangle " + at(box.rect.bottomRight()));
    }

    void operator()(const Disc& disc) {
        path(style(disc.fill, disc.outline),
             fmt::format("{} circle[radius={:.2f}pt]", at(disc.centre), disc.radius * unit_));
    }

    void operator()(const Line& line) { path(style({}, line.pen), through(line.points)); }

    void operator()(const Curve& curve) {
        path(style({}, curve.pen), at(curve.from) + " .. controls " + at(curve.fromControl) + " and " +
                                       at(curve.toControl) + " .. " + at(curve.to));
    }

    void operator()(const Polygon& polygon) { path(style(polygon.fill, {}), through(polygon.points) + " -- cycle"); }

    void operator()(const Text& text) {
        constexpr std::array anchors = {"base west", "base", "base east"};
        constexpr std::array faces = {"\\sffamily", "\\sffamily\\bfseries", "\\ttfamily"};
        // Text is set at 10 points and scaled, since a document's fonts may come in a few sizes only.
        const double scale = text.size * unit_ * (text.face == Face::Mono ? 1.14 : 1.05) / 10;
        body_ += fmt::format("\\node[anchor={},text={},opacity={:.2f},scale={:.3f}] at {} {{{} {}}};\n",
                             anchors[static_cast<std::size_t>(text.align)], nameOf(text.color), text.color.alphaF(),
                             scale, at({text.anchor.x(), text.baseline()}), faces[static_cast<std::size_t>(text.face)],
                             escapeLatex(text.text.toStdString()));
    }

    /// A rectangle for each run of equal pixels.
    void operator()(const Raster& raster) {
        const QImage& image = raster.image;
        const auto corner = [&](int x, int y) {
            return raster.rect.topLeft() +
                   QPointF(raster.rect.width() * x / image.width(), raster.rect.height() * y / image.height());
        };
        for (int y = 0; y < image.height(); ++y)
            for (int x = 0, start = 0; x < image.width(); ++x)
                if (x + 1 == image.width() || image.pixel(x + 1, y) != image.pixel(start, y))
                    (*this)(Box{QRectF(corner(std::exchange(start, x + 1), y), corner(x + 1, y + 1)),
                                image.pixelColor(x, y)});
    }

    void operator()(const Inset& inset) {
        const double scale = inset.scene->scale;
        const QScopedValueRollback unit(unit_, unit_ * scale);
        const QScopedValueRollback place(place_,
                                         QTransform(scale, 0, 0, scale, inset.corner.x(), inset.corner.y()) * place_);
        add(*inset.scene);
    }

    void add(const Scene& scene) {
        (*this)(Box{QRectF({}, scene.size), scene.background});
        for (const Shape& shape : scene.shapes)
            std::visit(*this, shape);
    }

private:
    std::string at(QPointF point) const {
        point = place_.map(point);
        return fmt::format("({:.2f},{:.2f})", point.x(), point.y());
    }

    std::string through(const QPolygonF& points) const {
        std::string route;
        for (const QPointF point : points)
            route += (route.empty() ? "" : " -- ") + at(point);
        return route;
    }

    std::string nameOf(QColor color) {
        const auto [entry, added] = colors_.try_emplace(color.rgb(), fmt::format("s{}", colors_.size()));
        if (added)
            definitions_ +=
                fmt::format("\\definecolor{{{}}}{{HTML}}{{{:06X}}}\n", entry->second, color.rgb() & 0xFFFFFF);
        return entry->second;
    }

    std::string style(QColor fill, const Pen& pen) {
        std::vector<std::string> options;
        for (const auto& [use, color] : {std::pair("fill", fill), std::pair("draw", pen.color)}) {
            if (color.isValid())
                options.push_back(fmt::format("{}={}", use, nameOf(color)));
            if (color.isValid() && color.alpha() < 255)
                options.push_back(fmt::format("{} opacity={:.2f}", use, color.alphaF()));
        }
        if (pen.color.isValid())
            options.push_back(
                fmt::format("line width={:.2f}pt{}", pen.width * unit_, pen.dashed ? ",densely dashed" : ""));
        return fmt::format("{}", fmt::join(options, ","));
    }

    void path(const std::string& options, const std::string& route) {
        body_ += "\\path[" + options + "] " + route + ";\n";
    }

    double unit_;
    /// From the units of the inset that is being drawn to the picture's.
    QTransform place_;
    std::map<QRgb, std::string> colors_;
    std::string definitions_;
    std::string body_;
};

} // namespace

std::string tikzPicture(const Scene& scene) {
    const double unit = widthInCm * pointsPerCm / scene.size.width();
    TikzWriter writer(unit);
    writer.add(scene);
    // A slide keeps a fifth of its height for its title.
    const std::string shrink = fmt::format(
        "\\pgfmathsetmacro\\shrink{{min(1,\\linewidth/{:.2f},\\ifdefined\\frametitle0.8*\\fi\\textheight/{:.2f})}}\n",
        unit * scene.size.width(), unit * scene.size.height());
    return fmt::format(
        "\\begin{{tikzpicture}}[x={0:.5f}pt,y=-{0:.5f}pt,inner sep=0pt,outer sep=0pt,"
        "font=\\normalfont\\fontsize{{10}}{{12}}\\selectfont\\frenchspacing]\n{1}{2}"
        "\\useasboundingbox[scale=\\shrink] (0,0) rectangle ({3:.2f},{4:.2f});\n"
        "\\begin{{scope}}[transform canvas={{scale=\\shrink}}]\n{5}\\end{{scope}}\n\\end{{tikzpicture}}\n",
        unit, latexTextMacros, shrink, scene.size.width(), scene.size.height(), writer.finish());
}

std::string tikzDocument(const Scene& scene) {
    return fmt::format(
        "% Compile this as it is, or copy the tikzpicture into a document that uses the tikz package.\n"
        "\\documentclass{{article}}\n"
        "\\usepackage[paperwidth={:.2f}cm,paperheight={:.2f}cm,margin=2mm]{{geometry}}\n"
        "\\ifdefined\\Umathcode\\else\\IfFileExists{{lmodern.sty}}{{\\usepackage[T1]{{fontenc}}\\usepackage{{lmodern}}}"
        "}{{}}\\fi\n"
        "\\usepackage{{tikz}}\n\\pagestyle{{empty}}\n\\begin{{document}}\n\\noindent\n{}\\end{{document}}\n",
        widthInCm + 0.42, widthInCm * scene.size.height() / scene.size.width() + 0.44, tikzPicture(scene));
}

} // namespace sortscope
