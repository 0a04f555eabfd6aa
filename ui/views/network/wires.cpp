#include "ui/views/network/wires.h"

#include "ui/views/common/keys.h"

#include <algorithm>
#include <bit>

namespace sortscope {

Range wiresThatFit(const Gathering& gathering) {
    const ViewRequest& request = gathering.data.request;
    const double pixels =
        (gathering.size().height() - (gathering.size().height() >= 400 ? 150 : 70)) * request.textScale;
    const auto fit = static_cast<u32>(std::clamp(pixels / 3, 8.0, double{mostWires}));
    // A part of an array is only a sample of the pattern, so it gets the room to be read.
    const u32 count = request.range.size() <= fit ? request.range.size() : std::clamp(std::bit_floor(fit / 3), 8U, 32U);
    return {request.range.begin, request.range.begin + count};
}

Wires::Wires(Sheet& sheet, Range wires) : range(wires), plot(sheet.area), sheet_(sheet) {
    const double numberWidth = textWidth(QString(grouped(range.end).size(), u'0'), Face::Regular, 11);
    const QRectF numbers = takeLeft(plot, numberWidth + 1, 6);
    const bool grouping =
        std::ranges::any_of(sheet.outline.passes, [](const PassInfo& pass) { return !pass.group.empty(); });
    const double line = plot.height() >= 300 ? 17 : 13;
    groupBand = takeTop(plot, grouping && plot.height() >= 120 ? line + 2 : 0);
    passBand = takeTop(plot, plot.height() >= 80 ? line : 0, 1);
    pitch = std::min(plot.height() / range.size(), 72.0);
    plot.setHeight(pitch * range.size());
    typeSize = sheet.labels.typeFor({plot.width() / 8, pitch - std::max(0.5, (pitch - 12) * 0.3)}, 18);
    chipWidth = typeSize > 0 ? std::max(sheet.labels.widest(), 1.0) * typeSize + 8 : std::clamp(pitch, 6.0, 12.0);
    sheet.scene.axis = {plot, range, true};

    const u32 stride = std::bit_ceil(static_cast<u32>(13.2 / pitch) + 1);
    for (u32 wire = range.begin; wire < range.end; wire += stride)
        addWholeLabel(sheet.scene, {numbers.left(), y(wire) - 6.6, numbers.width(), 13.2}, grouped(wire),
                      {11, sheet.theme.muted, Align::Right});
}

double Wires::y(u32 wire) const {
    return wire < range.begin ? plot.top() : std::min(plot.top() + (wire - range.begin + 0.5) * pitch, plot.bottom());
}

void Wires::drawChip(QPointF centre, u32 origin, double strength) const {
    if (origin == none)
        return;
    const double height = typeSize > 0 ? std::min(typeSize * 1.5, pitch - 0.5) : std::min(pitch, chipWidth);
    const QRectF rect = centredWithin(centre, {chipWidth, height}, plot);
    drawKeyCell(sheet_, rect, origin, typeSize, strength, typeSize > 0 && range.size() <= 16 ? 3 : 0);
    if (origin == sheet_.selected() && strength == 1)
        drawSelection(sheet_, rect);
    sheet_.region(rect, {.origin = origin});
}

void Wires::drawHeadings(u32 firstPass, std::span<const std::pair<double, double>> spans) const {
    const Theme& colors = sheet_.theme;
    const auto within = [](const QRectF& band, double left, double right) {
        return QRectF(QPointF(std::max(left, band.left()), band.top()),
                      QPointF(std::min(right, band.right()), band.bottom()));
    };
    const auto infoOf = [&](std::size_t index) -> const PassInfo& { return sheet_.outline.passes[firstPass + index]; };
    // Either all passes in full view have room for their names, or all are numbered.
    bool named = true;
    for (std::size_t index = 0; index < spans.size(); ++index)
        named = named &&
                textWidth(toText(infoOf(index).detail), Face::Bold, 10) + 2 <= spans[index].second - spans[index].first;
    for (std::size_t index = 0, groupStart = 0; index < spans.size(); ++index) {
        const bool current = firstPass + index == sheet_.pass();
        const QRectF space = within(passBand, spans[index].first, spans[index].second);
        const QString name = named ? toText(infoOf(index).detail) : QString::number(firstPass + index);
        if (space.width() > 0) {
            addWholeLabel(
                sheet_.scene, space.adjusted(1, 0, -1, 0), name,
                {12, current ? colors.focus : colors.muted, Align::Centre, current ? Face::Bold : Face::Regular});
            sheet_.region(space.united(within(plot, space.left(), space.right())),
                          {.pass = firstPass + static_cast<u32>(index)});
        }
        const std::string& group = infoOf(index).group;
        if (index + 1 < spans.size() && infoOf(index + 1).group == group)
            continue;
        const QRectF heading = within(groupBand, spans[groupStart].first + 2, spans[index].second - 2);
        groupStart = index + 1;
        if (group.empty() || heading.isEmpty())
            continue;
        addWholeLabel(sheet_.scene, heading.adjusted(0, 0, 0, -2), toText(group),
                      {13, colors.ink, Align::Centre, Face::Bold});
        addLine(sheet_.scene, heading.bottomLeft() - QPointF(0, 1), heading.bottomRight() - QPointF(0, 1),
                {colors.faint, 1});
    }
}

void Wires::explain() const {
    if (range.size() < sheet_.outline.length)
        sheet_.explain(Swatch::Line, sheet_.theme.faint,
                       QStringLiteral("indices %1 to %2 of %3")
                           .arg(grouped(range.begin), grouped(range.end - 1), grouped(sheet_.outline.length)));
}

} // namespace sortscope
