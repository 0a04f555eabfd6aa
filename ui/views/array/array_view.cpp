// Array, Cells and Dots: the buffers of one pass, one lane each, with the elements moving within and between them.

#include "ui/views/array/parts.h"
#include "ui/views/common/gather.h"
#include "ui/views/common/keys.h"
#include "ui/views/common/memo.h"
#include "ui/views/common/strays.h"
#include "ui/views/common/summary.h"

#include <cmath>

namespace sortscope {
namespace {

constexpr double paleSummary = 0.55;

void markStrayElements(const ArrayPicture& picture) {
    const bool moved = picture.sheet.beats.moves >= 0.5;
    const u32 buffer = moved ? picture.frame.target : picture.frame.source;
    const Lanes& lanes = picture.lanes;
    const Lane* lane = lanes.laneOf(buffer);
    if (!lane || picture.stage.insidePass())
        return;
    const BufferState& state = picture.frame.buffers[buffer];
    markStrays(picture.sheet, lane->body, moved ? state.after : state.before, 1, [&](float level) {
        return lanes.style == ViewKind::Cells ? lane->body.center().y() : lanes.heightOf(*lane, level);
    });
}

struct ArrayContent : ViewContent {
    /// Where the followed element stands before and after the pass, for a summary.
    u32 selectedFrom = none;
    u32 selectedTo = none;
    Memo<Cursor, Stage> stages;
    Memo<Cursor, std::optional<MergeTrace>> merges;
    Memo<Cursor, std::optional<StepFlow>> flows;
    Memo<Cursor, std::vector<TableUse>> uses;
    /// A summary has no events, but the searches of its first block are few enough to log.
    std::optional<MergeTrace> summaryMerge;

    void draw(Sheet& sheet) const override {
        const Frame& frame = *sheet.data.frame;
        const auto stage = stages.get(sheet.state.cursor, [&] { return stageAt(frame, sheet.state.cursor); });
        const auto merge = merges.get(sheet.state.cursor, [&] {
            return summaryMerge || !hasTables(sheet.outline) ? summaryMerge
                                                             : traceMerge(frame, stage->moment, sheet.selected());
        });
        const Lanes lanes(sheet, frame, *stage, merge->has_value());
        const ArrayPicture picture{sheet, frame, *stage, lanes};
        if (lanes.lanes.empty())
            return drawWithoutKeys(picture);
        if (frame.info().digitOf)
            sheet.digitPass = &frame.info();
        if (sheet.outline.program && !lanes.tables.isEmpty())
            drawTableBand(picture);
        else if (hasTables(sheet.outline) && (!sheet.digitPass || lanes.aside.isEmpty()))
            drawTables(picture);
        if (sheet.digitPass)
            sheet.explain(Swatch::Ramp, {}, "colour: " + qs(frame.info().group));
        sheet.scene.axis = {lanes.plot, lanes.axis.range};
        drawBackdrop(picture);
        if (frame.after().summary) {
            drawSummaries(picture);
            drawSummaryDividers(picture);
        } else {
            drawLinks(picture);
            drawElements(picture);
            markStrayElements(picture);
        }
        drawMarkers(picture);
        if (const Lane* lane = lanes.laneOf(frame.target); lane && sheet.beats.moves > 0)
            markDifferences(sheet, lanes.axis, lane->body.translated(0, -8), frame.after(), sheet.beats.moves);
        if (!lanes.aside.isEmpty())
            sheet.digitPass ? drawDigitTable(picture) : drawMergeGrid(picture, **merge);
        if (!frame.after().summary)
            explainKeys(sheet, lanes.axis.pitch() >= 11);
    }

    void drawWithoutKeys(const ArrayPicture& picture) const {
        const Sheet& sheet = picture.sheet;
        const auto flow = flows.get(
            sheet.state.cursor, [&] { return traceSteps(picture.frame, picture.stage.moment, picture.stage.block); });
        // Only the band can point at the cells of a finding.
        if (*flow && !sheet.finding && sheet.area.height() >= 120)
            drawStepFlow(picture, **flow);
        else if (!picture.lanes.tables.isEmpty())
            drawTableBand(picture, *uses.get(sheet.state.cursor,
                                             [&] { return findTableUses(picture.frame, picture.stage.moment); }));
    }

