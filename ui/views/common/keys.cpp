#include "ui/views/common/keys.h"

#include <QHash>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace sortscope {
namespace {

constexpr double tagScale = 0.75;

template <class Test>
bool floatKeyIs(const Dataset& data, u32 origin, Test test) {
    if (const auto* singles = std::get_if<std::vector<float>>(&data.keys))
        return test((*singles)[origin]);
    const auto* doubles = std::get_if<std::vector<double>>(&data.keys);
    return doubles && test((*doubles)[origin]);
}

} // namespace

KeyLabels::KeyLabels(std::shared_ptr<const Outline> outline) : outline_(std::move(outline)) {
    const u32 n = outline_->n;
    if (n <= maxTagged && outline_->can.tellTiesApart) {
        const auto classOf = [this](u32 origin) {
            return floatKeyIs(outline_->data(), origin, [](double key) { return key == 0; }) ? "0" : value(origin);
        };
        QHash<QString, u16> seen;
        for (u32 origin = 0; origin < n; ++origin)
            ranks_.push_back(++seen[classOf(origin)]);
        for (u32 origin = 0; origin < n; ++origin)
            if (seen[classOf(origin)] == 1)
                ranks_[origin] = 0;
        anyTags_ = seen.size() < n;
    }
    for (u32 origin = 0; origin < lesser(n, maxTagged); ++origin) {
        widest_ = std::max(widest_, width(origin));
        widestName_ = std::max(widestName_, textWidth(name(origin), Face::Regular, 1));
    }
    for (const u32 origin : {outline_->scale.leastOrigin, outline_->scale.greatestOrigin})
        if (origin != none)
            widest_ = std::max(widest_, width(origin));
    // One long value from memory that was never written must not crowd out the keys.
    const double widestOdd = widest_ + 0.7;
    for (u32 odd = 0; odd < std::min<std::size_t>(outline_->oddElements.size(), maxTagged); ++odd)
        if (const double oddWidth = width(outline_->length + odd); oddWidth <= widestOdd)
            widest_ = std::max(widest_, oddWidth);
}

QString KeyLabels::value(u32 origin) const {
    if (origin == none)
        return {};
    return outline_->isPadding(origin) ? QStringLiteral("pad") : qs(outline_->text(origin));
}

QString KeyLabels::tag(u32 origin) const {
    // Letters would read as a part of a word.
    if (outline_->data().words && origin < ranks_.size() && ranks_[origin] > 0)
        return QString::number(ranks_[origin]);
    QString letters;
    for (u32 rank = origin < ranks_.size() ? ranks_[origin] : 0; rank > 0; rank = (rank - 1) / 26)
        letters.prepend(QChar(u'a' + (rank - 1) % 26));
    return letters;
}

QString KeyLabels::name(u32 origin) const {
    const std::vector<std::string>& labels = outline_->data().labels;
    QString text = origin < labels.size() ? qs(labels[origin].substr(0, 200)) : QString();
    for (QChar& character : text)
        if (character.category() == QChar::Other_Control || character.unicode() >= 0xFFFE)
            character = u' ';
    return text.simplified();
}

double KeyLabels::width(u32 origin) const {
    return textWidth(value(origin), outline_->isPadding(origin) ? Face::Regular : Face::Bold, 1) +
           tagScale * textWidth(tag(origin), Face::Regular, 1);
}

int KeyLabels::typeFor(QSizeF space, int size) const {
    return typeInRow(std::max(widest_, 0.6), size, space);
}

QColor colorOfDigit(const Theme& colors, const PassInfo& pass, u32 digit) {
    return colors.digit(static_cast<float>(digit) / static_cast<float>(pass.bucketNames.size() - 1));
}

KeyLook lookOf(const Sheet& sheet, u32 origin) {
    const Theme& colors = sheet.theme;
    if (sheet.outline.isPadding(origin))
        return {KeyKind::Padding, 1, colors.background, {colors.faint, 1, true}};
    if (origin == none)
        return {KeyKind::Padding, 1, colors.background, {}};
    const float level = sheet.outline.level(origin);
    if (const OddElement* odd = sheet.outline.odd(origin)) {
        const bool isCopy = odd->copyOf != none;
        return {isCopy ? KeyKind::Copy : KeyKind::Foreign,
                std::isnan(level) ? 1 : level,
                isCopy ? colors.wash(colors.action, 0.3) : colors.action,
                {colors.action, 2, isCopy}};
    }
    if (std::isnan(level))
        return {KeyKind::Nan, 1, colors.rule, {colors.muted, 1}};
    const bool infinite = floatKeyIs(sheet.outline.data(), origin, [](double key) { return std::isinf(key); });
    const QColor fill =
        sheet.digitPass ? colorOfDigit(colors, *sheet.digitPass, sheet.digitPass->digitOf(origin)) : colors.key(level);
    return {infinite ? KeyKind::Infinite : KeyKind::Number, level, fill, {}};
}

