#include "ui/chrome/icons.h"

#include <QGuiApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QSvgRenderer>

namespace sortscope {
namespace {

/// SVG path data on a square of 20 units.
const char* outlineOf(Glyph glyph) {
    switch (glyph) {
    case Glyph::First: return "M5 4.5v11M14.5 4.5 9 10l5.5 5.5";
    case Glyph::Back: return "M12.5 4.5 7 10l5.5 5.5";
    case Glyph::Play: return "M7 4.5v11l9-5.5z";
    case Glyph::Pause: return "M6 5h1.6v10H6zM12.4 5H14v10h-1.6z";
    case Glyph::Forward: return "M7.5 4.5 13 10l-5.5 5.5";
    case Glyph::Last: return "M15 4.5v11M5.5 4.5 11 10l-5.5 5.5";
    case Glyph::Into: return "M10 3v9M6 8.5l4 4 4-4M4 13v3.5h12V13";
    case Glyph::Out: return "M10 12.5v-9M6 7l4-4 4 4M4 13v3.5h12V13";
    case Glyph::Ascending: return "M4 16v-3M8 16v-6M12 16V7M16 16V4";
    case Glyph::Descending: return "M4 16V4M8 16V7M12 16v-6M16 16v-3";
    case Glyph::Shuffle: return "M3 6h2.5l6 8H17M3 14h2.5l6-8H17M14.5 3.5 17 6l-2.5 2.5M14.5 11.5 17 14l-2.5 2.5";
    case Glyph::Lessons: return "M10 5.5C8 4 5 4 3 4.5V15c2-.5 5-.5 7 1 2-1.5 5-1.5 7-1V4.5C15 4 12 4 10 5.5V16";
    case Glyph::Compare: return "M3 4.5h5.5v11H3zM11.5 4.5H17v11h-5.5z";
    case Glyph::Present: return "M3 4h14v9.5H3zM10 13.5V17M6.5 17h7";
    case Glyph::Export: return "M10 12V3M6.5 6.5 10 3l3.5 3.5M6 9.5H4V17h12V9.5h-2";
    case Glyph::Predict: return "M6.5 7a3.5 3.5 0 1 1 5.2 3C10.6 10.7 10 11.3 10 12.8M10 16v.2";
    case Glyph::Bars: return "M4 16V9M8 16V4M12 16v-4M16 16V7";
    case Glyph::Cells: return "M2.5 7h15v6h-15zM7.5 7v6M12.5 7v6";
    case Glyph::Dots: return "M4 14.5h.6v.6H4zM7.5 7h.6v.6h-.6zM11.5 11.5h.6v.6h-.6zM15.5 4.5h.6v.6h-.6z";
    case Glyph::Fit: return "M3 5v10M17 5v10M6 10h8M8 7.5 5.5 10 8 12.5M12 7.5l2.5 2.5-2.5 2.5";
    case Glyph::Settings: return "M3 6.5h14M3 13.5h14M7.5 4v5M12.5 11v5";
    case Glyph::Close: return "M5.5 5.5l9 9M14.5 5.5l-9 9";
    case Glyph::Chip: return "M5.5 5.5h9v9h-9zM8 3v2M12 3v2M8 15v2M12 15v2M3 8h2M3 12h2M15 8h2M15 12h2";
    case Glyph::Stop: return "M5.5 5.5h9v9h-9z";
    case Glyph::Edit: return "M4 16l.8-3.6 8.7-8.7 2.8 2.8-8.7 8.7zM11.5 5.7l2.8 2.8";
    case Glyph::Add: return "M10 4.5v11M4.5 10h11";
    case Glyph::Update: return "M15.5 10a5.5 5.5 0 1 1-1.9-4.2M14.5 3v3.5H11";
    case Glyph::Delete: return "M4.5 6h11M8 6V4h4v2M6 6l.6 10h6.8L14 6";
    case Glyph::Warning: return "M10 3.5 17.5 16.5h-15zM10 8.5v3.5M10 14.2v.1";
    }
    return "";
}

class GlyphEngine : public QIconEngine {
public:
    explicit GlyphEngine(Glyph glyph) : glyph_(glyph) {}

    QIconEngine* clone() const override { return new GlyphEngine(glyph_); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State) override {
        const bool solid = glyph_ == Glyph::Play || glyph_ == Glyph::Pause;
        const QString color = QGuiApplication::palette()
                                  .color(mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active,
                                         solid ? QPalette::HighlightedText : QPalette::Text)
                                  .name();
        const QString svg = QStringLiteral("<svg viewBox='0 0 20 20'><path d='%1' stroke='%2' fill='%3' "
                                           "stroke-width='1.6' stroke-linecap='round' stroke-linejoin='round'/></svg>")
                                .arg(QLatin1String(outlineOf(glyph_)), color, solid ? color : QStringLiteral("none"));
        QSvgRenderer(svg.toUtf8()).render(painter, rect);
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap pixmap(size);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        paint(&painter, pixmap.rect(), mode, state);
        return pixmap;
    }

private:
    Glyph glyph_;
};

} // namespace

QIcon icon(Glyph glyph) {
    return QIcon(new GlyphEngine(glyph));
}

} // namespace sortscope
