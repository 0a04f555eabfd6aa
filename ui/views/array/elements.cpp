#include "ui/views/array/parts.h"
#include "ui/views/common/keys.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace sortscope {
namespace {

/// An element with its labels, at a place or between two.
struct Pose {
    QRectF mark;
    QPointF value;
    /// Empty where the lane has no names.
    QRectF name;
    double labelOpacity = 0;
    bool namedByIndex = false;
};

QRectF between(const QRectF& from, const QRectF& to, double t) {
    return {from.topLeft() + (to.topLeft() - from.topLeft()) * t, from.size() + (to.size() - from.size()) * t};
}

class ElementPainter {
public:
    explicit ElementPainter(const ArrayPicture& picture)
        : sheet_(picture.sheet), stage_(picture.stage), lanes_(picture.lanes), t_(sheet_.beats.moves),
          target_(picture.frame.target) {}

    void draw() {
        if (lanes_.highestLevel - lanes_.lowestLevel < 1 && lanes_.style != ViewKind::Cells)
            sheet_.remark("heights stretched to the keys in view");
        for (const Lane& lane : lanes_.lanes) {
            if (lanes_.style == ViewKind::Array && lanes_.zeroLevel > 0 && lanes_.zeroLevel < 1 &&
                !lane.buffers.empty()) {
                const double y = lanes_.heightOf(lane, lanes_.zeroLevel);
                addLine(sheet_.scene, {lane.body.left(), y}, {lane.body.right(), y}, {sheet_.theme.faint, 1});
            }
            for (const u32 buffer : lane.buffers)
                drawResting(lane, buffer);
        }
        for (const Move& move : stage_.moves)
            drawMoving(move);
        for (const QRectF& mark : selectedMarks_)
            drawSelection(sheet_, mark);
    }

private:
    Pose poseAt(const Lane& lane, u32 column, u32 origin) const {
        Pose pose{lanes_.markOf(lane, column, lookOf(sheet_, origin))};
        const double x = pose.mark.center().x();
        const double line = lanes_.typeSize * lineSpacing;
        const double width = lanes_.typeSize * sheet_.labels.width(origin);
        pose.value = lanes_.labelsInCells ? pose.mark.center()
                                          : QPointF(x, lane.values.bottom() - 1 - line * lanes_.labelLines +
                                                           line * (column % lanes_.labelLines + 0.5));
        const QRectF within = lanes_.plot.adjusted(-4 - lanes_.overhang, 0, 6 + lanes_.overhang, 0);
        const bool fits = x - width / 2 >= within.left() && x + width / 2 <= within.right() &&
                          (lanes_.labelsInCells || pose.value.y() - line / 2 >= lane.values.top());
        pose.labelOpacity = lanes_.typeSize > 0 && fits && column % lanes_.labelStride == lanes_.labelStride / 2;
        pose.name =
            QRectF(x - lanes_.axis.pitch() / 2 + 1, lane.names.top(), lanes_.axis.pitch() - 2, lane.names.height());
        pose.namedByIndex = lane.holdsIndices;
        return pose;
    }

