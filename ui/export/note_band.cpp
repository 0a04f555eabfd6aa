#include "ui/export/note_band.h"

#include <QFontMetricsF>
#include <QTextLayout>

#include <algorithm>
#include <cmath>

namespace sortscope {
namespace {

/// As the window's style sheet has them round its note.
constexpr QMargins noteMargins(19, 10, 19, 12);

} // namespace

QStringList noteLines(const QString& note, int size, double width) {
    QTextOption option;
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    option.setUseDesignMetrics(true);
    QStringList lines;
    for (const QString& paragraph : QString(note).remove(u'\r').replace(u'\t', "    ").split(u'\n')) {
        QTextLayout layout(paragraph, sceneFont(Face::Regular, size));
        layout.setTextOption(option);
        layout.beginLayout();
        for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
            line.setLineWidth(width);
            lines << paragraph.mid(line.textStart(), line.textLength());
        }
        layout.endLayout();
    }
    while (!lines.empty() && lines.back().trimmed().isEmpty())
        lines.pop_back();
    return lines;
}

int noteLineHeight(int size) {
    return static_cast<int>(std::ceil(QFontMetricsF(sceneFont(Face::Regular, size)).height()));
}

void addNoteLines(Scene& scene, const QRectF& space, const QStringList& lines, int size, QColor color) {
    const double pitch = noteLineHeight(size);
    for (double y = space.top() + pitch / 2; const QString& line : lines)
        scene.add(Text{{space.left(), std::exchange(y, y + pitch)}, line, size, color});
}

NoteBand::NoteBand(const QStringList& notes, QSize screen, double typeScale)
    : width_(screen.width()), usualSize_(qRound(typeScale * std::max(18, screen.height() / 38))) {
    const qsizetype most = std::max(2, screen.height() / 5 / noteLineHeight(usualSize_));
    qsizetype lines = 0;
    for (const QString& note : notes) {
        if (lines < most)
            lines = std::max(lines, noteLines(note, usualSize_, textWidth()).size());
    }
    if (lines > 0)
        height_ = oneLineHeight() + static_cast<int>(std::min(lines, most) - 1) * noteLineHeight(usualSize_);
}

int NoteBand::oneLineHeight() const {
    return noteLineHeight(usualSize_) + noteMargins.top() + noteMargins.bottom();
}

int NoteBand::typeSize(const QString& note) const {
    const int smallest = usualSize_ * 4 / 5;
    int size = usualSize_;
    while (size > smallest && noteLines(note, size, textWidth()).size() > linesThatFit(size))
        --size;
    return size;
}

QStringList NoteBand::rest(const QString& note) const {
    const int size = typeSize(note);
    const QStringList lines = noteLines(note, size, textWidth());
    return lines.mid(linesShown(lines, size));
}

void NoteBand::draw(Scene& scene, double top, const QString& note, const Theme& colors) const {
    const int size = typeSize(note);
    QStringList lines = noteLines(note, size, textWidth());
    if (lines.empty())
        return;
    if (const qsizetype shown = linesShown(lines, size); shown < lines.size())
        lines = lines.first(shown) << QStringLiteral("…");
    const QRectF band(0, top, width_, height_);
    scene.add(Box{band, colors.panel});
    scene.add(Box{QRectF(0, top, 3, height_), colors.focus});
    addNoteLines(scene, band.marginsRemoved(noteMargins), lines, size, colors.ink);
}

double NoteBand::textWidth() const {
    return std::max(100, width_ - noteMargins.left() - noteMargins.right());
}

qsizetype NoteBand::linesThatFit(int size) const {
    return std::max(1, (height_ - noteMargins.top() - noteMargins.bottom()) / noteLineHeight(size));
}

qsizetype NoteBand::linesShown(const QStringList& lines, int size) const {
    return lines.size() <= linesThatFit(size) ? lines.size() : linesThatFit(size) - 1;
}

} // namespace sortscope
