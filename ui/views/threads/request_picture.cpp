#include "ui/views/threads/request_picture.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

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

/// What the picture comes to, for the back row.
QString verdictOn(const MemoryRequest& request, const BufferInfo& buffer) {
    if (buffer.space == MemorySpace::Shared)
        return request.ways > 1 ? QStringLiteral("%1-way conflict").arg(request.ways) : "no conflict";
    const auto bytes =
        static_cast<double>(std::set(request.addresses.begin(), request.addresses.end()).size()) * request.bytes;
    return counted(request.cost, "sector") +
           QStringLiteral(", %1% used").arg(100 * bytes / (request.cost * sectorBytes), 0, 'g', 3);
}

/// The lanes of a warp above, and the sectors or banks that they reach below.
class RequestPicture {
public:
    RequestPicture(Sheet& sheet, const MemoryRequest& request, u32 lanes)
        : sheet_(sheet), colors_(sheet.theme), frame_(*sheet.data.frame), request_(request), laneCount_(lanes) {}

    void draw(QRectF space) {
        rowHeight_ = std::clamp(space.height() * 0.15, 13.0, 40.0);
        type_ = static_cast<int>(std::clamp(rowHeight_ * 0.55, 10.0, 18.0));
        names_ = takeLeft(space, space.width() >= 600 ? textWidth("sectors", Face::Regular, type_) + 8 : 0);
        QRectF laneBand = takeTop(space, rowHeight_);
        const double spare = std::max(0.0, laneBand.width() - laneCount_ * 120.0);
        laneBand_ = laneBand.adjusted(spare / 2, 0, -spare / 2, 0);
        lanes_ = Slots(laneBand_, {0, laneCount_});
        drawLanes();
        if (frame_.buffers[request_.buffer].info.space == MemorySpace::Global)
            drawSectors(space);
        else
            drawBanks(space);
    }

private:
    void drawName(const QRectF& band, const QString& name) {
        addWholeLabel(sheet_.scene, {names_.left(), band.top(), names_.width() - 7, band.height()}, name,
                      {type_, colors_.muted, Align::Right});
    }

    void drawLanes() {
        drawName(laneBand_, "index");
        LabelRow indices;
        for (u32 lane = 0; lane < laneCount_; ++lane) {
            const QRectF cell = lanes_.cell(lane, laneBand_);
            const auto part = std::ranges::find(request_.lanes, lane);
            const bool takesPart = part != request_.lanes.end();
            sheet_.scene.add(
                Box{cell.adjusted(1, 0, -1, 0), takesPart ? colors_.wash(colors_.focus, 0.22) : colors_.panel});
            if (!takesPart)
                continue;
            const QString index = QString::number(frame_.events[request_.events[part - request_.lanes.begin()]].index);
            indices.add(cell, cell.width() >= 100 ? QStringLiteral("lane %1: [%2]").arg(lane).arg(index) : index,
                        {type_ + 1, colors_.ink, Align::Centre});
        }
        indices.draw(sheet_.scene);
    }

    /// `part` is an index into the request's lanes.
    void drawLine(std::size_t part, QPointF to, QColor color, std::size_t lines) {
        addLine(sheet_.scene, {lanes_.centre(request_.lanes[part]), laneBand_.bottom()}, to,
                {color, lines <= 8    ? 2
                        : lines <= 32 ? 1.2
                                      : 0.5});
    }

    void drawSectors(QRectF space) {
        const QRectF numbersBand = takeBottom(space, type_ * 1.4);
        const QRectF band = takeBottom(space, rowHeight_ * 1.3);
        drawName(band, "sectors");
        const std::vector<u64> sectors = sectorsTouched(request_.addresses, request_.bytes);
        // Sectors that are not neighbours stand a little apart.
        std::vector<double> starts;
        double units = 0;
        for (std::size_t index = 0; index < sectors.size(); ++index) {
            units += index > 0 && sectors[index] != sectors[index - 1] + 1 ? 0.3 : 0;
            starts.push_back(units++);
        }
        const double pitch = band.width() / std::max(units, 8.0);
        const double left = band.center().x() - units * pitch / 2;
        const bool isWasteful = request_.cost > request_.leastCost;
        const QColor unused = isWasteful ? colors_.wash(colors_.action, 0.3) : colors_.panel;
        LabelRow numbers;
        for (std::size_t index = 0; index < sectors.size(); ++index) {
            const double x = left + starts[index] * pitch;
            sheet_.scene.add(Box{{x + 1, band.top(), pitch - 2, band.height()}, unused, 0, {colors_.muted, 1}});
            numbers.add({x, numbersBand.top(), pitch, numbersBand.height()}, grouped(sectors[index]),
                        {type_, colors_.muted, Align::Centre});
        }
        numbers.draw(sheet_.scene);
        const double bytePitch = std::max(pitch - 6, pitch / 2) / sectorBytes;
        for (std::size_t part = 0; part < request_.addresses.size(); ++part) {
            const u64 address = request_.addresses[part];
            const auto index = std::ranges::lower_bound(sectors, address / sectorBytes) - sectors.begin();
            const QRectF cell(left + starts[index] * pitch + (pitch - bytePitch * sectorBytes) / 2 +
                                  address % sectorBytes * bytePitch,
                              band.top() + 2, request_.bytes * bytePitch, band.height() - 4);
            sheet_.scene.add(Box{cell.width() > 5 ? cell.adjusted(0.5, 0, -0.5, 0) : cell, colors_.focus});
            drawLine(part, {cell.center().x(), band.top()}, colors_.focus, request_.lanes.size());
        }
        sheet_.explain(Swatch::Fill, colors_.focus, "bytes used, of a 32-byte sector");
        if (isWasteful)
            sheet_.explain(Swatch::Fill, unused, "fetched for nothing");
    }

