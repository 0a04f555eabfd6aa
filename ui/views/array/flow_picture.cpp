// A block's tables after each of its steps, with lines from what each thread loaded to what it stored.

#include "ui/views/array/parts.h"

#include <algorithm>

namespace sortscope {
namespace {

constexpr double lowestFlowStrip = 25;

class FlowPicture {
public:
    FlowPicture(const ArrayPicture& picture, const StepFlow& flow)
        : picture_(picture), sheet_(picture.sheet), colors_(sheet_.theme), flow_(flow),
          step_(picture.stage.moment.cursor.step) {}

    void draw() {
        QRectF space = sheet_.area;
        const auto count = static_cast<u32>(flow_.strips.size());
        u32 latest = 0;
        for (u32 strip = 0; strip < count; ++strip)
            latest = flow_.strips[strip].values.empty() ? latest : strip;
        const auto fitting = static_cast<u32>((space.height() - 2) / lowestFlowStrip);
        shown_ = windowAround(latest, greater(fitting, 1), {0, count}, fitting - lesser(fitting, 1));
        pitch_ = std::min((space.height() - 15) / std::max(shown_.size() - 0.45, 1.0), 110.0);
        cellHeight_ = std::clamp(pitch_ * 0.54, 14.0, 44.0);
        nameType_ = static_cast<int>(std::clamp(cellHeight_ * 0.75, 11.0, 20.0));
        names_ = takeLeft(space, std::min(widestName() * nameType_ + 10, space.width() * 0.22));
        notes_ =
            takeRight(space, space.width() >= 500 ? textWidth("step 00: 00 stores", Face::Bold, nameType_) : 0, 10);
        space.setWidth(std::min(space.width(), flow_.width * 100.0));
        notes_.moveLeft(space.right() + 10);
        axis_ = Slots(space, {0, flow_.width});
        const Range first = flow_.strips[shown_.begin].columns;
        const QRectF ruler = axis_.span({0, first.size()}, takeTop(space, 15));
        drawRuler(sheet_, Slots(ruler, first), ruler);
        top_ = space.top();
        type_ = typeInRow(widestNumber(), 28, {axis_.pitch() - 2, cellHeight_});

        drawEdges();
        for (u32 strip = shown_.begin; strip < shown_.end; ++strip)
            drawStrip(strip);
        sheet_.explain(Swatch::Fill, colors_.wash(colors_.focus, 0.3), "stored in that step");
        sheet_.explain(Swatch::Line, colors_.focus, "from what the thread had loaded");
        if (picture_.frame.info().launch.blocks > 1)
            sheet_.remark("block " + grouped(flow_.block));
        if (shown_.size() < count)
            sheet_.remark(QStringLiteral("%1 of %2 rows").arg(shown_.size()).arg(count));
    }

private:
    const BufferInfo& infoOf(const StepFlow::Strip& strip) const { return picture_.frame.buffers[strip.buffer].info; }

    QString nameOf(const StepFlow::Strip& strip) const {
        const BufferInfo& info = infoOf(strip);
        return qs(info.name) + (info.rows() > 1 ? QStringLiteral("[%1]").arg(strip.row) : "") +
               (strip.columns.begin != flow_.strips[shown_.begin].columns.begin
                    ? QStringLiteral(" from %1").arg(strip.columns.begin)
                    : "");
    }

    double widestName() const {
        double widest = 0;
        for (const StepFlow::Strip& strip : flow_.strips)
            widest = std::max(widest, textWidth(nameOf(strip), Face::Bold, 1));
        return widest;
    }

    double widestNumber() const {
        std::size_t longest = 2;
        for (const StepFlow::Strip& strip : std::span(flow_.strips).subspan(shown_.begin, shown_.size()))
            for (const u32 value : strip.values)
                longest = std::max(longest, value == none ? 0 : infoOf(strip).tableText(value).size());
        return longest * numberWidth(0, Face::Bold);
    }

