#include "ui/views/array/parts.h"
#include "ui/views/common/chrome.h"

#include <algorithm>
#include <cmath>

namespace sortscope {
namespace {

/// Narrower chunks than this would be all divider.
constexpr double narrowestChunk = 6;

/// The chunks of a lane on their way from one set to another.
class ChunkBands {
public:
    ChunkBands(const ArrayPicture& picture, const Lane& lane)
        : sheet_(picture.sheet), axis_(picture.lanes.axis), lane_(lane),
          labelsInSlots_(picture.lanes.labelLines * picture.lanes.labelStride == 1) {
        const Frame& frame = picture.frame;
        const bool isTarget = lane.buffers.front() == frame.target;
        from_ = legible(frame.before());
        to_ = isTarget ? legible(frame.after()) : from_;
        // Runs that join do so in the first stage. Ranges that split wait for the moves, or they would tell the result.
        const PassShape shape = frame.info().shape;
        const bool settles = std::ranges::find(to_, ChunkRole::Settled, &Chunk::role) != to_.end();
        const bool joins =
            !settles && (shape == PassShape::Layer || shape == PassShape::Layers || shape == PassShape::Merge);
        blend_ = picture.stage.insidePass() ? joins : joins ? sheet_.beats.pairs : sheet_.beats.moves;
        if (!joins && isTarget && frame.source != frame.target) {
            from_ = {};
            blend_ = picture.stage.insidePass() ? 1 : sheet_.beats.verdicts;
            doneness_ = picture.stage.insidePass() ? 0 : sheet_.beats.moves;
        }
        const std::vector<Event>& buckets = picture.stage.buckets;
        headed_ = buckets.empty() || buckets.front().buffer != lane.buffers.front();
    }

    void drawBands() {
        forEachChunk(std::equal_to(), [&](const Chunk& chunk, double opacity) {
            const Theme& colors = sheet_.theme;
            const QRectF span = axis_.span(chunk.range, lane_.panel());
            if (chunk.role == ChunkRole::Settled && doneness_ > 0) {
                opacity *= doneness_;
                sheet_.scene.add(Box{span, faded(colors.wash(colors.settled, 0.12), opacity)});
                sheet_.scene.add(Box{{span.topLeft(), QSizeF(span.width(), 2.5)}, faded(colors.settled, opacity)});
                sheet_.explain(Swatch::ThickLine, colors.settled, "done");
            } else if (chunk.role == ChunkRole::Reverse) {
                sheet_.scene.add(Box{span, faded(mix(colors.panel, colors.rule, 0.45), opacity)});
            }
        });
        // Headings change over half way, so that two never show at once.
        const double opacity = std::ranges::equal(from_, to_) ? 1 : std::abs(2 * blend_ - 1);
        LabelRow names;
        for (const Chunk& chunk : blend_ < 0.5 ? from_ : to_)
            drawHeading(chunk, opacity, names);
        names.draw(sheet_.scene);
    }

    void drawDividers(bool overSummary) {
        const auto sameStart = [](const Chunk& a, const Chunk& b) { return a.range.begin == b.range.begin; };
        const double gap = std::min(axis_.pitch() * 0.2, 7.0);
        forEachChunk(sameStart, [&](const Chunk& chunk, double opacity) {
            if (chunk.range.begin <= axis_.range.begin)
                return;
            const double x = axis_.edge(chunk.range.begin);
            if (gap >= 3)
                addLine(sheet_.scene, {x, lane_.top()}, {x, lane_.body.bottom()},
                        {faded(sheet_.theme.background, opacity), gap});
            addLine(sheet_.scene, {x, lane_.top()},
                    {x, gap >= 3 && labelsInSlots_ ? lane_.bottom() : lane_.body.bottom()},
                    {faded(overSummary || gap < 3 ? sheet_.theme.faint : sheet_.theme.muted, opacity), 1});
        });
    }

private:
    std::span<const Chunk> legible(const Row& row) const {
        return row.chunks.size() * narrowestChunk <= axis_.width ? std::span(row.chunks) : std::span<const Chunk>();
    }

    /// What both sets have stays solid, while the rest dissolves or forms.
    template <class Same, class Visit>
    void forEachChunk(Same same, Visit visit) const {
        const auto has = [&](std::span<const Chunk> chunks, const Chunk& chunk) {
            const auto found = std::ranges::lower_bound(chunks, chunk.range.begin, {},
                                                        [](const Chunk& each) { return each.range.begin; });
            return found != chunks.end() && same(*found, chunk);
        };
        for (const Chunk& chunk : from_)
            if (blend_ < 1 && !has(to_, chunk))
                visit(chunk, 1 - blend_);
        for (const Chunk& chunk : to_)
            if (const double opacity = has(from_, chunk) ? 1 : blend_; opacity > 0)
                visit(chunk, opacity);
    }

    void drawHeading(const Chunk& chunk, double opacity, LabelRow& names) {
        const QRectF space = axis_.span(chunk.range, lane_.heading).adjusted(1, 1, -1, 0);
        const QColor color = faded(sheet_.theme.muted, opacity);
        const bool directed = chunk.role == ChunkRole::Forward || chunk.role == ChunkRole::Reverse;
        if (!headed_ || space.height() < 10)
            return;
        if (!chunk.label.empty()) {
            names.add(space.adjusted(-1, 0, 1, 0), qs(chunk.label), {13, color, Align::Centre, Face::Bold});
        } else if (directed && chunk.range.size() > 1 && space.width() >= 20) {
            const bool rising = (chunk.role == ChunkRole::Forward) != sheet_.outline.spec.descending;
            const QSizeF size(std::min(space.width() - 8, space.height() * 2.2), space.height() * 0.55);
            drawSlope(sheet_.scene, centredWithin(space.center(), size, space), rising,
                      faded(sheet_.theme.faint, opacity));
            sheet_.explain(rising ? Swatch::Rising : Swatch::Falling, sheet_.theme.faint,
                           rising ? "sorts upwards" : "sorts downwards");
        }
    }

