// TikZ is written from the list of shapes, not through QPainter, so that LaTeX sets the text in the document's fonts.

#include "ui/export/tikz.h"

#include "core/output/escape.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <utility>

namespace sortscope {
namespace {

constexpr double pointsPerCm = 72.27 / 2.54;
constexpr double documentWidthInCm = 16;

/// pdflatex stops at a character that it has no glyph for; this prints the code point there instead.
constexpr std::string_view anyCharacterMacro =
    "\\providecommand\\anychar[2]{\\ifdefined\\Umathcode#1\\else\\ifcsname "
    "u8:\\detokenize{#1}\\endcsname#1\\else\\resizebox{1.5em}{1ex}{[U+#2]}\\fi\\fi}\n";

std::string latexText(const QString& text) {
    static const std::map<char32_t, std::string_view> signs = {{U'≤', "$\\le$"},   {U'≥', "$\\ge$"}, {U'→', "$\\to$"},
                                                               {U'←', "$\\gets$"}, {U'µ', "$\\mu$"}, {U'−', "$-$"}};
    std::string latex;
    for (const char32_t code : text.toStdU32String()) {
        const std::string character = QString::fromUcs4(&code, 1).toStdString();
        if (const auto sign = signs.find(code); sign != signs.end())
            latex += sign->second;
        else if (code == U' ')
            latex += "\\ ";
        else
            latex +=
                code < 128 ? escapeLatex(character) : fmt::format("\\anychar{{{}}}{{{:04X}}}", character, u32{code});
    }
    return latex;
}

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
        const double size = text.size * unit_ * (text.face == Face::Mono ? 1.14 : 1.05);
        body_ += fmt::format(
            "\\node[anchor={},text={},opacity={:.2f},font=\\fontsize{{{:.1f}}}{{0}}{}] at {} {{{}}};\n",
            anchors[static_cast<std::size_t>(text.align)], nameOf(text.color), text.color.alphaF(), size,
            faces[static_cast<std::size_t>(text.face)], at({text.anchor.x(), text.baseline()}), latexText(text.text));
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

private:
    static std::string at(QPointF point) { return fmt::format("({:.2f},{:.2f})", point.x(), point.y()); }

    static std::string through(const QPolygonF& points) {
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
    std::map<QRgb, std::string> colors_;
    std::string definitions_;
    std::string body_;
};

} // namespace

std::string tikzPicture(const Scene& scene, double widthInCm) {
    const double unit = widthInCm * pointsPerCm / scene.size.width();
    TikzWriter writer(unit);
    writer(Box{QRectF({}, scene.size), scene.background});
    for (const Shape& shape : scene.shapes)
        std::visit(writer, shape);
    return fmt::format("\\begin{{tikzpicture}}[x={0:.5f}pt,y=-{0:.5f}pt,inner sep=0pt,outer sep=0pt]\n{1}"
                       "\\useasboundingbox (0,0) rectangle ({2:.2f},{3:.2f});\n{4}\\end{{tikzpicture}}\n",
                       unit, anyCharacterMacro, scene.size.width(), scene.size.height(), writer.finish());
}

std::string tikzDocument(const Scene& scene) {
    return fmt::format(
        "% Compile this as it is, or copy the tikzpicture into a document that uses the tikz package.\n"
        "\\RequirePackage{{fix-cm}}\n\\documentclass{{article}}\n"
        "\\usepackage[paperwidth={:.2f}cm,paperheight={:.2f}cm,margin=2mm]{{geometry}}\n"
        "\\IfFileExists{{lmodern.sty}}{{\\usepackage[T1]{{fontenc}}\\usepackage{{lmodern}}}}{{}}\n"
        "\\usepackage{{tikz}}\n\\pagestyle{{empty}}\n\\begin{{document}}\n\\noindent\n{}\\end{{document}}\n",
        documentWidthInCm + 0.42, documentWidthInCm * scene.size.height() / scene.size.width() + 0.44,
        tikzPicture(scene, documentWidthInCm));
}

} // namespace sortscope
