#pragma once

#include "ui/views/common/sheet.h"

// How a key looks, in every view.

namespace sortscope {

/// The words on the keys of one run.
class KeyLabels {
public:
    /// Beyond this many keys, equal ones are not tagged.
    static constexpr u32 maxTagged = 4096;

    explicit KeyLabels(std::shared_ptr<const Outline> outline);

    /// "7", "nan" or "pad".
    QString value(u32 origin) const;
    /// "a", "b" and so on in the order of the input for keys that equal others; else empty.
    QString tag(u32 origin) const;
    /// The user's own label on one line, or empty.
    QString name(u32 origin) const;
    /// Value and tag: "7b".
    QString text(u32 origin) const { return value(origin) + tag(origin); }

    /// The width of value and tag in type of size 1.
    double width(u32 origin) const;
    /// The greatest such width among the first keys and the extremes, so that type keeps its size from pass to pass.
    double widest() const { return widest_; }
    /// The same for the user's labels.
    double widestName() const { return widestName_; }
    bool anyTags() const { return anyTags_; }
    /// The largest type, up to `size`, in which the widest label fits a space with a gap; 0 if none does.
    int typeFor(QSizeF space, int size) const;

private:
    std::shared_ptr<const Outline> outline_;
    /// By origin: 0 for a key that equals no other, else its place among its equals, from 1.
    std::vector<u16> ranks_;
    double widest_ = 0;
    double widestName_ = 0;
    bool anyTags_ = false;
};

enum class KeyKind : u8 { Number, Infinite, Nan, Padding, Copy, Foreign };

struct KeyLook {
    KeyKind kind = KeyKind::Number;
    /// NaN and padding stand at 1.
    float level = 1;
    QColor fill;
    /// NaN and padding are hollow, with a solid and a dashed outline.
    Pen outline;
};

QColor colorOfDigit(const Theme& colors, const PassInfo& pass, u32 digit);
KeyLook lookOf(const Sheet& sheet, u32 origin);

/// Value and tag, centred on a point. Left out if it is wider than `room`.
void drawKeyLabel(Sheet& sheet, QPointF centre, u32 origin, int size, QColor color, double room);

/// A key as a coloured cell with its label, if `size` is not 0. A `strength` under 1 lets it recede.
void drawKeyCell(Sheet& sheet, const QRectF& rect, u32 origin, int size, double strength = 1, double radius = 0);

/// The ring round the element that the user follows.
void drawSelection(Sheet& sheet, const QRectF& rect);

/// Points from the top of the band at each of Row::differences.
void markDifferences(Sheet& sheet, const Slots& axis, const QRectF& band, const Row& row, double strength);

/// Adds the colour ramp to the legend, with the followed element, padding and tags where there are any.
void explainKeys(Sheet& sheet, bool labelled);

} // namespace sortscope
