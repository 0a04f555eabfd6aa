// What is drawn between and over the elements: arcs, arrows, pivots, buckets and one thread's event.

#include "ui/views/array/links.h"

#include "ui/views/common/keys.h"

#include <algorithm>
#include <cmath>

namespace sortscope {
namespace {

/// More arcs or arrows than this are a grey mat that tells nothing.
constexpr std::size_t mostLinks = 260;

double headLength(const Lanes& lanes, double room) {
    return lanes.axis.pitch() < 7 ? 0 : std::min({lanes.axis.pitch() * 0.5, room * 0.4, 12.0});
}

/// A cross for a swap and a ring for none, so that the verdict does not rest on colour.
void drawVerdict(Sheet& sheet, QPointF centre, double radius, bool swapped, double opacity) {
    const Theme& colors = sheet.theme;
    if (!swapped) {
        sheet.scene.add(
            Disc{centre, radius * 0.55, faded(colors.background, opacity), {faded(colors.faint, opacity), 1.5}});
        return;
    }
    sheet.scene.add(Disc{centre, radius, faded(colors.action, opacity)});
    for (const double slant : {-0.42, 0.42}) {
        const QPointF reach(radius * 0.42, radius * slant);
        addLine(sheet.scene, centre - reach, centre + reach, {faded(colors.background, opacity), radius * 0.26});
    }
}

void drawComparators(const ArrayPicture& picture) {
    Sheet& sheet = picture.sheet;
    const Theme& colors = sheet.theme;
    const Lanes& lanes = picture.lanes;
    const std::vector<Event>& comparators = picture.stage.comparators;
    const double verdict = sheet.beats.verdicts;

    // Long arcs crowd each other more than short ones do.
    std::size_t reach = 0;
    for (const Event& event : comparators)
        reach +=
            lesser(greater(event.index, event.other) - lesser(event.index, event.other), lanes.axis.range.size() / 2);
    const std::size_t crowd = std::max(comparators.size(), 4 * reach / lanes.axis.range.size());
    const bool few = crowd <= 48;
    std::vector<std::pair<QPointF, const Event*>> badges;
    for (const bool swapped : {false, true}) {
        const Pen pen{faded(mix(colors.muted, swapped ? colors.action : colors.faint, verdict), sheet.beats.pairs),
                      strokeAmong(crowd, std::lerp(1.7, swapped ? 2.8 : 1.3, verdict))};
        for (const Event& event : comparators) {
            const Lane* lane = lanes.laneOf(event.buffer);
            if (event.outcome != swapped || !lane)
                continue;
            const u32 first = picture.stage.column({event.buffer, event.index});
            const u32 last = picture.stage.column({event.buffer, event.other});
            const Curve arc = arcBetween(lanes, *lane, first, last, pen);
            addArrow(sheet.scene, arc, lanes.axis.range.contains(last) ? headLength(lanes, lane->below.height()) : 0);
            if (few && lanes.axis.pitch() >= 16 && lane->below.height() >= 28)
                badges.emplace_back(arc.at(0.5), &event);
            // Among hairlines, a block under each end marks a swap.
            for (const u32 end : {first, last})
                if (!few && swapped && verdict > 0 && lanes.axis.range.contains(end))
                    sheet.scene.add(
                        Box{lanes.axis.cell(end, {0, lane->below.top(), 1, 3}), faded(colors.action, verdict)});
        }
    }
    for (const auto& [centre, event] : badges)
        if (verdict > 0)
            drawVerdict(sheet, centre, std::min(lanes.axis.pitch() * 0.26, 8.0), event->outcome, verdict);
    if (lanes.axis.pitch() >= 7)
        sheet.explain(Swatch::Arrow, colors.muted,
                      sheet.outline.spec.descending ? "where the smaller key goes" : "where the larger key goes");
    sheet.explain(Swatch::ThickLine, colors.action, "swapped");
    sheet.explain(Swatch::Line, colors.faint, "kept");
}

void drawShuffles(const ArrayPicture& picture) {
    Sheet& sheet = picture.sheet;
    const std::vector<Event>& shuffles = picture.stage.shuffles;
    const Pen pen{faded(sheet.theme.faint, sheet.beats.pairs), strokeAmong(shuffles.size() / 2, 1.3)};
    for (const Event& event : shuffles)
        if (const Lane* lane = picture.lanes.laneOf(event.buffer)) {
            sheet.scene.add(arcBetween(picture.lanes, *lane, picture.stage.column({event.buffer, event.other}),
                                       picture.stage.column({event.buffer, event.index}), pen));
            sheet.explain(Swatch::Line, sheet.theme.faint, "a shuffle");
        }
}

void drawMoveArrows(const ArrayPicture& picture) {
    Sheet& sheet = picture.sheet;
    const Lanes& lanes = picture.lanes;
    const std::vector<Move>& moves = picture.stage.moves;
    const double opacity = sheet.beats.verdicts;
    for (const Move& move : moves) {
        const Lane* fromLane = lanes.laneOf(move.from.buffer);
        const Lane* toLane = lanes.laneOf(move.to.buffer);
        const u32 from = picture.stage.column(move.from);
        const u32 to = picture.stage.column(move.to);
        if (!fromLane || !toLane || from == none || to == none || sheet.outline.isPadding(move.origin))
            continue;
        Pen pen{mix(lookOf(sheet, move.origin).fill, sheet.theme.muted, 0.25), strokeAmong(moves.size() * 6 / 5, 1.6)};
        // Arrows that cross the edge of the zoom all meet there, so they stay in the background.
        const bool whole = lanes.axis.range.contains(from) && lanes.axis.range.contains(to);
        if (!whole)
            pen = {sheet.theme.faint, 0.5};
        const double headScale = lanes.axis.range.contains(to) ? 0.8 : 0;
        if (move.origin == sheet.selected())
            pen = {sheet.theme.selection, 3};
        pen.color = faded(pen.color, opacity);
        if (fromLane == toLane) {
            addArrow(sheet.scene, arcBetween(lanes, *toLane, from, to, pen),
                     headLength(lanes, toLane->below.height()) * headScale);
        } else {
            const bool down = fromLane < toLane;
            const QPointF start(lanes.axis.centre(from), down ? fromLane->bottom() : fromLane->top());
            const QPointF end(lanes.axis.centre(to), down ? toLane->top() - 1 : toLane->bottom());
            const double head =
                moves.size() > 96 ? 0 : headLength(lanes, std::abs(end.y() - start.y()) * 0.6) * headScale;
            addArrow(sheet.scene, dropCurve(start, end, pen), head);
        }
        sheet.explain(Swatch::Arrow, sheet.theme.key(0.6F),
                      toLane->holdsIndices ? "where an index goes" : "where a key moves");
    }
}

void drawPivots(const ArrayPicture& picture) {
    Sheet& sheet = picture.sheet;
    const Lanes& lanes = picture.lanes;
    const QColor color = faded(sheet.theme.shared, picture.pairsOpacity());
    const std::vector<Chunk>& chunks = picture.frame.before().chunks;
    for (const Event& pivot : picture.stage.pivots) {
        const Lane* lane = lanes.laneOf(pivot.buffer);
        const u32 column = picture.stage.column({pivot.buffer, pivot.index});
        const auto chunk = std::ranges::find_if(chunks, [&](const Chunk& each) { return each.range.contains(column); });
        if (!lane || chunk == chunks.end())
            continue;
        const QRectF span = lanes.axis.span(chunk->range, lane->body);
        const double y = lanes.heightOf(*lane, lookOf(sheet, pivot.value).level);
        if (lanes.style != ViewKind::Cells && span.width() >= 12) {
            addLine(sheet.scene, {span.left() + 1, y}, {span.right() - 1, y}, {color, 1.5, true});
            sheet.explain(Swatch::DashedLine, sheet.theme.shared, "pivot");
        }
        // The marker follows the pivot to where the pass has left it.
        const BufferState& buffer = picture.stage.moment.buffers[pivot.buffer];
        const Row& row = sheet.beats.moves < 0.5 ? buffer.before : buffer.after;
        const auto found = std::ranges::find(row.values, pivot.value);
        const u32 now =
            picture.stage.column({pivot.buffer, row.range.begin + static_cast<u32>(found - row.values.begin())});
        if (found == row.values.end() || !lanes.axis.range.contains(now) || lanes.axis.pitch() < 5)
            continue;
        const double opacity = buffer.before.values == buffer.after.values ? 1 : std::abs(2 * sheet.beats.moves - 1);
        const QRectF mark = lanes.markOf(*lane, now, lookOf(sheet, pivot.value));
        sheet.scene.add(Box{mark.adjusted(-1.5, -1.5, 1.5, 1.5), {}, 2, {faded(color, opacity), 2}});
        sheet.explain(Swatch::Outline, sheet.theme.shared, "pivot element");
    }
}

void drawBuckets(const ArrayPicture& picture) {
    Sheet& sheet = picture.sheet;
    const QColor color = faded(sheet.theme.action, picture.pairsOpacity());
    // A digit is shown by its name, which is not its bucket's number when descending. Longer names have no room here.
    const auto nameOf = [&](u32 bucket) {
        const QString name = qs(picture.frame.info().bucketName(bucket));
        return name.front().isDigit() ? name : QString::number(bucket);
    };
    LabelRow names;
    for (const Event& event : picture.stage.buckets) {
        const Lane* lane = picture.lanes.laneOf(event.buffer);
        if (!lane)
            continue;
        const QRectF space = picture.lanes.axis.cell(picture.stage.column({event.buffer, event.index}), lane->heading);
        if (names.add(space, nameOf(event.other), {15, color, Align::Centre, Face::Bold}))
            sheet.explain(Swatch::Digit, sheet.theme.action,
                          picture.frame.info().shape == PassShape::Merge ? "the key's bin" : "the key's bucket");
    }
    names.draw(sheet.scene);
}

void drawCuts(const ArrayPicture& picture) {
    Sheet& sheet = picture.sheet;
    for (const Place cut : picture.stage.cuts) {
        const Lane* lane = picture.lanes.laneOf(cut.buffer);
        if (!lane || picture.stage.cuts.size() > 64)
            return;
        const double x = picture.lanes.axis.edge(picture.stage.column(cut));
        addLine(sheet.scene, {x, lane->top()}, {x, lane->body.bottom()},
                {faded(sheet.theme.focus, sheet.beats.verdicts), 2, true});
        sheet.explain(Swatch::DashedLine, sheet.theme.focus, "where a run is cut");
    }
}

bool isStray(const Event& event) {
    return event.kind == EventKind::StrayLoad || event.kind == EventKind::StrayStore;
}

void drawFindingCells(const ArrayPicture& picture) {
    Sheet& sheet = picture.sheet;
    const FindingMark& mark = sheet.finding.mark;
    const Lane* lane = picture.lanes.laneOf(mark.buffer);
    if (!lane || sheet.finding.nearness == ShownFinding::Elsewhere)
        return;
    const BufferInfo& buffer = picture.frame.buffers[mark.buffer].info;
    const QRectF cells = picture.lanes.cellsOf(*lane, buffer, mark.index, sheet.finding.finding->cells);
    const bool isOutside = mark.index < 0 || mark.index >= buffer.length;
    const std::optional<Event>& event = picture.stage.event;
    if (cells.isEmpty() || (isOutside && event && isStray(*event) && sheet.finding.nearness != ShownFinding::At))
        return;
    if (isOutside)
        drawMissingCell(sheet, cells, mark.index, std::max(picture.lanes.typeSize, 14));
    markFindingCells(sheet, cells);
    // Arrows stop below the labels.
    sheet.finding.cells.setBottom(lane->bottom() + 1);
}

void drawEvent(const ArrayPicture& picture, const Event& event) {
    Sheet& sheet = picture.sheet;
    const Lanes& lanes = picture.lanes;
    const Lane* lane = lanes.laneOf(event.buffer);
    // The finding says more, in the same place.
    if (!lane || (sheet.finding.nearness == ShownFinding::At && sheet.finding.mark.buffer == event.buffer))
        return;
    const BufferInfo& buffer = picture.frame.buffers[event.buffer].info;
    const auto columnOf = [&](u32 index) { return picture.stage.column({event.buffer, index}); };
    const auto frameCell = [&](u32 index) {
        if (lanes.axis.range.contains(columnOf(index)) && index < buffer.length)
            sheet.scene.add(Box{lanes.cellsOf(*lane, buffer, index), {}, 3, {sheet.theme.focus, 2}});
    };
    const double tagHeight = std::min(lane->below.height() - 1, 18.0);
    const auto tag = [&](double x, double y, const QString& text, QColor color) {
        const QSizeF size(textWidth(text, Face::Bold, 12) + 8, tagHeight);
        const QRectF rect = centredWithin({x, y}, size, lane->below);
        if (tagHeight >= 11)
            addBadge(sheet.scene, rect, text, 12, color);
    };

    for (const Event& probe : picture.stage.earlierProbes) {
        sheet.scene.add(
            arcBetween(lanes, *lane, columnOf(probe.index), columnOf(probe.other), {sheet.theme.faint, 1.2, true}));
        sheet.explain(Swatch::DashedLine, sheet.theme.faint, "earlier probes");
    }
    const QString thread = 'T' + QString::number(event.thread);
    if (isStray(event)) {
        const auto index = static_cast<std::int32_t>(event.index);
        if (const QRectF cell = lanes.cellsOf(*lane, buffer, index); !cell.isEmpty()) {
            if (index < 0 || event.index >= buffer.length)
                drawMissingCell(sheet, cell, index, std::max(lanes.typeSize, 14));
            tag(cell.center().x(), lane->below.top(),
                thread + (event.kind == EventKind::StrayLoad ? " loads" : " stores"), sheet.theme.action);
        }
        return;
    }
    frameCell(event.index);
    sheet.explain(Swatch::Outline, sheet.theme.focus,
                  QStringLiteral("thread %1 of block %2").arg(event.thread).arg(event.block));
    const double x = lanes.axis.centre(columnOf(event.index));
    if (event.kind == EventKind::ScanUp || event.kind == EventKind::ScanDown) {
        const bool up = event.kind == EventKind::ScanUp;
        const double otherX = lanes.axis.centre(columnOf(event.other));
        const bool apart = std::abs(otherX - x) >= 34;
        if (apart || lane->below.height() >= 2 * tagHeight + 2)
            tag(otherX, lane->below.top() + (apart ? 0 : 1.5 * tagHeight + 2), up ? "← j" : "i →", sheet.theme.faint);
        tag(x, lane->below.top(), up ? "i →" : "← j", sheet.theme.focus);
    } else if (joinsTwoCells(event)) {
        frameCell(event.other);
        const QColor color = event.kind == EventKind::Swap ? sheet.theme.action : sheet.theme.focus;
        const Curve arc = arcBetween(lanes, *lane, columnOf(event.other), columnOf(event.index), {color, 2.2});
        addArrow(sheet.scene, arc, event.kind == EventKind::Shuffle ? headLength(lanes, lane->below.height()) : 0);
        tag(arc.at(0.5).x(), arc.at(0.5).y(), thread, color);
    } else if (event.kind == EventKind::Comparator) {
        frameCell(event.other);
    } else {
        const char* verb = event.kind == EventKind::Load ? " loads" : event.kind == EventKind::Store ? " stores" : "";
        tag(x, lane->below.top(), thread + verb, sheet.theme.focus);
    }
}

} // namespace

Curve arcBetween(const Lanes& lanes, const Lane& lane, u32 from, u32 to, const Pen& pen) {
    const double y = lane.below.top() + 1;
    const QPointF start(lanes.axis.centre(from), y);
    const QPointF end(lanes.axis.centre(to), y);
    const double span = std::abs(end.x() - start.x());
    const double room = std::max(0.0, lane.below.height() - std::min(10.0, lane.below.height() / 4));
    return hangingArc(start, end, std::min(span * 0.75, room * (0.4 + 0.6 * std::sqrt(span / lanes.axis.width))), pen);
}

bool joinsTwoCells(const Event& event) {
    return event.kind == EventKind::Swap || event.kind == EventKind::Merge || event.kind == EventKind::Search ||
           event.kind == EventKind::Minimum ||
           ((event.kind == EventKind::Shuffle || event.kind == EventKind::Compare) && event.other != none &&
            event.other != event.index);
}

void drawLinks(const ArrayPicture& picture) {
    const Stage& stage = picture.stage;
    if (stage.shuffles.size() <= mostLinks)
        drawShuffles(picture);
    if (!stage.comparators.empty() && stage.comparators.size() <= mostLinks)
        drawComparators(picture);
    else if (stage.moves.size() <= mostLinks && picture.sheet.beats.verdicts > 0)
        drawMoveArrows(picture);
}

void drawMarkers(const ArrayPicture& picture) {
    drawOwners(picture);
    drawPivots(picture);
    drawFindingCells(picture);
    if (picture.frame.after().summary)
        return;
    drawBuckets(picture);
    drawCuts(picture);
    if (picture.stage.event)
        drawEvent(picture, *picture.stage.event);
    else
        drawTick(picture);
}

} // namespace sortscope
