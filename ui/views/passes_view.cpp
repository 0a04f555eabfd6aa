// All passes: the array after each pass, one row each, as in the text trace.

#include "ui/views/common/gather.h"
#include "ui/views/common/history.h"
#include "ui/views/common/keys.h"
#include "ui/views/common/strays.h"
#include "ui/views/common/summary.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace sortscope {
namespace {

constexpr double labelledRowHeight = 14.5;
/// In a low view, fewer rows that can be read serve better than all of them.
constexpr double readableRowHeight = 19.5;
constexpr double stripRowHeight = 3;
constexpr double summaryRowHeight = 22;
constexpr double tallestRow = 64;
/// What can be labelled in every frame of an animation.
constexpr u32 mostLabelledCells = 1700;
constexpr u32 mostLabelledColumns = 64;

double passGutter(const Outline& outline, double width) {
    if (width < 640)
        return 34;
    double widest = 0;
    for (const PassInfo& pass : std::span(outline.passes).last(lesser(outline.lastPass() + 1, 128)))
        widest = std::max(widest, textWidth(qs(pass.label()), Face::Bold, 12));
    return std::min({widest + 18 + 8 * QString::number(outline.lastPass()).size(), width * 0.18, 200.0});
}

class PassRows {
public:
    PassRows(Sheet& sheet, const History& history) : sheet_(sheet), history_(history), plot_(sheet.area) {
        gutter_ = takeLeft(plot_, passGutter(sheet.outline, sheet.scene.size.width()), 6);
        takeRight(plot_, 4);
        const Row& sample = *history.entries.front().row;
        if (sample.range.size() * 90.0 < plot_.width())
            plot_.setWidth(sample.range.size() * 90.0);
        axis_ = Slots(plot_, sample.range);
        const bool low = plot_.height() < 260;
        if (!low)
            drawRuler(sheet, axis_, takeTop(plot_, 14, 2));

        const bool labelled = !sample.summary && sample.range.size() <= mostLabelledColumns &&
                              sheet.labels.typeFor({labelRoom(), tallestRow}, 20) > 0;
        const double least = sample.summary ? summaryRowHeight
                             : !labelled    ? stripRowHeight
                             : low          ? readableRowHeight
                                            : labelledRowHeight;
        // The names of thin rows reach beyond them.
        if (least < 12)
            plot_.adjust(0, 3, 0, -3);
        u32 count = greater(1, static_cast<u32>(plot_.height() / least));
        if (labelled)
            count = lesser(count, mostLabelledCells / sample.range.size());
        shown_ = windowAround(sheet.pass(), count, history.passes, count / 2);
        pitch_ = std::min(plot_.height() / shown_.size(), sample.summary ? 2 * tallestRow : tallestRow);
        gap_ = pitch_ >= labelledRowHeight ? std::clamp(pitch_ * 0.24, 3.5, 12.0) : pitch_ >= 6 ? 1 : 0;
        if (labelled)
            typeSize_ = sheet.labels.typeFor({labelRoom(), pitch_ - gap_}, 22);
        if (labelled && typeSize_ == 0)
            typeSize_ = smallestType;
        plot_.setHeight(pitch_ * shown_.size());
        sheet.scene.axis = {plot_, sample.range};
        fitNames();
    }

    void draw() {
        const QRectF lit = wholeRow(sheet_.pass());
        sheet_.scene.add(Box{lit, sheet_.theme.wash(sheet_.theme.focus), std::min(4.0, pitch_ / 4)});
        for (u32 pass = shown_.begin; pass < shown_.end; ++pass) {
            sheet_.region(wholeRow(pass), {.pass = pass});
            drawName(pass);
            if (const double strength = strengthOf(pass); strength > 0)
                drawRow(pass, strength);
        }
        // Round a thin row the outline would strike out the pass's name.
        const QRectF outlined = pitch_ >= labelledRowHeight ? lit : lit.adjusted(gutter_.width() + 3, -1, 0, 1);
        sheet_.scene.add(Box{outlined, {}, std::min(4.0, pitch_ / 4), {sheet_.theme.focus, 1.5}});
        for (u32 pass = shown_.begin; pass < shown_.end && strengthOf(pass) > 0; ++pass)
            markStrays(sheet_, cellsOf(pass), *history_.after(pass).row, strengthOf(pass));
        drawFindings();
        drawSelectedPath();
        explain();
    }

private:
    QString nameOf(u32 pass) const {
        const PassInfo& info = sheet_.outline.passes[pass];
        return qs(namesGroups_ ? info.label() : info.detail);
    }