    void drawResting(const Lane& lane, u32 buffer) {
        const BufferState& state = stage_.moment.buffers[buffer];
        // What the target still holds from earlier passes would be mistaken for the output so far.
        const bool hidesStale = stage_.insidePass() && buffer == target_ && buffer != stage_.readFrom;
        for (u32 cell = 0; cell < state.after.values.size(); ++cell) {
            const u32 column = stage_.column({buffer, state.after.range.begin + cell});
            if (!lanes_.axis.range.contains(column))
                continue;
            const u8 fate = stage_.fates[buffer][cell];
            const auto held = [&](const Row& row, Stage::Fate live) {
                return cell < row.values.size() && (!hidesStale || fate & live) ? row.values[cell] : none;
            };
            const u32 before = held(state.before, Stage::LiveBefore);
            const u32 after = held(state.after, Stage::LiveAfter);
            const double strengthBefore = fate & Stage::LiveBefore ? 1 : staleStrength;
            const double strengthAfter = fate & Stage::LiveAfter ? 1 : staleStrength;
            if (before == after && !(fate & Stage::Filled)) {
                drawAt(lane, column, after, std::lerp(strengthBefore, strengthAfter, std::min(1.0, 3 * t_)), 1);
            } else {
                // What is about to be overwritten clears away early, to leave the lane to what arrives.
                const double leaving = fate & Stage::LiveBefore || stage_.insidePass() ? t_ : sheet_.beats.pairs;
                if (!(fate & Stage::Vacated))
                    drawAt(lane, column, before, strengthBefore, 1 - std::min(1.0, 2 * leaving));
                if (!(fate & Stage::Filled))
                    drawAt(lane, column, after, strengthAfter, 2 * t_ - 1);
            }
            const u32 shown = t_ < 0.5 ? before : after;
            sheet_.region(lanes_.axis.cell(column, QRectF(0, lane.top(), 1, lane.bottom() - lane.top())),
                          {.origin = shown});
        }
    }

    void drawAt(const Lane& lane, u32 column, u32 origin, double strength, double opacity) {
        if (origin != none && opacity > 0)
            drawElement(poseAt(lane, column, origin), origin, strength, opacity);
    }

    void drawMoving(const Move& move) {
        const Lane* fromLane = lanes_.laneOf(move.from.buffer);
        const Lane* toLane = lanes_.laneOf(move.to.buffer);
        if (!fromLane || !toLane)
            return;
        const u32 from = stage_.column(move.from);
        const u32 to = stage_.column(move.to);
        const bool starts = lanes_.axis.range.contains(from);
        // In a faulty program, a later store may have taken its place.
        const Row& landing = stage_.moment.buffers[move.to.buffer].after;
        const u32 cell = move.to.index - landing.range.begin;
        const bool ends =
            lanes_.axis.range.contains(to) && (cell >= landing.values.size() || landing.values[cell] == move.origin);
        // A copy sets out from under whatever is drawn in its cell already.
        const double opacity = std::min(starts ? 1 : t_, ends ? 1 : 1 - t_);
        if (opacity <= 0 || (t_ == 0 && !stage_.leavesItsCell(move)))
            return;
        const Pose start = poseAt(*fromLane, from == none ? to : from, move.origin);
        Pose pose = poseAt(*toLane, to == none ? from : to, move.origin);
        if (t_ < 1) {
            pose.mark = between(start.mark, pose.mark, t_);
            pose.name = between(start.name, pose.name, t_);
            pose.value = start.value + (pose.value - start.value) * t_;
            // Thinned labels would collide on the way, so they fade out and in again.
            pose.labelOpacity = lanes_.labelStride == 1 ? std::lerp(start.labelOpacity, pose.labelOpacity, t_)
                                : t_ < 0.5              ? start.labelOpacity * (1 - 6 * t_)
                                                        : pose.labelOpacity * (6 * t_ - 5);
            if (fromLane == toLane && to > from)
                dip(pose, *toLane);
        }
        drawElement(pose, move.origin, 1, opacity);
    }

    /// What goes right passes below what goes left.
    void dip(Pose& pose, const Lane& lane) const {
        const double reach = lanes_.labelsInCells ? pose.mark.height() : lanes_.typeSize * lineSpacing;
        const QPointF offset(0, std::sin(std::numbers::pi * t_) * std::min(reach, lane.below.height()));
        pose.value += offset;
        pose.name.translate(offset);
        if (lanes_.labelsInCells)
            pose.mark.translate(offset);
    }

