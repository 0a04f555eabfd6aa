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
    if (outline.program && width >= 420) {
        double widest = 66;
        const std::span names = outline.program->arrayNames;
        for (const std::string& name : names.first(std::min<std::size_t>(names.size(), 32)))
            widest = std::max(widest, textWidth(qs(name), Face::Bold, 14));
        return std::min(widest + 10, width * 0.12);
    }
    const bool severalLanes = outline.arrays.size() > 1 || anyPassIs(outline, {PassShape::Layers});
    return !severalLanes || width < 420 ? 0 : width < 1100 ? 54 : 70;
}

/// A program's frame has all of its arrays, whether the launch uses them or not.
bool isLeftAlone(const Frame& frame, const Stage& stage, u32 buffer) {
    if (stage.isUsed[buffer])
        return false;
    const Row& row = frame.buffers[buffer].after;
    return !frame.events.empty() || (!row.summary && std::ranges::count(row.values, none) == std::ssize(row.values));
}

bool stepTouches(const Frame& frame, u32 step, const Lane& lane) {
    const Range events = frame.steps[step].events;
    return std::ranges::any_of(std::span(frame.events).subspan(events.begin, events.size()),
                               [&](const Event& event) { return event.buffer == lane.buffers.front(); });
}

std::vector<Lane> chooseLanes(const Sheet& sheet, const Frame& frame, const Stage& stage) {
    const std::vector<BufferState>& buffers = stage.moment.buffers;
    std::vector<Lane> lanes;
    for (const std::string& name : sheet.outline.arrays)
        lanes.push_back({qs(name)});
    const u32 marked = sheet.finding ? sheet.finding.mark.buffer : none;
    std::vector<Lane> tiles;
    for (u32 buffer = 0; buffer < buffers.size() && !lanes.empty(); ++buffer) {
        const BufferInfo& info = buffers[buffer].info;
        const bool isShared = info.space == MemorySpace::Shared;
        if (info.isAside() ||
            (isShared && !stage.insidePass() && (marked == none || buffers[marked].info.name != info.name)))
            continue;
        if (sheet.outline.program && !isShared && buffer != marked && isLeftAlone(frame, stage, buffer))
            continue;
        std::vector<Lane>& group = isShared ? tiles : lanes;
        const QString name = isShared && !sheet.outline.program ? "shared memory" : qs(info.name);
        auto lane = std::ranges::find(group, name, &Lane::name);
        if (lane == group.end())
            lane = group.insert(lane, {.name = name, .shared = isShared});
        lane->buffers.push_back(buffer);
        lane->holdsIndices = !isShared && info.content == Content::Indices;
    }
    // While a step works on the tiles alone, they need the room.
    for (Lane& lane : lanes)
        if (!tiles.empty() && stage.insidePass() && !lane.isIdle() &&
            !stepTouches(frame, *stage.moment.cursor.step, lane))
            lane.weight = 0.4;
    lanes.insert(lanes.begin() + !lanes.empty(), tiles.begin(), tiles.end());
    return lanes;
}

} // namespace

bool isTableInSight(const Stage& stage, u32 buffer) {
    const BufferState& state = stage.moment.buffers[buffer];
    const auto isTouched = [&] {
        const auto events = stage.moment.played.subspan(stage.moment.events.begin, stage.moment.events.size());
        return stage.insidePass() && std::ranges::find(events, buffer, &Event::buffer) != events.end();
    };
    return state.info.isAside() && !state.after.values.empty() && (!state.info.isOnlyConsulted || isTouched()) &&
           (state.info.space == MemorySpace::Global || (stage.insidePass() && state.info.block == stage.block));
}

bool hasTables(const Outline& outline) {
    return !outline.program &&
           (outline.hasSamples || anyPassIs(outline, {PassShape::Count, PassShape::Scan, PassShape::Split}));
}

double laneWidth(const Outline& outline, double width) {
    return width * (hasTables(outline) ? 0.7 : 1) - 40 - gutterWidth(outline, width);
}

