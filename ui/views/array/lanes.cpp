#include "ui/views/array/lanes.h"

#include <algorithm>
#include <cmath>

namespace sortscope {
namespace {

constexpr double widestSlot = 130;

bool anyPassIs(const Outline& outline, std::initializer_list<PassShape> shapes) {
    return std::ranges::any_of(
        outline.passes, [&](const PassInfo& pass) { return std::ranges::find(shapes, pass.shape) != shapes.end(); });
}

double gutterWidth(const Outline& outline, double width) {
    const bool severalLanes = outline.arrays.size() > 1 || anyPassIs(outline, {PassShape::Layers});
    return !severalLanes || width < 420 ? 0 : width < 1100 ? 54 : 70;
}

double asideWidth(const Outline& outline, double width) {
    const bool hasTables =
        outline.hasSamples || anyPassIs(outline, {PassShape::Count, PassShape::Scan, PassShape::Split});
    return hasTables && width >= 560 ? std::min(width * 0.22, 340.0) : 0;
}

std::vector<Lane> chooseLanes(const Outline& outline, const Stage& stage) {
    std::vector<Lane> lanes;
    for (const std::string& name : outline.arrays)
        lanes.push_back({qs(name)});
    Lane tiles{.name = "shared memory", .shared = true};
    for (u32 buffer = 0; buffer < stage.moment.buffers.size(); ++buffer) {
        const BufferInfo& info = stage.moment.buffers[buffer].info;
        if (info.isAside())
            continue;
        const auto lane = std::ranges::find(lanes, qs(info.name), &Lane::name);
        if (info.space == MemorySpace::Shared) {
            tiles.buffers.push_back(buffer);
        } else if (lane != lanes.end()) {
            lane->buffers = {buffer};
            lane->holdsIndices = info.content == Content::Indices;
        }
    }
    if (stage.insidePass() && !tiles.buffers.empty())
        lanes.insert(lanes.begin() + 1, tiles);
    return lanes;
}

} // namespace

double laneWidth(const Outline& outline, double width) {
    return width - 40 - gutterWidth(outline, width) - asideWidth(outline, width);
}

Lanes::Lanes(const Sheet& sheet, const Frame& frame, const Stage& stage)
    : style(sheet.data.request.kind), plot(sheet.area), lanes(chooseLanes(sheet.outline, stage)) {
    const double width = sheet.scene.size.width();
    const Range range = frame.after().range;
    if (const double wanted = asideWidth(sheet.outline, width); wanted > 0)
        aside = takeRight(plot, wanted, 14);
    const double gutterSpace = gutterWidth(sheet.outline, width);
    const double spare = std::max(0.0, plot.width() - gutterSpace - range.size() * widestSlot);
    plot.adjust(spare / 2, 0, -spare / 2, 0);
    gutter = takeLeft(plot, gutterSpace);
    axis = Slots(plot, range);

    const KeyScale& scale = sheet.outline.scale;
    if (scale.least < 0)
        zeroLevel = scale.greatest <= 0 ? 1 : -scale.least / 2 / (scale.greatest / 2 - scale.least / 2);
    if (scale.least == scale.greatest)
        zeroLevel = 0;
    const double spread = stage.greatestLevel - stage.leastLevel;
    if (range.size() < sheet.outline.length && spread > 0 && spread < 0.2) {
        lowestLevel = stage.leastLevel;
        highestLevel = stage.greatestLevel;
        zeroLevel = 0;
    }
    if (!frame.after().summary)
        fitLabels(sheet);
    stack(sheet, stage, frame.after().summary.has_value());
}

void Lanes::fitLabels(const Sheet& sheet) {
    const double laneHeight = plot.height() / lanes.size();
    const int largest = static_cast<int>(std::clamp(laneHeight / (style == ViewKind::Cells ? 4 : 8.5), 11.0, 30.0));
    const auto typeAcross = [&](u32 columns) {
        const double room = columns * axis.pitch();
        return sheet.labels.typeFor({room - std::max(0.0, room - 40) * 0.08, plot.height()}, largest);
    };
    typeSize = typeAcross(1);
    labelsInCells = style == ViewKind::Cells && typeSize > 0;
    if (typeSize > 0)
        return;
    if (typeAcross(2) > 0 && laneHeight >= 90) {
        labelLines = 2;
        typeSize = std::min(typeAcross(2), 13);
        overhang = std::max(0.0, (sheet.labels.widest() * typeSize - axis.pitch()) / 2);
        plot.adjust(overhang, 0, -overhang, 0);
        axis = Slots(plot, axis.range);
        typeSize = std::clamp(typeAcross(2), smallestType, typeSize);
        return;
    }
    while (typeAcross(labelStride) < 10 && labelStride < axis.range.size())
        labelStride *= 2;
    typeSize = std::min(typeAcross(labelStride), 12);
}

void Lanes::stack(const Sheet& sheet, const Stage& stage, bool summarised) {
    const double height = plot.height();
    const auto count = static_cast<double>(lanes.size());
    const bool worksInPlace = anyPassIs(sheet.outline, {PassShape::Layer, PassShape::Layers, PassShape::Partition});
    const bool cramped = height / count < 64;
    const double rulerHeight = height >= 110 ? 15 : 0;
    const double heading = cramped ? 2 : height / count >= 200 ? 20 : 14;
    const double values =
        labelsInCells || typeSize == 0 ? 0 : labelLines * typeSize * lineSpacing + (labelStride > 1 ? 5 : 3);
    const bool roomForNames = !summarised && labelStride == 1 && axis.pitch() >= 13 && !cramped;
    const double gap = summarised ? 8
                                  : std::min(height * (count == 1 && axis.pitch() >= 7 ? 0.24
                                                       : count <= 2                    ? 0.13
                                                                                       : 0.07),
                                             130.0);
    const double lastGap = summarised ? 0 : count == 1 || worksInPlace || stage.insidePass() ? gap : 2;
    const double nameLine = roomForNames ? std::max(15.0, typeSize * 1.1) : 0;
    const double names = !sheet.outline.data().labels.empty() && axis.pitch() >= 28 ? nameLine : 0;

    const double spare = height - rulerHeight - (count - 1) * gap - lastGap - count * (heading + values + names);
    double body = std::max(spare / count, 4.0);
    if (style == ViewKind::Cells && !summarised)
        body = std::min(body, std::clamp(axis.pitch(), 44.0, 96.0));
    const double unused = std::max(0.0, spare - body * count);
    const double widening = std::min(unused / (count + 1), gap * 0.8);

    takeTop(plot, (unused - widening * (lastGap < gap ? count - 1 : count)) / 2);
    QRectF rest = plot;
    ruler = takeTop(rest, rulerHeight);
    for (Lane& lane : lanes) {
        lane.heading = takeTop(rest, heading);
        // A lane of indices pays for its line of them, so that the others do not shift when it comes into use.
        const double indexLine = lane.holdsIndices && names == 0 && body >= 2 * nameLine ? nameLine : 0;
        lane.body = takeTop(rest, body - indexLine);
        lane.values = takeTop(rest, values);
        lane.names = takeTop(rest, names + indexLine);
        lane.below = takeTop(rest, &lane == &lanes.back() && lastGap < gap ? lastGap : gap + widening);
    }
    if (labelsInCells)
        typeSize = sheet.labels.typeFor({axis.pitch(), body - 3}, typeSize);
    // Long names take smaller type, all alike, and are then cut. An index is never cut.
    const int largest = std::max(11, typeSize * 3 / 4);
    nameSize = std::max({typeInRow(sheet.labels.widestName(), largest, {axis.pitch(), nameLine}), largest * 2 / 3, 10});
    indexSize = typeInRow(numberWidth(sheet.outline.length - 1, Face::Bold), largest, {axis.pitch(), nameLine});
}

const Lane* Lanes::laneOf(u32 buffer) const {
    const auto found = std::ranges::find_if(
        lanes, [buffer](const Lane& lane) { return std::ranges::binary_search(lane.buffers, buffer); });
    return found == lanes.end() ? nullptr : &*found;
}

double Lanes::heightOf(const Lane& lane, double level) const {
    // The least key keeps a stub of a bar, and dots need room for their radius.
    const double margin = style == ViewKind::Dots ? std::min(14.0, lane.body.height() / 4) : 0;
    const double stub = zeroLevel > 0 || margin > 0 ? margin : lane.body.height() * 0.07;
    const double headroom = zeroLevel >= 1 && margin == 0 ? lane.body.height() * 0.07 : margin;
    return std::lerp(lane.body.bottom() - stub, lane.body.top() + headroom,
                     std::clamp((level - lowestLevel) / (highestLevel - lowestLevel), 0.0, 1.0));
}

QRectF Lanes::markOf(const Lane& lane, u32 column, const KeyLook& look) const {
    const double pitch = axis.pitch();
    const double centre = std::clamp(axis.centre(column), plot.left() + pitch / 2,
                                     plot.left() + std::max(pitch / 2, plot.width() - pitch / 2));
    if (style == ViewKind::Dots) {
        const double radius = std::min(std::clamp(pitch * 0.3, 1.8, 13.0), lane.body.height() / 4);
        return {centre - radius, heightOf(lane, look.level) - radius, 2 * radius, 2 * radius};
    }
    const double inset = pitch >= 7 ? pitch * (style == ViewKind::Cells ? 0.06 : 0.13) : pitch >= 4.5 ? 0.5 : 0;
    QRectF mark(centre - pitch / 2 + inset, lane.body.top(), pitch - 2 * inset, lane.body.height());
    if (style == ViewKind::Cells)
        return mark.adjusted(0, 0, 0, -std::min(inset + 1, lane.body.height() / 4));
    if (look.kind == KeyKind::Nan || look.kind == KeyKind::Padding)
        return mark;
    const double tip = heightOf(lane, look.level);
    const double base = zeroLevel >= 1  ? lane.body.top()
                        : zeroLevel > 0 ? heightOf(lane, zeroLevel)
                                        : lane.body.bottom();
    mark.setTop(std::min(tip, base));
    mark.setHeight(std::max(std::abs(tip - base), 2.0));
    return mark;
}

} // namespace sortscope
