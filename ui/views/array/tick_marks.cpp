// What all the threads do in one tick: the cells that they load and store, and the keys that they compare.

#include "ui/views/array/links.h"

#include <algorithm>
#include <map>

namespace sortscope {
namespace {

constexpr std::size_t mostTickOutlines = 64;

struct CellInUse {
    Event first;
    bool isStored = false;
    u32 threads = 0;
};

/// By buffer and index, for the lanes and the columns in view.
using CellsInUse = std::map<std::pair<u32, u32>, CellInUse>;

CellsInUse cellsInUse(const ArrayPicture& picture) {
    CellsInUse cells;
    for (const Event& event : picture.stage.tickEvents) {
        if ((event.kind != EventKind::Load && event.kind != EventKind::Store) || !picture.lanes.laneOf(event.buffer) ||
            !picture.lanes.axis.range.contains(picture.stage.column({event.buffer, event.index})))
            continue;
        CellInUse& cell = cells.try_emplace({event.buffer, event.index}, CellInUse{event}).first->second;
        cell.isStored |= event.kind == EventKind::Store;
        cell.threads += event.isBroadcast ? picture.frame.info().launch.threads : 1;
    }
    return cells;
}

QString tagOf(const CellInUse& cell) {
    return cell.threads > 1 ? QString::number(cell.threads) + QChar(u'×') : 'T' + QString::number(cell.first.thread);
}

void drawTickComparisons(const ArrayPicture& picture) {
    const std::vector<Event>& events = picture.stage.tickEvents;
    const auto count = static_cast<std::size_t>(std::ranges::count_if(events, joinsTwoCells));
    for (const Event& event : events) {
        const Lane* lane = picture.lanes.laneOf(event.buffer);
        if (!lane || !joinsTwoCells(event) || event.kind == EventKind::Swap || event.other == none ||
            count > 2 * mostTickOutlines)
            continue;
        const Pen pen{picture.sheet.theme.focus, strokeAmong(count, 2)};
        picture.sheet.scene.add(arcBetween(picture.lanes, *lane, picture.stage.column({event.buffer, event.other}),
                                           picture.stage.column({event.buffer, event.index}), pen));
        picture.sheet.explain(Swatch::Line, pen.color, event.kind == EventKind::Shuffle ? "a shuffle" : "compared");
    }
}

} // namespace

void drawTick(const ArrayPicture& picture) {
    Sheet& sheet = picture.sheet;
    const Lanes& lanes = picture.lanes;
    drawTickComparisons(picture);
    const CellsInUse cells = cellsInUse(picture);
    const bool hasFrames = cells.size() <= mostTickOutlines && lanes.axis.pitch() >= 10;
    double widest = 0;
    for (const auto& [place, cell] : cells)
        widest = std::max(widest, textWidth(tagOf(cell), Face::Bold, 1));
    for (const auto& [place, cell] : cells) {
        const Lane& lane = *lanes.laneOf(place.first);
        const QColor color = cell.isStored ? sheet.theme.action : sheet.theme.focus;
        const QRectF rect = lanes.cellsOf(lane, picture.frame.buffers[place.first].info, place.second);
        // A store is told from a load by more than its colour.
        if (hasFrames && !rect.isEmpty())
            sheet.scene.add(Box{rect, {}, 3, {color, cell.isStored ? 3.0 : 2.0, !cell.isStored}});
        else if (!rect.isEmpty())
            sheet.scene.add(Box{rect, faded(color, cell.isStored ? 0.45 : 0.25)});
        sheet.explain(!hasFrames      ? Swatch::Fill
                      : cell.isStored ? Swatch::Outline
                                      : Swatch::DashedOutline,
                      color, cell.isStored ? "stored now" : "loaded now");

        // Arcs of comparators need the room, and the owners above name their threads.
        const QRectF space = lanes.axis.cell(picture.stage.column({place.first, place.second}),
                                             {0, lane.below.top() + 1, 1, std::min(lane.below.height() - 2, 17.0)});
        if (const int size = typeInRow(widest, 12, space.size()); size > 0 && picture.stage.comparators.empty())
            addBadge(
                sheet.scene,
                centredWithin(space.center(), {std::min(space.width() - 1, widest * size + 8), space.height()}, space),
                tagOf(cell), size, color);
    }
}

} // namespace sortscope