    /// All names take one form and one size: with their groups if that can be read, and else without.
    void fitNames() {
        const int largest = plot_.width() > 700 ? 12 : 11;
        numberWidth_ = textWidth(QString(QString::number(shown_.end).size(), u'0'), Face::Bold, largest) + 1;
        for (const bool groups : {true, false}) {
            namesGroups_ = groups;
            nameSize_ = largest;
            for (u32 pass = shown_.begin; pass < shown_.end; ++pass)
                nameSize_ =
                    typeToFit(nameOf(pass), Face::Bold, nameSize_, {gutter_.width() - numberWidth_ - 11, tallestRow});
            if (nameSize_ > smallestType)
                return;
        }
        nameSize_ = smallestType + 1;
    }

    /// Between a divider and the cells beside it.
    double clearance() const { return std::clamp((axis_.pitch() - 12) * 0.2, 1.0, 7.0); }

    /// A label's gap covers the first few units of the clearance.
    double labelRoom() const { return axis_.pitch() - std::max(0.0, 2 * clearance() - 3); }

    QRectF wholeRow(u32 pass) const {
        return {gutter_.left(), plot_.top() + (pass - shown_.begin) * pitch_, plot_.right() + 4 - gutter_.left(),
                pitch_};
    }

    QRectF cellsOf(u32 pass) const {
        return {plot_.left(), wholeRow(pass).top() + gap_ * 0.35, plot_.width(), pitch_ - gap_};
    }

    double strengthOf(u32 pass) const {
        const double future = sheet_.state.hideFuture ? 0 : 0.25;
        if (pass != sheet_.pass())
            return pass < sheet_.pass() ? 1 : future;
        return sheet_.state.cursor.step ? future : std::lerp(future, 1.0, sheet_.beats.moves);
    }

    void drawName(u32 pass) {
        constexpr double lineHeight = 12;
        const auto stride = static_cast<u32>(std::ceil(lineHeight / pitch_));
        const bool current = pass == sheet_.pass();
        if ((pass + stride - sheet_.pass() % stride) % stride != 0)
            return;
        const QRectF row = wholeRow(pass);
        QRectF space(gutter_.left() + 3, row.center().y() - std::max(pitch_, lineHeight) / 2, gutter_.width() - 3,
                     std::max(pitch_, lineHeight));
        const TextStyle style{nameSize_, current ? sheet_.theme.ink : sheet_.theme.muted, Align::Right,
                              current ? Face::Bold : Face::Regular};
        addWholeLabel(sheet_.scene, takeLeft(space, numberWidth_, 8), QString::number(pass), style);
        if (space.width() > 28)
            addLabel(sheet_.scene, space, nameOf(pass), {style.size, style.color, Align::Left, style.face});
    }

    void drawRow(u32 pass, double strength) {
        const Row& row = *history_.after(pass).row;
        const QRectF band = cellsOf(pass);
        if (row.summary)
            drawSummary(sheet_, band, *row.summary, *row.summary, 1, SummaryStyle::Bars, strength);
        else if (typeSize_ > 0)
            drawCells(pass, band, strength);
        else
            drawStrip(row, band, strength);
        if (row.chunks.size() * 10.0 <= plot_.width())
            drawChunks(row, band, strength);
        markDifferences(sheet_, axis_, band, row, strength);
    }

    void drawCells(u32 pass, const QRectF& band, double strength) {
        const Row& row = *history_.after(pass).row;
        auto chunk = row.chunks.begin();
        for (u32 index = row.range.begin; index < row.range.end; ++index) {
            while (chunk != row.chunks.end() && chunk->range.end <= index)
                ++chunk;
            // Cells close ranks within a chunk and step back from its ends.
            const bool inChunk = chunk != row.chunks.end();
            const double left = inChunk && chunk->range.begin == index ? clearance() : 0.5;
            const double right = inChunk && chunk->range.end == index + 1 ? clearance() : 0.5;
            const u32 origin = row.values[index - row.range.begin];
            const QRectF cell = axis_.cell(index, band);
            drawKeyCell(sheet_, cell.adjusted(left, 0, -right, 0), origin, typeSize_, strength);
            sheet_.region(cell, {.origin = origin, .pass = pass});
        }
    }

    void drawStrip(const Row& row, const QRectF& band, double strength) {
        QImage image(static_cast<int>(row.values.size()), 1, QImage::Format_RGB32);
        auto* pixel = reinterpret_cast<QRgb*>(image.bits());
        for (const u32 origin : row.values) {
            auto [found, added] = colors_.try_emplace(origin);
            if (added)
                found->second = sheet_.outline.isPadding(origin) ? sheet_.theme.rule : lookOf(sheet_, origin).fill;
            *pixel++ = (strength < 1 ? sheet_.theme.wash(found->second, strength) : found->second).rgb();
        }
        sheet_.scene.add(Raster{band, image});
    }