    QRectF bandOf(u32 strip) const { return {0, top_ + (strip - shown_.begin) * pitch_, 1, cellHeight_}; }
    QRectF rectOf(StepFlow::Cell cell) const {
        return axis_.cell(cell.column, bandOf(cell.strip)).adjusted(1, 0, -1, 0);
    }

    void drawEdges() {
        for (const bool isNew : {false, true}) {
            const auto count = static_cast<std::size_t>(std::ranges::count(flow_.edges, isNew, &StepFlow::Edge::isNew));
            for (const StepFlow::Edge& edge : flow_.edges) {
                if (edge.isNew != isNew || !shown_.contains(edge.from.strip) || !shown_.contains(edge.to.strip))
                    continue;
                const QRectF from = rectOf(edge.from);
                const QRectF to = rectOf(edge.to);
                const QColor color =
                    !isNew ? colors_.faint : faded(step_ ? colors_.action : colors_.focus, sheet_.beats.pairs);
                addLine(sheet_.scene, {from.center().x(), from.bottom()}, {to.center().x(), to.top()},
                        {color, count > 400      ? 0.5
                                : isNew && step_ ? 2
                                                 : 1.4});
            }
        }
    }

    void drawStrip(u32 index) {
        const StepFlow::Strip& strip = flow_.strips[index];
        const QRectF band = bandOf(index);
        const bool isNow = step_ == strip.step;
        const bool isKnown = !strip.values.empty() && (strip.step == none || (step_ && !isNow) ||
                                                       !flow_.litCells.empty() || sheet_.beats.moves >= 0.5);
        const QColor ink = infoOf(strip).space == MemorySpace::Shared ? colors_.shared : colors_.ink;
        addLabel(sheet_.scene, {names_.left(), band.top(), names_.width() - 8, band.height()}, nameOf(strip),
                 {nameType_, isKnown ? ink : colors_.faint, Align::Left, Face::Bold});
        if (strip.step != none && isKnown)
            addWholeLabel(
                sheet_.scene, {notes_.left(), band.top(), notes_.width(), band.height()},
                "step " + grouped(strip.step + 1) + ": " + counted(std::ranges::count(strip.isWritten, true), "store"),
                {nameType_, isNow ? colors_.action : colors_.muted, Align::Left, isNow ? Face::Bold : Face::Regular});
        for (u32 column = 0; column < strip.columns.size(); ++column) {
            const StepFlow::Cell cell{index, column};
            const u32 value = isKnown ? strip.values[column] : none;
            const bool isWritten = isKnown && strip.isWritten[column];
            const bool isLit = std::ranges::binary_search(flow_.litCells, cell);
            const QColor fill = isLit           ? colors_.focus
                                : isWritten     ? colors_.wash(isNow ? colors_.action : colors_.focus, 0.3)
                                : value == none ? colors_.wash(colors_.panel, 0.5)
                                                : colors_.panel;
            sheet_.scene.add(Box{rectOf(cell), fill});
            if (value != none && type_ > 0)
                addWholeLabel(sheet_.scene, rectOf(cell), qs(infoOf(strip).tableText(value)),
                              {type_,
                               isLit                             ? Theme::inkOn(fill)
                               : isWritten || strip.step == none ? colors_.ink
                                                                 : colors_.muted,
                               Align::Centre, isWritten ? Face::Bold : Face::Regular});
        }
    }

    const ArrayPicture& picture_;
    Sheet& sheet_;
    const Theme& colors_;
    const StepFlow& flow_;
    std::optional<u32> step_;
    Range shown_;
    QRectF names_;
    QRectF notes_;
    Slots axis_;
    double top_ = 0;
    double pitch_ = 0;
    double cellHeight_ = 0;
    int type_ = 0;
    int nameType_ = 0;
};

} // namespace

void drawStepFlow(const ArrayPicture& picture, const StepFlow& flow) {
    FlowPicture(picture, flow).draw();
}

} // namespace sortscope