    /// Draws the banks once for each group of lanes that is served together.
    void drawBanks(QRectF space) {
        std::vector<LaneGroup> groups = laneGroups(request_.toShared());
        std::erase_if(groups, [&](const LaneGroup& group) { return group.lanes.begin >= laneCount_; });
        const QRectF summaryBand = takeBottom(space, type_ * 1.4);
        // The words that a bank must give are piled below it, one for each wavefront.
        const double wordHeight = std::min(rowHeight_ * 0.55, (space.height() - rowHeight_) * 0.45 / request_.ways);
        const QRectF piles = takeBottom(space, wordHeight * request_.ways, 1);
        QRectF rest = takeBottom(space, rowHeight_);
        drawName(rest, "bank");
        drawName(piles, "words");
        const double gap = rest.width() / 60;
        const double width = (rest.width() + gap) / groups.size() - gap;
        const u32 banksPerCell = divideUp(request_.bytes, bankBytes);
        const QColor used = colors_.wash(colors_.shared, 0.45);
        LabelRow summaries;
        for (const LaneGroup& group : groups) {
            const QRectF band = takeLeft(rest, width, gap);
            const Slots banks(band, {0, bankCount});
            const u32 stride = std::bit_ceil(static_cast<u32>(std::ceil(1.75 * smallestType / banks.pitch())));
            const int size = stride > 1
                                 ? smallestType
                                 : typeInRow(numberWidth(bankCount, Face::Bold), type_, {banks.pitch(), band.height()});
            for (u32 bank = 0; bank < bankCount; ++bank) {
                const u32 words = group.words[bank];
                const QColor fill = words == 0 ? colors_.panel : words > 1 ? colors_.action : used;
                sheet_.scene.add(
                    Box{banks.cell(bank, band).adjusted(0.5, 0, -0.5, 0), colors_.wash(fill, words > 1 ? 0.45 : 1)});
                for (u32 word = 0; word < words; ++word)
                    sheet_.scene.add(
                        Box{banks.cell(bank, {0, piles.top() + word * wordHeight, 1, wordHeight - (wordHeight >= 3)})
                                .adjusted(0.5, 0, -0.5, 0),
                            fill});
            }
            for (u32 bank = 0; bank < bankCount && size > 0; bank += stride)
                sheet_.scene.add(Text{banks.cell(bank, band).center(), QString::number(bank), size,
                                      group.words[bank] == 0 ? colors_.muted : colors_.ink, Align::Centre,
                                      group.words[bank] == 0 ? Face::Regular : Face::Bold});
            summaries.add(
                banks.span(banks.range, summaryBand),
                QStringLiteral("lanes %1–%2: ").arg(group.lanes.begin).arg(lesser(group.lanes.end, laneCount_) - 1) +
                    (group.wavefronts() == 0 ? "idle" : counted(group.wavefronts(), "wavefront")),
                {type_, group.wavefronts() > 1 ? colors_.action : colors_.muted, Align::Centre, Face::Bold});
            for (std::size_t part = 0; part < request_.lanes.size(); ++part) {
                for (u32 word = 0; word < banksPerCell && group.lanes.contains(request_.lanes[part]); ++word) {
                    const auto bank = static_cast<u32>((request_.addresses[part] / bankBytes + word) % bankCount);
                    drawLine(part, {banks.centre(bank), band.top()},
                             group.words[bank] > 1 ? colors_.action : colors_.focus,
                             request_.lanes.size() * banksPerCell);
                }
            }
        }
        summaries.draw(sheet_.scene);
        sheet_.explain(Swatch::Fill, request_.ways > 1 ? colors_.action : used, "a bank gives one word to a wavefront");
    }

    Sheet& sheet_;
    const Theme& colors_;
    const Frame& frame_;
    const MemoryRequest& request_;
    u32 laneCount_;
    double rowHeight_ = 0;
    int type_ = 0;
    QRectF names_;
    QRectF laneBand_;
    Slots lanes_;
};

} // namespace

void drawRequest(Sheet& sheet, QRectF space, const WarpActivity& warp, const MemoryRequest& request,
                 const QString& which) {
    const Frame& frame = *sheet.data.frame;
    const BufferInfo& buffer = frame.buffers[request.buffer].info;
    const Theme& colors = sheet.theme;
    const bool roomy = space.height() >= 170;
    QRectF heading = takeTop(space, roomy ? 36 : space.width() < 760 && space.height() >= 85 ? 24 : 16, roomy ? 6 : 2);
    const QString verdict = verdictOn(request, buffer);
    const int size = roomy ? 22 : 12;
    if (const double width = textWidth(verdict, Face::Bold, size) + size; width < heading.width() / 3)
        addBadge(sheet.scene, takeRight(heading, width, 12), verdict, size,
                 request.cost > request.leastCost ? colors.action : colors.settled);
    const SourceLine line = frame.lineOf(frame.events[request.events.front()]);
    const QString sentence = which + (line.isKnown() ? ", on line " + QString::number(line.number) : "") +
                             ", modelled: " + describe(request, buffer, !sheet.outline.program);
    addParagraph(sheet.scene, heading, sentence, {typeToWrap(sentence, Face::Regular, 15, heading.size()), colors.ink});
    RequestPicture(sheet, request, static_cast<u32>(warp.touched.size())).draw(space);
}

} // namespace sortscope
