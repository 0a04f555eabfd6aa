#include "ui/views/threads/request_picture.h"

#include <algorithm>

namespace sortscope {
namespace {

QString describe(const MemoryRequest& request, const BufferInfo& buffer, bool isBuiltIn) {
    const char* verb = request.kind == EventKind::Load    ? "a load from "
                       : request.kind == EventKind::Store ? "a store to "
                                                          : "an addition to ";
    const QString layout = buffer.space == MemorySpace::Shared && isBuiltIn
                               ? QStringLiteral(", %1 layout").arg(cellLayoutNames[static_cast<u32>(buffer.layout)])
                               : "";
    const QString what = verb + qs(buffer.name) + QStringLiteral(" (%1-byte cells%2)").arg(request.bytes).arg(layout);
    const bool wasteful = request.cost > request.leastCost;
    if (buffer.space == MemorySpace::Global)
        return what + " takes " + counted(request.cost, "sector") +
               (wasteful ? QStringLiteral(", where %1 would hold the bytes").arg(request.leastCost)
                         : ", the least possible");
    const QString takes = what + " takes " + counted(request.cost, "wavefront");
    if (!wasteful)
        return takes + ", with no bank conflict";
    const bool allAlike = request.cost == request.ways * request.leastCost;
    return takes + QStringLiteral(" instead of %1: %2%3-way bank conflict")
                       .arg(request.leastCost)
                       .arg(allAlike ? "" : "up to ")
                       .arg(request.ways);
}

/// Draws the sectors, and returns the x of each lane's cell.
std::vector<double> drawSectors(Sheet& sheet, const QRectF& band, const QRectF& names, const MemoryRequest& request,
                                u32 cellBytes) {
    const std::vector<u64> sectors = sectorsTouched(request.addresses, cellBytes);
    // Sectors that are not neighbours stand a little apart.
    std::vector<double> starts;
    double units = 0;
    for (std::size_t index = 0; index < sectors.size(); ++index) {
        units += index > 0 && sectors[index] != sectors[index - 1] + 1 ? 0.3 : 0;
        starts.push_back(units++);
    }
    const double pitch = std::min(band.width() / units, 280.0);
    const double left = band.center().x() - units * pitch / 2;
    LabelRow numbers;
    for (std::size_t index = 0; index < sectors.size(); ++index) {
        const double x = left + starts[index] * pitch;
        sheet.scene.add(
            Box{{x + 0.5, band.top(), pitch - 1, band.height()}, sheet.theme.panel, 0, {sheet.theme.muted, 1}});
        numbers.add({x, names.top(), pitch, names.height()}, (pitch > 100 ? "sector " : "") + grouped(sectors[index]),
                    {11, sheet.theme.muted, Align::Centre});
    }
    numbers.draw(sheet.scene);
    std::vector<double> xs;
    const double bytePitch = (pitch - 5) / sectorBytes;
    for (const u64 address : request.addresses) {
        const auto index = std::ranges::lower_bound(sectors, address / sectorBytes) - sectors.begin();
        const QRectF cell(left + starts[index] * pitch + 2.5 + address % sectorBytes * bytePitch, band.top() + 3,
                          cellBytes * bytePitch, band.height() - 6);
        sheet.scene.add(Box{cell.width() > 5 ? cell.adjusted(0.5, 0, -0.5, 0) : cell, sheet.theme.focus});
        xs.push_back(cell.center().x());
    }
    sheet.explain(Swatch::Outline, sheet.theme.muted, "32-byte sector, filled where used");
    return xs;
}

/// The 32 banks as one group of lanes finds them. The banks of one cell make one box, since they are used alike.
void drawBanksOfGroup(Sheet& sheet, const Slots& banks, const QRectF& band, const LaneGroup& group, u32 banksPerCell,
                      LabelRow& counts) {
    const Theme& colors = sheet.theme;
    const QColor used = colors.wash(colors.shared, 0.4);
    for (u32 bank = 0; bank < bankCount; bank += banksPerCell) {
        const u32 words = group.words[bank];
        const QColor fill = words == 0 ? colors.panel : words > 1 ? colors.action : used;
        const QRectF box = banks.span({bank, bank + banksPerCell}, band);
        sheet.scene.add(Box{box.adjusted(0.5, 0, -0.5, 0), fill});
        for (u32 inner = bank + 1; inner < bank + banksPerCell; ++inner)
            addLine(sheet.scene, {banks.edge(inner), band.bottom() - band.height() / 6},
                    {banks.edge(inner), band.bottom()}, {colors.background, 1});
        if (words > 0)
            counts.add(box, QString::number(words), {13, Theme::inkOn(fill), Align::Centre, Face::Bold});
    }
    sheet.explain(Swatch::Fill, used,
                  banksPerCell == 1 ? QStringLiteral("bank, with its distinct words")
                                    : QStringLiteral("%1 banks, with their distinct cells").arg(banksPerCell));
    if (group.wavefronts() > 1)
        sheet.explain(Swatch::Fill, colors.action, "conflict");
}

/// Draws the banks once for each group of lanes that is served together, and returns the x of each lane's cell.
std::vector<double> drawBanks(Sheet& sheet, const QRectF& band, const QRectF& names, const MemoryRequest& request,
                              u32 cellBytes, u32 lanes) {
    std::vector<LaneGroup> groups = laneGroups(request.toShared());
    std::erase_if(groups, [&](const LaneGroup& group) { return group.lanes.begin >= lanes; });
    const u32 banksPerCell = divideUp(cellBytes, bankBytes);
    const double gap = band.width() / 80;
    const double width = (band.width() + gap) / groups.size() - gap;
    QRectF rest = band;
    LabelRow counts;
    LabelRow summaries;
    std::vector<double> xs;
    for (const LaneGroup& group : groups) {
        const Slots banks(takeLeft(rest, width, gap), {0, bankCount});
        drawBanksOfGroup(sheet, banks, band, group, banksPerCell, counts);
        const QString served =
            QStringLiteral("lanes %1–%2: ").arg(group.lanes.begin).arg(lesser(group.lanes.end, lanes) - 1) +
            (group.wavefronts() == 0 ? "idle" : counted(group.wavefronts(), "wavefront"));
        if (banksPerCell == 1)
            drawRuler(sheet, banks, names);
        else
            summaries.add(banks.span(banks.range, names), (width >= 260 ? "banks 0–31 for " : "") + served,
                          {12, sheet.theme.muted, Align::Centre});
        while (xs.size() < request.lanes.size() && group.lanes.contains(request.lanes[xs.size()])) {
            const auto bank = static_cast<u32>(request.addresses[xs.size()] / bankBytes % bankCount);
            xs.push_back(banks.span({bank, bank + banksPerCell}, band).center().x());
        }
    }
    counts.draw(sheet.scene);
    summaries.draw(sheet.scene);
    return xs;
}

} // namespace

void drawRequest(Sheet& sheet, QRectF space, const WarpActivity& warp, const MemoryRequest& request,
                 const QString& which) {
    const Frame& frame = *sheet.data.frame;
    const BufferInfo& buffer = frame.buffers[request.buffer].info;
    const Theme& colors = sheet.theme;
    const bool roomy = space.height() >= 170;
    const SourceLine line = frame.lineOf(frame.events[request.events.front()]);
    addLabel(sheet.scene, takeTop(space, roomy ? 20 : 15, 2),
             which + (line.isKnown() ? ", on line " + QString::number(line.number) : "") +
                 ", modelled: " + describe(request, buffer, !sheet.outline.program),
             {roomy ? 15 : 12, colors.ink});
    const double rowHeight = std::clamp(space.height() * 0.2, 13.0, 32.0);
    QRectF laneBand = takeTop(space, rowHeight);
    const QRectF names = takeBottom(space, roomy ? 18 : 13);
    const QRectF memory = takeBottom(space, rowHeight);
    const double spare = std::max(0.0, laneBand.width() - warp.touched.size() * 96.0);
    laneBand.adjust(spare / 2, 0, -spare / 2, 0);

    const Slots lanes(laneBand, {0, static_cast<u32>(warp.touched.size())});
    const std::vector<double> xs = buffer.space == MemorySpace::Global
                                       ? drawSectors(sheet, memory, names, request, request.bytes)
                                       : drawBanks(sheet, memory, names, request, request.bytes, lanes.range.end);
    LabelRow indices;
    for (u32 lane = 0; lane < lanes.range.end; ++lane) {
        const QRectF cell = lanes.cell(lane, laneBand).adjusted(1, 0, -1, 0);
        const auto part = static_cast<std::size_t>(std::ranges::find(request.lanes, lane) - request.lanes.begin());
        sheet.scene.add(Box{cell, part < xs.size() ? colors.wash(colors.focus, 0.22) : colors.panel});
        if (part == xs.size())
            continue;
        const QString index = QString::number(frame.events[request.events[part]].index);
        indices.add(lanes.cell(lane, laneBand),
                    cell.width() >= 84 ? QStringLiteral("lane %1: [%2]").arg(lane).arg(index) : index,
                    {13, colors.ink, Align::Centre});
        addLine(sheet.scene, {cell.center().x(), cell.bottom()}, {xs[part], memory.top()},
                {colors.focus, strokeAmong(xs.size() * 2, 1.4)});
    }
    indices.draw(sheet.scene);
}

} // namespace sortscope