void drawKeyLabel(Sheet& sheet, QPointF centre, u32 origin, int size, QColor color, double room) {
    const bool padding = sheet.outline.isPadding(origin);
    const Face face = padding ? Face::Regular : Face::Bold;
    const bool isTooLong = sheet.outline.odd(origin) && textWidth(sheet.labels.value(origin), face, size) > room;
    const QString value = isTooLong ? "?" : sheet.labels.value(origin);
    const QString tag = sheet.labels.tag(origin);
    const int tagSize = static_cast<int>(size * tagScale);
    const double valueWidth = textWidth(value, face, size);
    const double width = valueWidth + textWidth(tag, Face::Regular, tagSize);
    // The type leaves a gap for labels up to the widest that was measured. A wider one must find its own.
    const double gap = width > sheet.labels.widest() * size + 1e-6 ? labelGap * size : 0;
    if (width + gap > room + 1e-6)
        return;
    if (tag.isEmpty()) {
        sheet.scene.add(
            Text{centre, value, size, padding ? faded(sheet.theme.muted, color.alphaF()) : color, Align::Centre, face});
        return;
    }
    // Both hang on the point where they meet, so that they stay joined in a file that is shown in another font.
    const QPointF joint = centre + QPointF(valueWidth - width / 2, 0);
    sheet.scene.add(Text{joint, value, size, color, Align::Right, face});
    sheet.scene.add(Text{joint + QPointF(0, size * 0.1), tag, tagSize, color});
}

void drawKeyCell(Sheet& sheet, const QRectF& rect, u32 origin, int size, double strength, double radius) {
    const KeyLook look = lookOf(sheet, origin);
    const QColor fill = sheet.theme.wash(look.fill, strength);
    Pen outline = look.outline;
    if (outline.color.isValid())
        outline = {sheet.theme.wash(outline.color, strength), strokeAmong(900 / rect.width(), 1), outline.dashed};
    sheet.scene.add(Box{rect, fill, radius, outline});
    if (size > 0) {
        const QColor ink =
            strength > 0.6 ? Theme::inkOn(fill) : sheet.theme.wash(sheet.theme.ink, strength * 2 / 3 + 0.4);
        drawKeyLabel(sheet, rect.center(), origin, size, faded(ink, strength * 8), rect.width());
    }
}

void drawSelection(Sheet& sheet, const QRectF& rect) {
    sheet.scene.add(Box{rect.adjusted(-2.5, -2.5, 2.5, 2.5), {}, 3, {sheet.theme.selection, 2.5}});
}

void markDifferences(Sheet& sheet, const Slots& axis, const QRectF& band, const Row& row, double strength) {
    const double half = std::clamp(axis.pitch() * 0.3, 3.5, 8.0);
    for (const u32 index : row.differences) {
        const QPointF tip(axis.centre(index), band.top() + half);
        sheet.scene.add(Polygon{QPolygonF({tip, tip + QPointF(-half, -1.5 * half), tip + QPointF(half, -1.5 * half)}),
                                faded(sheet.theme.action, strength)});
        sheet.explain(Swatch::Pointer, sheet.theme.action, "differs from what is expected");
    }
}

void explainKeys(Sheet& sheet, bool labelled) {
    const Theme& colors = sheet.theme;
    if (sheet.selected() < sheet.outline.length)
        sheet.explain(Swatch::Outline, colors.selection, "following " + sheet.labels.text(sheet.selected()));
    const std::span oddOnes = sheet.outline.oddElements;
    for (const OddElement& odd : oddOnes.first(std::min<std::size_t>(oddOnes.size(), KeyLabels::maxTagged))) {
        if (odd.isPadding || odd.text == "?")
            continue;
        if (odd.copyOf == none)
            sheet.explain(Swatch::Fill, colors.action, "not in the input");
        else
            sheet.explain(Swatch::DashedOutline, colors.action, "a second copy of a key");
    }
    if (sheet.outline.length > sheet.outline.n)
        sheet.explain(labelled ? Swatch::DashedOutline : Swatch::Fill, labelled ? colors.faint : colors.rule,
                      "padding");
    const QString tags = !labelled || !sheet.labels.anyTags() ? ""
                         : sheet.outline.data().words         ? "1, 2 tag equal keys"
                                                              : "a, b tag equal keys";
    if (!sheet.digitPass)
        sheet.explain(Swatch::Ramp, {}, tags.isEmpty() ? "small to large" : "small to large; " + tags);
    else if (!tags.isEmpty())
        sheet.remark(tags);
}

} // namespace sortscope
