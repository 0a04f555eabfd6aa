#include "ui/views/common/sheet.h"

#include <algorithm>

namespace sortscope {

Beats Beats::at(double phase) {
    const auto eased = [phase](double from, double to) {
        const double t = std::clamp((phase - from) / (to - from), 0.0, 1.0);
        return t * t * (3 - 2 * t);
    };
    return {eased(0, pairsShownPhase), eased(pairsShownPhase, verdictsShownPhase), eased(verdictsShownPhase, 1)};
}

void Sheet::explain(Swatch swatch, QColor color, const QString& text) {
    if (std::ranges::find(legend, text, &LegendEntry::text) == legend.end())
        legend.push_back({swatch, color, text});
}

void Sheet::notice(const QString& text) {
    const QRectF space = centredWithin(area.center(), area.size().boundedTo({520, 56}), area);
    addParagraph(scene, space, text, {typeToWrap(text, Face::Regular, 15, space.size()), theme.muted, Align::Centre});
}

const Frame& Gathering::takeFrame(const Viewport& viewport, Logging logging) const {
    const Frame* known = previous && previous->request.kind == data.request.kind ? previous->frame.get() : nullptr;
    data.frame = known && known->pass == pass() && known->viewport == viewport
                     ? previous->frame
                     : std::make_shared<const Frame>(run.frame(pass(), viewport, logging, progress));
    return *data.frame;
}

void drawRuler(Sheet& sheet, const Slots& axis, const QRectF& band, int usualSize) {
    const double widest = textWidth(QString(grouped(axis.range.end).size(), u'0'), Face::Regular, 1);
    const int typeForAll = typeInRow(widest, usualSize, {axis.pitch(), band.height()});
    const int size = typeForAll > 0 ? typeForAll : usualSize;
    u64 stride = 1;
    while (typeForAll == 0 && stride * axis.pitch() < widest * size + 14 && stride < maxElements)
        stride *= 2;
    double taken = band.left() - 1;
    for (u64 index = (axis.range.begin + stride - 1) / stride * stride; index < axis.range.end; index += stride) {
        const QString text = grouped(index);
        const QSizeF extent(textWidth(text, Face::Regular, size), band.height());
        const QRectF space = centredWithin({axis.centre(index), band.center().y()}, extent, band);
        if (space.left() > taken && space.right() <= band.right() + 1e-6 &&
            addWholeLabel(sheet.scene, space, text, {size, sheet.theme.muted, Align::Centre}))
            taken = space.right() + labelGap * size - 0.5;
    }
}

Range windowAround(u32 focus, u32 count, Range all, u32 lead) {
    count = lesser(count, all.size());
    const u32 begin = std::clamp(focus - lesser(focus, lead), all.begin, all.end - count);
    return {begin, begin + count};
}

double strokeAmong(std::size_t count, double fullWidth) {
    return count <= 24 ? fullWidth : count <= 48 ? fullWidth * 0.7 : 0.5;
}

Range visibleRange(Range zoom, const Outline& outline) {
    const u32 end = lesser(zoom.end, outline.length);
    return zoom.begin < end ? Range{zoom.begin, end} : Range{0, outline.length};
}

} // namespace sortscope