Lanes::Lanes(const Sheet& sheet, const Frame& frame, const Stage& stage, bool hasGrid)
    : style(sheet.data.request.kind), plot(sheet.area), lanes(chooseLanes(sheet, frame, stage)), bounds_(sheet.area) {
    const double width = sheet.scene.size.width();
    const Range range = frame.after().range;
    if (hasTables(sheet.outline))
        placeTables(sheet, frame, stage, hasGrid);
    const double gutterSpace = gutterWidth(sheet.outline, width);
    if (lanes.empty()) {
        gutter = takeLeft(plot, gutterSpace);
        tables = plot;
        return;
    }
    const double spare = std::max(0.0, plot.width() - gutterSpace - range.size() * widestSlot);
    plot.adjust(spare / 2, 0, -spare / 2, 0);
    gutter = takeLeft(plot, gutterSpace);
    // Tiles that have no place under the keys join the tables inside a pass.
    u32 lines = sheet.outline.tableLines;
    for (const BufferState& buffer : stage.moment.buffers)
        if (sheet.outline.program && stage.insidePass() && buffer.info.content == Content::Samples &&
            buffer.info.block == stage.block)
            lines += divideUp(buffer.info.length, 32);
    if (lines > 0 && plot.height() >= 170)
        tables = takeBottom(plot, std::min(lines * 50.0, plot.height() * 0.42), 6);
    takeTop(plot, ownerBandHeight(sheet.outline, sheet.area.height(), frame.after().summary.has_value()));
    makeRoomOutside(sheet.outline, range);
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
    stack(sheet, frame, stage);
}

u32 Lanes::lanesInUse() const {
    return greater(1, static_cast<u32>(lanes.size() - std::ranges::count(lanes, true, &Lane::isIdle)));
}

void Lanes::placeTables(const Sheet& sheet, const Frame& frame, const Stage& stage, bool hasGrid) {
    u32 count = 0;
    for (u32 buffer = 0; buffer < frame.buffers.size(); ++buffer)
        count += isTableInSight(stage, buffer);
    const double width = plot.width();
    const double height = plot.height();
    if (width < 440 || height < 90)
        return;
    // Where no key moves, the tables or the grid are what the pass is about.
    const bool areSubject = !movesElements(frame.info().shape);
    const bool hasRoomBelow = areSubject && lanesInUse() == 1 && height >= 150;
    if (frame.info().digitOf) {
        const double share = areSubject && frame.after().summary ? 0.6 : 0.42;
        aside = takeRight(plot, std::min(width * share, 150.0 + 70 * frame.info().bucketNames.size()), 16);
    } else if (hasGrid && (areSubject || stage.insidePass() || width >= 640)) {
        aside = takeRight(plot,
                          areSubject ? std::min(width * 0.5, std::max(height * 1.5, 440.0))
                                     : std::min(width * (stage.insidePass() ? 0.34 : 0.28), height * 1.2),
                          16);
        if (count > 0 && hasRoomBelow)
            tables = takeBottom(plot, std::clamp(height * 0.27, 40.0, 110.0), 12);
        else if (count > 0 && height >= 170)
            tables = takeBottom(aside, std::clamp(height * 0.2, 44.0, 110.0), 6);
    } else if (count > 0 && hasRoomBelow) {
        tables = takeBottom(plot, height * (count > 2 ? 0.52 : 0.4), 8);
        takeLeft(tables, gutterWidth(sheet.outline, sheet.scene.size.width()));
    } else if (count > 0) {
        tables = takeRight(plot, width * (areSubject ? 0.42 : count > 3 ? 0.36 : 0.26), 16);
    }
}

void Lanes::makeRoomOutside(const Outline& outline, Range range) {
    outsideWidth_ = std::min(std::max(plot.width() / (range.size() + 1), 46.0), plot.width() / 4);
    std::array<bool, 2> isUsed{};
    for (const Finding& finding : outline.program ? std::span(outline.program->findings) : std::span<const Finding>())
        if (finding.kind == FindingKind::OutOfBounds && finding.index && finding.pass != none)
            isUsed[*finding.index >= 0] = true;
    plot.adjust(isUsed[0] * outsideWidth_, 0, isUsed[1] * -outsideWidth_, 0);
}

