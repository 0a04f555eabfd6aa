#include "ui/views/threads/request_picture.h"

#include <algorithm>

namespace sortscope {
namespace {

QString describe(const MemoryRequest& request, const BufferInfo& buffer) {
    const char* verb = request.kind == EventKind::Load    ? "a load from "
                       : request.kind == EventKind::Store ? "a store to "
                                                          : "an addition to ";
    const QString what = verb + toText(buffer.name) + QStringLiteral(" (%1-byte cells)").arg(buffer.cellBytes);
    const bool wasteful = request.cost > request.leastCost;
    if (buffer.space == MemorySpace::Global)
        return what + " takes " + counted(request.cost, "sector") +
               (wasteful ? QStringLiteral(", where %1 would hold the bytes").arg(request.leastCost)
                         : ", the least possible");
    if (request.cost == 1)
        return what + " has no bank conflict";
    return what + " has conflict degree " + QString::number(request.cost) +
           (wasteful ? QStringLiteral(", where %1 is possible").arg(request.leastCost)
                     : ", the least for so many bytes");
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
    for (std::size_t index = 0; index < sectors.size(); ++index) {
        const double x = left + starts[index] * pitch;
        sheet.scene.add(
            Box{{x + 0.5, band.top(), pitch - 1, band.height()}, sheet.theme.panel, 0, {sheet.theme.muted, 1}});
        addWholeLabel(sheet.scene, {x + 1, names.top(), pitch - 2, names.height()},
                      (pitch > 100 ? "sector " : "") + grouped(sectors[index]), {11, sheet.theme.muted, Align::Centre});
    }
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

std::vector<double> drawBanks(Sheet& sheet, const QRectF& band, const QRectF& names, const MemoryRequest& request,
                              u32 cellBytes) {
    const Theme& colors = sheet.theme;
    const std::vector<u32> words = wordsPerBank(request.addresses, cellBytes);
    const Slots banks(band, {0, bankCount});
    for (u32 bank = 0; bank < bankCount; ++bank) {
        const QColor fill = words[bank] == 0                  ? colors.panel
                            : words[bank] > request.leastCost ? colors.action
                                                              : colors.wash(colors.shared, 0.4);
        const QRectF cell = banks.cell(bank, band).adjusted(0.5, 0, -0.5, 0);
        sheet.scene.add(Box{cell, fill});
        if (words[bank] > 0)
            addWholeLabel(sheet.scene, cell, QString::number(words[bank]),
                          {13, Theme::inkOn(fill), Align::Centre, Face::Bold});
    }
    drawRuler(sheet, banks, names);
    sheet.explain(Swatch::Fill, colors.wash(colors.shared, 0.4), "bank, with its distinct words");
    if (request.cost > request.leastCost)
        sheet.explain(Swatch::Fill, colors.action, "conflict");
    std::vector<double> xs;
    xs.reserve(request.addresses.size());
    for (const u64 address : request.addresses)
        xs.push_back(banks.centre(address / bankBytes % bankCount));
    return xs;
}

} // namespace

void drawRequest(Sheet& sheet, QRectF space, const WarpActivity& warp, const MemoryRequest& request,
                 const QString& which) {
    const Frame& frame = *sheet.data.frame;
    const BufferInfo& buffer = frame.buffers[request.buffer].info;
    const Theme& colors = sheet.theme;
    const bool roomy = space.height() >= 170;
    addLabel(sheet.scene, takeTop(space, roomy ? 20 : 15, 2), which + ", modelled: " + describe(request, buffer),
             {roomy ? 15 : 12, colors.ink});
    const double rowHeight = std::clamp(space.height() * 0.2, 13.0, 32.0);
    QRectF laneBand = takeTop(space, rowHeight);
    const QRectF names = takeBottom(space, 13);
    const QRectF memory = takeBottom(space, rowHeight);
    const double spare = std::max(0.0, laneBand.width() - warp.touched.size() * 96.0);
    laneBand.adjust(spare / 2, 0, -spare / 2, 0);

    const std::vector<double> xs = (buffer.space == MemorySpace::Global ? drawSectors : drawBanks)(
        sheet, memory, names, request, buffer.cellBytes);
    const Slots lanes(laneBand, {0, static_cast<u32>(warp.touched.size())});
    for (u32 lane = 0; lane < lanes.range.end; ++lane) {
        const QRectF cell = lanes.cell(lane, laneBand).adjusted(1, 0, -1, 0);
        const auto part = static_cast<std::size_t>(std::ranges::find(request.lanes, lane) - request.lanes.begin());
        sheet.scene.add(Box{cell, part < xs.size() ? colors.wash(colors.focus, 0.22) : colors.panel});
        if (part == xs.size())
            continue;
        const QString index = QString::number(frame.events[request.events[part]].index);
        addWholeLabel(sheet.scene, cell,
                      cell.width() >= 84 ? QStringLiteral("lane %1: [%2]").arg(lane).arg(index) : index,
                      {13, colors.ink, Align::Centre});
        addLine(sheet.scene, {cell.center().x(), cell.bottom()}, {xs[part], memory.top()},
                {colors.focus, strokeAmong(xs.size() * 2, 1.4)});
    }
}

} // namespace sortscope