    void drawSummaries(const ArrayPicture& picture) const {
        Sheet& sheet = picture.sheet;
        const Frame& frame = picture.frame;
        const SummaryStyle style = picture.lanes.style == ViewKind::Dots ? SummaryStyle::Dots : SummaryStyle::Bars;
        const double t = sheet.beats.moves;
        for (const Lane& lane : picture.lanes.lanes) {
            if (lane.buffers.empty() || lane.shared)
                continue;
            const u32 index = lane.buffers.front();
            const BufferState& buffer = frame.buffers[index];
            if (!buffer.before.summary || !buffer.after.summary)
                continue;
            const bool copies = frame.source != frame.target && picture.isSourceOrTarget(index);
            // What an earlier pass left in the target would only confuse, so the result fades in over nothing.
            const Summary& from = copies && index == frame.target ? *buffer.after.summary : *buffer.before.summary;
            const bool spare =
                !picture.isSourceOrTarget(index) && frame.buffers[frame.target].info.content == buffer.info.content;
            const double strength = spare                   ? paleSummary
                                    : !copies               ? 1
                                    : index == frame.target ? t
                                                            : std::lerp(1.0, paleSummary, t);
            const std::vector<QRgb> tints =
                sheet.digitPass ? digitTints(sheet, frame, copies && index == frame.target) : std::vector<QRgb>();
            drawSummary(sheet, lane.body, from, *buffer.after.summary, t, style, strength, tints);
        }
        explainSummary(sheet, frame.after(), style);
        drawSelected(picture);
    }

    void drawSelected(const ArrayPicture& picture) const {
        Sheet& sheet = picture.sheet;
        const Lanes& lanes = picture.lanes;
        const Lane* from = lanes.laneOf(picture.frame.source);
        const Lane* to = lanes.laneOf(picture.frame.target);
        const double t = sheet.beats.moves;
        if (!from || !to || !lanes.axis.range.contains(t < 0.5 ? selectedFrom : selectedTo))
            return;
        const double level = lookOf(sheet, sheet.selected()).level;
        const auto heightIn = [&](const Lane& lane) {
            return lane.body.bottom() - lane.body.height() * (0.05 + 0.95 * level);
        };
        const QPointF centre(std::lerp(lanes.axis.centre(selectedFrom), lanes.axis.centre(selectedTo), t),
                             std::lerp(heightIn(*from), heightIn(*to), t));
        sheet.scene.add(Disc{centre, 6, sheet.theme.selection, {sheet.theme.background, 2}});
        sheet.explain(Swatch::Dot, sheet.theme.selection, "following " + sheet.labels.text(sheet.selected()));
    }
};

} // namespace

GatheredContent gatherArray(const Gathering& gathering) {
    const ViewRequest& request = gathering.data.request;
    const Viewport viewport =
        viewportFor(request.range, laneWidth(gathering.outline(), gathering.size().width()), request.textScale);
    const bool findsSelected = request.selected != none && request.range.size() > viewport.maxElements;
    auto content = std::make_shared<ArrayContent>();
    if (findsSelected)
        content->selectedFrom =
            gathering.run.locate(request.pass - lesser(request.pass, 1), request.selected, gathering.progress);
    const bool searches = gathering.outline().passes[request.pass].shape == PassShape::Split;
    const Frame& frame = gathering.takeFrame(viewport, searches ? Logging::AtLeastOneBlock : Logging::InView);
    if (const auto* previous = gathering.previousContent<ArrayContent>();
        previous && gathering.previous->frame == gathering.data.frame) {
        content->summaryMerge = previous->summaryMerge;
    } else if (searches && frame.after().summary) {
        content->summaryMerge = traceMerge(frame, momentAt(frame, {frame.pass}), none);
        // A summary cannot be stepped through.
        auto unlogged = std::make_shared<Frame>(frame);
        unlogged->blocks.clear();
        unlogged->steps.clear();
        unlogged->events.clear();
        unlogged->splits.clear();
        gathering.data.frame = std::move(unlogged);
    }
    if (findsSelected)
        content->selectedTo = gathering.run.locate(request.pass, request.selected, gathering.progress);
    return content;
}

} // namespace sortscope