    void drawElement(const Pose& pose, u32 origin, double strength, double opacity) {
        const Theme& colors = sheet_.theme;
        const KeyLook look = lookOf(sheet_, origin);
        const QColor fill = mix(colors.panel, look.fill, strength);
        drawMark(pose.mark, look, faded(fill, opacity), strength * opacity);
        if (origin == sheet_.selected() && strength * opacity > 0.5)
            selectedMarks_.push_back(pose.mark);
        if (pose.labelOpacity <= 0)
            return;
        const QColor ink =
            lanes_.labelsInCells && strength > 0.6 ? Theme::inkOn(fill) : colors.wash(colors.ink, 0.3 + 0.7 * strength);
        drawKeyLabel(sheet_, pose.value, origin, lanes_.typeSize, faded(ink, opacity * pose.labelOpacity),
                     lanes_.axis.pitch() * lanes_.labelStride * lanes_.labelLines);
        // A tick says which of its neighbours a thinned label belongs to.
        if (lanes_.labelStride > 1 && pose.value.y() > pose.mark.bottom()) {
            const double top = pose.value.y() - lanes_.typeSize * lineSpacing / 2;
            addLine(sheet_.scene, {pose.value.x(), top - 4}, {pose.value.x(), top},
                    {faded(ink, opacity * pose.labelOpacity), 1});
        }
        if (pose.name.height() <= 0)
            return;
        if (pose.namedByIndex) {
            addBadge(sheet_.scene, pose.name, QString::number(origin), lanes_.indexSize,
                     faded(colors.wash(colors.focus, 0.2), opacity));
            sheet_.explain(Swatch::Fill, colors.wash(colors.focus, 0.2),
                           "the index stored; above it, the key it points to");
        } else {
            const int size = lanes_.nameSize;
            const QString name =
                elided(sheet_.labels.name(origin), Face::Regular, size, lanes_.axis.pitch() - labelGap * size);
            addWholeLabel(sheet_.scene, pose.name, name,
                          {size, faded(colors.muted, opacity * strength), Align::Centre});
        }
    }

    void drawMark(const QRectF& mark, const KeyLook& look, QColor fill, double strength) {
        Pen outline = look.outline;
        if (outline.color.isValid() && mark.width() >= 8) {
            outline.color = faded(outline.color, strength);
            outline.width = strokeAmong(lanes_.axis.range.size(), 1.2);
        } else if (look.kind == KeyKind::Copy || look.kind == KeyKind::Foreign) {
            fill = faded(std::exchange(outline, {}).color, strength);
        } else if (outline.color.isValid()) {
            fill = faded(look.kind == KeyKind::Padding ? sheet_.theme.rule : sheet_.theme.faint, strength * 0.8);
            outline = {};
        }
        if (look.kind == KeyKind::Nan)
            sheet_.explain(Swatch::Fill, look.fill, "NaN ranks last");
        if (lanes_.style == ViewKind::Dots && mark.width() >= 6) {
            sheet_.scene.add(Disc{mark.center(), mark.width() / 2, fill, outline});
        } else if (look.kind == KeyKind::Infinite && lanes_.style == ViewKind::Array) {
            // A bar that has no end is pointed.
            const double shoulder = std::min(mark.width(), mark.height()) / 2;
            const bool up = look.level > 0.5F;
            const double base = up ? mark.bottom() : mark.top();
            const double tip = up ? mark.top() : mark.bottom();
            const double neck = tip + (up ? shoulder : -shoulder);
            sheet_.scene.add(Polygon{QPolygonF({{mark.left(), base},
                                                {mark.left(), neck},
                                                {mark.center().x(), tip},
                                                {mark.right(), neck},
                                                {mark.right(), base}}),
                                     fill});
        } else {
            const bool rounded = lanes_.axis.range.size() <= 40 && mark.width() >= 12 && mark.height() >= 6;
            sheet_.scene.add(Box{mark, fill, rounded ? 3.0 : 0, outline});
        }
    }

    Sheet& sheet_;
    const Stage& stage_;
    const Lanes& lanes_;
    double t_;
    u32 target_;
    std::vector<QRectF> selectedMarks_;
};

} // namespace

void drawElements(const ArrayPicture& picture) {
    ElementPainter(picture).draw();
}

} // namespace sortscope
