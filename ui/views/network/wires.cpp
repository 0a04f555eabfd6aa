#include "ui/views/network/wires.h"

#include "ui/views/common/keys.h"

#include <algorithm>
#include <bit>

namespace sortscope {
namespace {

/// Empty if that stretch lies outside the band.
QRectF cutTo(const QRectF& band, double left, double right) {
    return {QPointF(std::max(left, band.left()), band.top()), QPointF(std::min(right, band.right()), band.bottom())};
}

} // namespace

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
    const double widestNumber = textWidth(QString(grouped(range.end).size(), u'4'), Face::Regular, 11);
    const QRectF numbers = takeLeft(plot, widestNumber + 1, 6);
    const bool grouping =
        std::ranges::any_of(sheet.outline.passes, [](const PassInfo& pass) { return !pass.group.empty(); });
    const double line = plot.height() >= 300 ? 17 : 13;
    groupBand = takeTop(plot, grouping && plot.height() >= 120 ? line + 2 : 0);
    passBand = takeTop(plot, plot.height() >= 80 ? line : 0, 1);
    pitch = std::min(plot.height() / range.size(), 72.0);
    plot.setHeight(pitch * range.size());
    typeSize = sheet.labels.typeFor({plot.width() / 8, pitch - std::max(0.5, (pitch - 12) * 0.3)}, 18);
    const u32 last = sheet.outline.length - 1;
    const double widest = std::max({sheet.labels.widest(), sheet.labels.width(last), 1.0});
    chipWidth = typeSize > 0 ? widest * typeSize + std::max(8.0, labelGap * typeSize) : std::clamp(pitch, 6.0, 12.0);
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

void Wires::drawHeadings(u32 firstPass, Spans spans) const {
    drawPassNames(firstPass, spans);
    const auto groupOf = [&](std::size_t index) -> const std::string& {
        return sheet_.outline.passes[firstPass + index].group;
    };
    LabelRow groups;
    for (std::size_t index = 0, start = 0; index < spans.size(); ++index) {
        if (const QRectF column = cutTo(passBand.united(plot), spans[index].first, spans[index].second);
            !column.isEmpty())
            sheet_.region(column, {.pass = firstPass + static_cast<u32>(index)});
        if (index + 1 < spans.size() && groupOf(index + 1) == groupOf(index))
            continue;
        const QRectF heading = cutTo(groupBand, spans[start].first + 2, spans[index].second - 2);
        start = index + 1;
        if (groupOf(index).empty() || heading.isEmpty())
            continue;
        groups.add(heading.adjusted(-2, 0, 2, -2), qs(groupOf(index)),
                   {13, sheet_.theme.ink, Align::Centre, Face::Bold});
        addLine(sheet_.scene, heading.bottomLeft() - QPointF(0, 1), heading.bottomRight() - QPointF(0, 1),
                {sheet_.theme.faint, 1});
    }
    groups.draw(sheet_.scene);
}

void Wires::drawPassNames(u32 firstPass, Spans spans) const {
    const auto detailOf = [&](std::size_t index) { return qs(sheet_.outline.passes[firstPass + index].detail); };
    // Either all passes have room for their names, or they are numbered, as many as fit.
    int size = 12;
    for (std::size_t index = 0; index < spans.size() && size > 0; ++index)
        size = typeInRow(textWidth(detailOf(index), Face::Bold, 1), size,
                         {spans[index].second - spans[index].first, passBand.height()});
    const bool named = size > 0;
    size = named ? size : 11;
    std::vector<QRectF> taken;
    const auto drawName = [&](std::size_t index) {
        const bool current = firstPass + index == sheet_.pass();
        const QRectF visible = cutTo(passBand, spans[index].first, spans[index].second);
        const QString name = named ? detailOf(index) : QString::number(firstPass + index);
        const QRectF space =
            centredWithin(visible.center(),
                          {textWidth(name, Face::Bold, size) + labelGap * size - 0.01, passBand.height()}, passBand);
        if (visible.isEmpty() || (named && space.width() > visible.width()) ||
            std::ranges::any_of(taken, [&](const QRectF& other) { return other.intersects(space); }))
            return;
        taken.push_back(space);
        addWholeLabel(sheet_.scene, space, name,
                      {size, current ? sheet_.theme.focus : sheet_.theme.muted, Align::Centre,
                       current ? Face::Bold : Face::Regular});
    };
    if (const u32 current = sheet_.pass() - firstPass; current < spans.size())
        drawName(current);
    for (std::size_t index = 0; index < spans.size(); ++index)
        drawName(index);
}

void Wires::explain() const {
    if (range.size() < sheet_.outline.length)
        sheet_.remark(QStringLiteral("indices %1 to %2 of %3")
                          .arg(grouped(range.begin), grouped(range.end - 1), grouped(sheet_.outline.length)));
}

} // namespace sortscope
