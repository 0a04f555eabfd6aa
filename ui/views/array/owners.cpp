// Which block and which thread own each stretch of the array: two rows of marks above the lanes.

#include "ui/views/array/owners.h"

#include "ui/views/array/parts.h"

#include <algorithm>
#include <set>

namespace sortscope {
namespace {

constexpr u32 severalOwners = none - 1;
constexpr double narrowestOwned = 4;

struct ColumnOwner {
    u32 block = none;
    u32 thread = none;

    bool hasThread() const { return thread < severalOwners; }
};

bool isOnArray(const Frame& frame, const Event& event) {
    return !frame.buffers[event.buffer].info.isAside() && !event.isBroadcast;
}

std::span<const Event> eventsOfStep(const Frame& frame, u32 step) {
    return std::span(frame.events).subspan(frame.steps[step].events.begin, frame.steps[step].events.size());
}

/// Threads that merge into registers write their shares in a later step.
u32 stepThatWritesShares(const Frame& frame, std::optional<u32> current) {
    const auto has = [&](u32 step, EventKind kind) {
        return std::ranges::any_of(eventsOfStep(frame, step),
                                   [&](const Event& event) { return event.kind == kind && isOnArray(frame, event); });
    };
    const auto last = static_cast<u32>(frame.steps.size()) - 1;
    u32 step = current.value_or(last);
    while (!current && step > 0 && !has(step, EventKind::Merge) && !has(step, EventKind::Compare))
        --step;
    while (step < last && !has(step, EventKind::Store))
        ++step;
    return step;
}

std::vector<ColumnOwner> ownersBy(EventKind kind, const Frame& frame, std::span<const Event> events, bool withTiles) {
    const Range view = frame.after().range;
    std::vector<ColumnOwner> owners(view.size());
    for (const Event& event : events) {
        const BufferInfo& buffer = frame.buffers[event.buffer].info;
        if (event.kind != kind || !isOnArray(frame, event) || (!withTiles && buffer.space == MemorySpace::Shared) ||
            !view.contains(buffer.anchor + event.index))
            continue;
        ColumnOwner& owner = owners[buffer.anchor + event.index - view.begin];
        if (owner.block == none)
            owner = {event.block, event.thread};
        else if (owner.block != event.block)
            owner = {severalOwners, severalOwners};
        else if (owner.thread != event.thread)
            owner.thread = severalOwners;
    }
    return owners;
}

std::vector<ColumnOwner> ownersOfColumns(const Frame& frame, std::optional<u32> step) {
    const bool merges = frame.info().shape == PassShape::Merge;
    if (merges)
        step = stepThatWritesShares(frame, step);
    const auto ownersIn = [&](std::span<const Event> events, bool withTiles) {
        std::vector<ColumnOwner> usual =
            ownersBy(merges ? EventKind::Store : EventKind::Load, frame, events, withTiles);
        std::vector<ColumnOwner> other =
            ownersBy(merges ? EventKind::Load : EventKind::Store, frame, events, withTiles);
        // In a rank sort, say, every thread reads every key, but each writes its own.
        const auto owned = [](const std::vector<ColumnOwner>& owners) {
            return std::ranges::count_if(owners, &ColumnOwner::hasThread);
        };
        return owned(other) > 2 * owned(usual) ? other : usual;
    };
    if (step)
        if (std::vector<ColumnOwner> owners = ownersIn(eventsOfStep(frame, *step), true);
            std::ranges::any_of(owners, &ColumnOwner::hasThread))
            return owners;
    return ownersIn(frame.events, false);
}

void addToStretches(std::vector<OwnedStretch>& stretches, const OwnedStretch& next) {
    if (!stretches.empty() && stretches.back().columns.end == next.columns.begin &&
        stretches.back().block == next.block && stretches.back().thread == next.thread)
        stretches.back().columns.end = next.columns.end;
    else
        stretches.push_back(next);
}

/// `noun` is "block" or "thread". Returns false, having drawn nothing, if they are too close to tell apart.
bool drawOwnerRow(const ArrayPicture& picture, const QRectF& row, std::span<const OwnedStretch> stretches,
                  const QString& noun, QColor color) {
    Sheet& sheet = picture.sheet;
    const Slots& axis = picture.lanes.axis;
    if (stretches.empty() || static_cast<double>(stretches.size()) * narrowestOwned > axis.width)
        return false;
    const bool showsWhoActs = picture.stage.event || !picture.stage.tickEvents.empty();
    const auto numberOf = [](const OwnedStretch& each) { return each.thread == none ? each.block : each.thread; };
    const double digits = numberWidth(numberOf(std::ranges::max(stretches, {}, numberOf)), Face::Regular);
    LabelRow names;
    for (const OwnedStretch& stretch : stretches) {
        const QRectF span = axis.span(stretch.columns, row);
        const double inset = std::min(1.0, span.width() / 6);
        const u32 number = numberOf(stretch);
        const QColor fill =
            stretch.isBusy ? color : sheet.theme.wash(color, showsWhoActs || number % 2 == 0 ? 0.16 : 0.3);
        sheet.scene.add(Box{span.adjusted(inset, 0.5, -inset, -0.5), faded(fill, picture.pairsOpacity())});
        const TextStyle style{
            12, faded(stretch.isBusy ? Theme::inkOn(fill) : mix(sheet.theme.ink, color, 0.3), picture.pairsOpacity()),
            Align::Centre};
        // The form depends on the room alone, so that equal stretches are named alike.
        const auto fits = [&](const QString& prefix, int size) {
            return typeInRow(textWidth(prefix, style.face, 1) + digits, 12, {span.width(), 100}) >= size;
        };
        const QString initial(noun.front().toUpper());
        if (fits({}, smallestType))
            names.add(span,
                      (fits(noun + u' ', 12) ? noun + u' '
                       : fits(initial, 12)   ? initial
                                             : QString()) +
                          QString::number(number),
                      style);
    }
    if (picture.pairsOpacity() > 0)
        names.draw(sheet.scene);
    return true;
}

} // namespace

Owners findOwners(const Frame& frame, const Moment& moment) {
    Owners owners;
    const Range view = frame.after().range;
    const auto columns = static_cast<u32>(frame.columnBlocks.size());
    for (u32 column = 0; column < columns; ++column)
        if (frame.columnBlocks[column] != none)
            addToStretches(owners.blocks, {partOf(view, column, columns), frame.columnBlocks[column]});
    if (frame.after().summary || frame.steps.empty())
        return owners;

    std::set<std::pair<u32, u32>> busy;
    if (moment.cursor.tick || moment.cursor.event)
        for (const Event& event : moment.played.subspan(moment.events.begin, moment.events.size()))
            busy.emplace(event.block, event.isBroadcast ? none : event.thread);
    u32 column = view.begin;
    for (const auto [block, thread] : ownersOfColumns(frame, moment.cursor.step)) {
        const Range own{column, column + 1};
        if (block < severalOwners)
            addToStretches(owners.blocks, {own, block});
        if (thread < severalOwners)
            addToStretches(owners.threads,
                           {own, block, thread, busy.contains({block, thread}) || busy.contains({block, none})});
        ++column;
    }
    return owners;
}

double ownerBandHeight(const Outline& outline, double height, bool isSummary) {
    if (!outline.can.step || outline.lastPass() == 0 || height < 130)
        return 0;
    const bool hasBlocks =
        std::ranges::any_of(outline.passes, [](const PassInfo& pass) { return pass.launch.blocks > 1; });
    return (height >= 300 ? 16 : 13) * (hasBlocks && !isSummary && height >= 160 ? 2 : 1);
}

void drawOwners(const ArrayPicture& picture) {
    Sheet& sheet = picture.sheet;
    const Owners& owners = picture.stage.owners;
    const LaunchShape launch = picture.frame.info().launch;
    const bool isSummary = picture.frame.after().summary.has_value();
    const double height = ownerBandHeight(sheet.outline, sheet.area.height(), isSummary);
    QRectF band(picture.lanes.plot.topLeft() - QPointF(0, height), QSizeF(picture.lanes.plot.width(), height));
    if (band.isEmpty() || launch.blocks == 0)
        return;
    const bool hasTwoRows = band.height() > 20;
    bool hasBlocks = false;
    if (hasTwoRows || isSummary || launch.blocks > 1)
        hasBlocks = drawOwnerRow(picture, hasTwoRows ? takeTop(band, band.height() / 2) : band, owners.blocks, "block",
                                 sheet.theme.muted);
    if (hasBlocks && !hasTwoRows)
        return;
    if (drawOwnerRow(picture, band, owners.threads, "thread", sheet.theme.focus))
        sheet.explain(Swatch::Fill, sheet.theme.wash(sheet.theme.focus, 0.3),
                      launch.blocks == 1 && !hasTwoRows ? "owner, in block 0" : "owner");
    else if (isSummary || !owners.threads.empty())
        addWholeLabel(sheet.scene, band,
                      counted(launch.blocks, "block") + " of " + counted(launch.threads, "thread") +
                          ": zoom in to see who owns which keys",
                      {11, sheet.theme.muted, Align::Left});
}

} // namespace sortscope