    Sheet& sheet_;
    const Slots& axis_;
    const Lane& lane_;
    bool labelsInSlots_;
    std::span<const Chunk> from_;
    std::span<const Chunk> to_;
    double blend_ = 1;
    /// An output is divided before its keys arrive, but is not done until then.
    double doneness_ = 1;
    bool headed_ = true;
};

bool showsChunks(const ArrayPicture& picture, const Lane& lane) {
    return !lane.shared && !lane.buffers.empty() && picture.isSourceOrTarget(lane.buffers.front());
}

QString roleOf(const ArrayPicture& picture, const Lane& lane) {
    const Frame& frame = picture.frame;
    if (lane.shared) {
        const BufferInfo& tile = frame.buffers[lane.buffers.front()].info;
        return !frame.outline->program ? cellLayoutNames[static_cast<u32>(tile.layout)]
               : tile.isRegisters      ? ""
                                       : "shared";
    }
    if (picture.stage.insidePass() && std::ranges::any_of(picture.lanes.lanes, &Lane::shared))
        return "global";
    if (picture.stage.readFrom == picture.stage.writtenTo)
        return {};
    return lane.buffers.front() == picture.stage.readFrom    ? "read"
           : lane.buffers.front() == picture.stage.writtenTo ? "written"
                                                             : "";
}

void drawLaneName(const ArrayPicture& picture, const Lane& lane) {
    Sheet& sheet = picture.sheet;
    QRectF space(picture.lanes.gutter.left(), lane.top(), picture.lanes.gutter.width() - 5, lane.bottom() - lane.top());
    if (space.width() <= 0)
        return;
    const int size = sheet.outline.program ? std::max(11, typeToFit(lane.name, Face::Bold, 14, {space.width(), 20}))
                     : space.width() > 60  ? 13
                                           : 11;
    const QColor color = lane.shared ? sheet.theme.shared : sheet.theme.ink;
    const auto lines = wrapped(lane.name, Face::Bold, size, space.width()).size();
    addParagraph(sheet.scene, takeTop(space, lines * size * lineSpacing, 1), lane.name,
                 {size, color, Align::Left, Face::Bold});
    addLabel(sheet.scene, takeTop(space, size * lineSpacing), roleOf(picture, lane), {size, sheet.theme.muted});
}

void drawIdleLane(const ArrayPicture& picture, const Lane& lane) {
    Sheet& sheet = picture.sheet;
    QRectF band = lane.heading;
    band.setLeft(picture.lanes.gutter.left());
    takeLeft(band, addLabel(sheet.scene, band, lane.name + " (idle)", {12, sheet.theme.faint}), 8);
    if (!band.isEmpty())
        addLine(sheet.scene, {band.left(), band.center().y()}, {band.right(), band.center().y()},
                {sheet.theme.rule, 1});
}

void drawTiles(const ArrayPicture& picture, const Lane& lane) {
    Sheet& sheet = picture.sheet;
    LabelRow names;
    for (const u32 buffer : lane.buffers) {
        const BufferInfo& info = picture.stage.moment.buffers[buffer].info;
        const QRectF span = picture.lanes.axis.span({info.anchor, info.anchor + info.length}, lane.panel());
        if (span.width() < 3)
            continue;
        const QRectF box = span.adjusted(1, 0, -1, 0);
        sheet.scene.add(
            Box{box, sheet.theme.wash(sheet.theme.shared, 0.12), 0, {sheet.theme.wash(sheet.theme.shared, 0.7), 1}});
        names.add({box.topLeft(), QSizeF(box.width(), lane.heading.height())}, "block " + grouped(info.block),
                  {11, sheet.theme.shared, Align::Centre, Face::Bold});
    }
    names.draw(sheet.scene);
    sheet.explain(Swatch::Outline, sheet.theme.shared,
                  picture.frame.buffers[lane.buffers.front()].info.isRegisters ? "what each lane offers in a shuffle"
                                                                               : "a block's tile in shared memory");
}

} // namespace

void drawBackdrop(const ArrayPicture& picture) {
    Sheet& sheet = picture.sheet;
    const bool summarised = picture.frame.after().summary.has_value();
    drawRuler(sheet, picture.lanes.axis, picture.lanes.ruler);
    for (const Lane& lane : picture.lanes.lanes) {
        if (lane.isIdle()) {
            drawIdleLane(picture, lane);
            continue;
        }
        drawLaneName(picture, lane);
        if (lane.shared) {
            drawTiles(picture, lane);
            continue;
        }
        sheet.scene.add(Box{summarised ? lane.heading : lane.panel(), sheet.theme.panel});
        if (showsChunks(picture, lane)) {
            ChunkBands bands(picture, lane);
            bands.drawBands();
            if (!summarised)
                bands.drawDividers(false);
        }
    }
}

void drawSummaryDividers(const ArrayPicture& picture) {
    for (const Lane& lane : picture.lanes.lanes)
        if (showsChunks(picture, lane))
            ChunkBands(picture, lane).drawDividers(true);
}

} // namespace sortscope