void Lanes::fitLabels(const Sheet& sheet) {
    const double laneHeight = plot.height() / lanesInUse();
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

void Lanes::stack(const Sheet& sheet, const Frame& frame, const Stage& stage) {
    const bool summarised = frame.after().summary.has_value();
    const auto count = static_cast<double>(lanesInUse());
    const double idleHeight = plot.height() >= 130 ? 20 : 0;
    const double height = plot.height() - std::max(0.0, lanes.size() - count) * idleHeight;
    // Arcs hang below the last lane.
    const PassShape shape = frame.info().shape;
    const bool hasArcs =
        lanes.size() == 1 ||
        (count == 1 ? movesElements(shape)
                    : anyPassIs(sheet.outline, {PassShape::Layer, PassShape::Layers, PassShape::Partition}));
    const bool cramped = height / count < 64;
    const double rulerHeight = height >= 110 ? 15 : 0;
    const double heading = cramped ? 2 : height / count >= 200 ? 20 : 14;
    const double values =
        labelsInCells || typeSize == 0 ? 0 : labelLines * typeSize * lineSpacing + (labelStride > 1 ? 5 : 3);
    const bool roomForNames = !summarised && labelStride == 1 && axis.pitch() >= 13 && !cramped;
    const double gap = summarised ? 8
                                  : std::min(height * (count == 1 && hasArcs && axis.pitch() >= 7 ? 0.24
                                                       : count <= 2                               ? 0.13
                                                                                                  : 0.07),
                                             130.0);
    const double lastGap = summarised ? 0 : hasArcs || stage.insidePass() ? gap : 2;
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
    const bool weighs = style != ViewKind::Cells;
    double weights = 0;
    for (const Lane& lane : lanes)
        weights += lane.isIdle() ? 0 : lane.weight;
    u32 placed = 0;
    for (Lane& lane : lanes) {
        if (lane.isIdle()) {
            lane.heading = takeTop(rest, idleHeight);
            lane.body = lane.values = lane.names = lane.below = takeTop(rest, 0);
            continue;
        }
        if (placed++ == 0)
            ruler = takeTop(rest, rulerHeight);
        lane.heading = takeTop(rest, heading);
        const double own = weighs ? body * count * lane.weight / weights : body;
        // A lane of indices pays for its line of them, so that the others do not shift when it comes into use.
        const double indexLine = lane.holdsIndices && names == 0 && own >= 2 * nameLine ? nameLine : 0;
        lane.body = takeTop(rest, own - indexLine);
        lane.values = takeTop(rest, values);
        lane.names = takeTop(rest, names + indexLine);
        lane.below = takeTop(rest, placed == lanesInUse() && lastGap < gap ? lastGap : gap + widening);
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

QRectF Lanes::cellsOf(const Lane& lane, const BufferInfo& buffer, std::int64_t index, u32 count) const {
    const double bottom = labelLines * labelStride == 1 ? lane.bottom() : lane.body.bottom() + 1;
    const QRectF band(0, lane.body.top() - 1, 1, bottom - lane.body.top() + 1);
    if (index >= 0 && index < buffer.length) {
        const Range columns{buffer.anchor + static_cast<u32>(index), buffer.anchor + static_cast<u32>(index) + count};
        return columns.overlaps(axis.range) ? axis.span(columns, band) : QRectF();
    }
    const u32 edge = buffer.anchor + (index < 0 ? 0 : buffer.length);
    const double x = axis.edge(edge) + (index < 0 ? -1 : 1) * (outsideWidth_ / 2 + 2);
    return edge < axis.range.begin || edge > axis.range.end
               ? QRectF()
               : centredWithin({x, band.center().y()}, {outsideWidth_ - 6, band.height()}, bounds_);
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
