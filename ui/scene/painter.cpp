#include "ui/scene/painter.h"

#include <QHash>
#include <QPaintEngine>
#include <QPainter>
#include <QPainterPath>
#include <QStaticText>
#include <QThreadStorage>

#include <cmath>

namespace sortscope {
namespace {

/// Shaping a label costs ten times what drawing it does, and an animation draws the same ones in every frame.
class TypeCase {
public:
    struct Font {
        QFont font;
        double ascent = 0;
        QHash<QString, QStaticText> lines;
    };

    static TypeCase& ofThisThread() {
        static QThreadStorage<TypeCase> cases;
        return cases.localData();
    }

    /// Qt shapes a line again whenever the scale changes, so each scale has its own.
    Font& font(Face face, int size, double scale) {
        Font& entry = fonts_[(qint64{qRound(scale * 1000)} << 20) + size * 4 + static_cast<int>(face)];
        if (entry.ascent == 0) {
            entry.font = sceneFont(face, size);
            entry.ascent = QFontMetricsF(entry.font).ascent();
        }
        return entry;
    }

    const QStaticText& line(Font& font, const QString& text, const QTransform& transform) {
        auto found = font.lines.find(text);
        if (found == font.lines.end()) {
            found = font.lines.insert(text, QStaticText(text));
            found->setTextFormat(Qt::PlainText);
            found->prepare(transform, font.font);
            ++count_;
        }
        return *found;
    }

    void trim() {
        if (count_ > 20000) {
            fonts_.clear();
            count_ = 0;
        }
    }

private:
    QHash<qint64, Font> fonts_;
    int count_ = 0;
};

class ShapePainter {
public:
    explicit ShapePainter(QPainter& painter)
        : painter_(painter), toDevice_(painter.deviceTransform()), fromDevice_(toDevice_.inverted()),
          onPixels_(painter.paintEngine()->type() == QPaintEngine::Raster), type_(TypeCase::ofThisThread()) {
        type_.trim();
    }

    void operator()(const Box& box) {
        if (box.radius <= 0 && box.fill.isValid())
            fill(box.rect, box.fill);
        if (box.radius > 0 && box.fill.isValid()) {
            prepare(box.fill, {});
            painter_.drawRoundedRect(snapped(box.rect), box.radius, box.radius);
        }
        if (box.outline.color.isValid()) {
            const double inset = box.outline.width / 2;
            prepare({}, box.outline);
            painter_.drawRoundedRect(snapped(box.rect).adjusted(inset, inset, -inset, -inset), box.radius, box.radius);
        }
    }

    void operator()(const Disc& disc) {
        prepare(disc.fill, disc.outline);
        painter_.drawEllipse(disc.centre, disc.radius, disc.radius);
    }

    void operator()(const Line& line) {
        const QRectF span = line.points.boundingRect();
        if (onPixels_ && !line.pen.dashed && (span.width() == 0 || span.height() == 0)) {
            const double width = std::max(1.0, std::round(line.pen.width * toDevice_.m11())) / toDevice_.m11();
            const QPointF half = span.width() == 0 ? QPointF(width / 2, 0) : QPointF(0, width / 2);
            fill(QRectF(span.topLeft() - half, span.bottomRight() + half), line.pen.color);
            return;
        }
        prepare({}, line.pen);
        // Qt has a far quicker way to fill a single stroke than a path.
        if (line.points.size() == 2)
            painter_.drawLine(line.points.front(), line.points.back());
        else
            painter_.drawPolyline(line.points);
    }

    void operator()(const Curve& curve) {
        QPainterPath path(curve.from);
        path.cubicTo(curve.fromControl, curve.toControl, curve.to);
        prepare({}, curve.pen);
        painter_.drawPath(path);
    }

    void operator()(const Polygon& polygon) {
        prepare(polygon.fill, {});
        painter_.drawPolygon(polygon.points);
    }

    void operator()(const Text& text) {
        TypeCase::Font& font = type_.font(text.face, text.size, toDevice_.m11());
        if (painter_.font() != font.font)
            painter_.setFont(font.font);
        painter_.setPen(text.color);
        const QPointF baseline(text.bounds().left(), text.baseline());
        if (onPixels_)
            painter_.drawStaticText(baseline - QPointF(0, font.ascent), type_.line(font, text.text, toDevice_));
        else
            painter_.drawText(baseline, text.text);
    }

    void operator()(const Raster& raster) {
        smooth(false);
        painter_.drawImage(snapped(raster.rect), raster.image);
    }

    void operator()(const Inset& inset) {
        painter_.translate(inset.corner);
        paintScene(painter_, *inset.scene);
        painter_.translate(-inset.corner);
    }

private:
    /// On whole pixels, edges are crisp and fills are fast.
    QRectF snapped(const QRectF& rect) const {
        if (!onPixels_)
            return rect;
        // The nudge makes edges that two shapes share round the same way.
        const QRectF device = toDevice_.mapRect(rect).translated(1e-4, 1e-4);
        const double left = std::round(device.left());
        const double top = std::round(device.top());
        return fromDevice_.mapRect(QRectF(left, top, std::max(1.0, std::round(device.right()) - left),
                                          std::max(1.0, std::round(device.bottom()) - top)));
    }

    void smooth(bool wanted) {
        if (painter_.testRenderHint(QPainter::Antialiasing) != wanted)
            painter_.setRenderHint(QPainter::Antialiasing, wanted);
    }

    void fill(const QRectF& rect, QColor color) {
        smooth(false);
        painter_.fillRect(snapped(rect), color);
    }

    void prepare(QColor fill, const Pen& pen) {
        smooth(true);
        painter_.setBrush(fill.isValid() ? QBrush(fill) : QBrush());
        if (!pen.color.isValid()) {
            painter_.setPen(Qt::NoPen);
            return;
        }
        QPen stroke(pen.color, pen.width, Qt::SolidLine, Qt::FlatCap, Qt::BevelJoin);
        if (pen.dashed)
            stroke.setDashPattern({4 / pen.width, 3 / pen.width});
        painter_.setPen(stroke);
    }

    QPainter& painter_;
    QTransform toDevice_;
    QTransform fromDevice_;
    bool onPixels_;
    TypeCase& type_;
};

} // namespace

void paintScene(QPainter& painter, const Scene& scene) {
    painter.save();
    painter.scale(scene.scale, scene.scale);
    painter.setRenderHint(QPainter::SmoothPixmapTransform, false);
    ShapePainter paint(painter);
    paint(Box{QRectF({}, scene.size), scene.background});
    for (const Shape& shape : scene.shapes)
        std::visit(paint, shape);
    painter.restore();
}

QImage renderScene(const Scene& scene, double devicePixelRatio) {
    QImage image((scene.pixelSize() * devicePixelRatio).toSize(), QImage::Format_RGB32);
    if (image.isNull())
        return image;
    image.setDevicePixelRatio(devicePixelRatio);
    QPainter painter(&image);
    paintScene(painter, scene);
    return image;
}

} // namespace sortscope
