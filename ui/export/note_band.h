#pragma once

#include "ui/scene/scene.h"
#include "ui/scene/theme.h"

namespace sortscope {

/// Breaks a user's text at its line ends, at spaces, and else anywhere, so that nothing is lost.
QStringList noteLines(const QString& note, int size, double width);
int noteLineHeight(int size);

/// Adds lines from the top of `space`, which they must fit.
void addNoteLines(Scene& scene, const QRectF& space, const QStringList& lines, int size, QColor color);

/// The strip for a note, in a presentation and on a slide. It is as high as the longest of the notes that take turns
/// in it, so that the picture keeps its size.
class NoteBand {
public:
    NoteBand(const QStringList& notes, QSize screen, double typeScale = 1);

    /// 0 if all notes are empty.
    int height() const { return height_; }
    int oneLineHeight() const;
    /// A long note gets smaller type.
    int typeSize(const QString& note) const;
    /// The lines that do not fit even then.
    QStringList rest(const QString& note) const;

    /// A note that has a rest ends in an ellipsis.
    void draw(Scene& scene, double top, const QString& note, const Theme& colors) const;

private:
    double textWidth() const;
    qsizetype linesThatFit(int size) const;
    qsizetype linesShown(const QStringList& lines, int size) const;

    int width_;
    int usualSize_;
    int height_ = 0;
};

} // namespace sortscope