    void drawChunks(const Row& row, const QRectF& band, double strength) {
        const Theme& colors = sheet_.theme;
        for (const Chunk& chunk : row.chunks) {
            const QRectF span = axis_.span(chunk.range, band);
            if (chunk.range.begin > row.range.begin) {
                const QColor ink = typeSize_ > 0 ? colors.ink : row.summary ? colors.muted : colors.background;
                addLine(sheet_.scene, span.topLeft(), span.bottomLeft(),
                        {colors.wash(ink, strength), clearance() >= 4 ? 2.0 : 1});
            }
            if (gap_ < 3 || span.width() < 3 * clearance())
                continue;
            const bool settled = chunk.role == ChunkRole::Settled;
            const double y = band.bottom() + gap_ * 0.28;
            addLine(sheet_.scene, {span.left() + clearance(), y}, {span.right() - clearance(), y},
                    {colors.wash(settled ? colors.settled : colors.muted, strength), settled     ? 2.5
                                                                                     : gap_ >= 7 ? 2
                                                                                                 : 1});
            if (settled)
                sheet_.explain(Swatch::ThickLine, colors.settled, "done");
        }
    }

    /// The cells of a finding, or its whole row if they are not in it.
    void drawFindings() {
        const Outline& outline = sheet_.outline;
        if (!outline.program)
            return;
        for (const Finding& finding : outline.program->findings) {
            if (!finding.isError || !shown_.contains(finding.pass) || strengthOf(finding.pass) == 0)
                continue;
            Range cells = axis_.range;
            if (finding.index && finding.array != none && *finding.index >= 0 && *finding.index < outline.length &&
                std::ranges::find(outline.arrays, outline.program->arrayNames[finding.array]) != outline.arrays.end())
                cells = {static_cast<u32>(*finding.index), static_cast<u32>(*finding.index) + finding.cells};
            if (cells.overlaps(axis_.range))
                sheet_.scene.add(Box{axis_.span(cells, cellsOf(finding.pass)).adjusted(-1, -1, 1, 1),
                                     {},
                                     2,
                                     {sheet_.theme.action, 2.5}});
            sheet_.explain(Swatch::Outline, sheet_.theme.action, "a finding");
        }
    }

    void drawSelectedPath() {
        std::optional<QPointF> last;
        for (u32 pass = shown_.begin; pass < shown_.end && strengthOf(pass) > 0; ++pass) {
            const u32 index = history_.after(pass).selectedAt;
            if (index == none)
                return;
            const QRectF band = cellsOf(pass);
            const double x = axis_.centre(index);
            const double reach = typeSize_ > 0 ? band.height() / 2 : 0;
            if (last)
                addLine(sheet_.scene, *last, {x, band.center().y() - reach}, {sheet_.theme.selection, 2});
            last = QPointF(x, band.center().y() + reach);
            if (axis_.range.contains(index) && typeSize_ > 0)
                drawSelection(sheet_, axis_.cell(index, band).adjusted(2, 1, -2, -1));
            else if (axis_.range.contains(index) && pitch_ >= 8)
                sheet_.scene.add(Disc{*last, 3.5, sheet_.theme.selection, {sheet_.theme.background, 1}});
        }
    }

    void explain() {
        const Row& sample = *history_.entries.front().row;
        if (shown_.size() <= sheet_.outline.lastPass())
            sheet_.remark(QStringLiteral("passes %1 to %2 of %3")
                              .arg(grouped(shown_.begin), grouped(shown_.end - 1), grouped(sheet_.outline.lastPass())));
        if (sample.summary) {
            explainSummary(sheet_, sample, SummaryStyle::Bars);
            return;
        }
        if (gap_ >= 3)
            sheet_.explain(Swatch::Line, sheet_.theme.muted, "one chunk");
        explainKeys(sheet_, typeSize_ > 0);
    }

    Sheet& sheet_;
    const History& history_;
    QRectF plot_;
    QRectF gutter_;
    Slots axis_;
    Range shown_;
    double pitch_ = 0;
    double gap_ = 0;
    /// 0 where keys have no room for labels.
    int typeSize_ = 0;
    int nameSize_ = 0;
    double numberWidth_ = 0;
    bool namesGroups_ = true;
    std::unordered_map<u32, QColor> colors_;
};

struct PassesContent : ViewContent {
    History history;

    void draw(Sheet& sheet) const override { PassRows(sheet, history).draw(); }
};

} // namespace

GatheredContent gatherPasses(const Gathering& gathering) {
    const QSizeF size = gathering.size();
    const Range range = gathering.data.request.range;
    const Viewport viewport = viewportFor(range, size.width() - passGutter(gathering.outline(), size.width()) - 50,
                                          gathering.data.request.textScale, 32);
    const double rowHeight = range.size() > viewport.maxElements ? summaryRowHeight : stripRowHeight;
    const u32 wanted =
        lesser(static_cast<u32>(size.height() / rowHeight), range.size() > viewport.maxElements ? 16 : 96);
    const auto* previous = gathering.previousContent<PassesContent>();
    auto content = std::make_shared<PassesContent>();
    content->history = gatherHistory(gathering, viewport, affordablePasses(gathering, wanted),
                                     previous ? &previous->history : nullptr);
    return content;
}

} // namespace sortscope
