// Network, for an algorithm that is one: the wire diagram, with the keys travelling along it.

#include "ui/views/common/gather.h"
#include "ui/views/common/history.h"
#include "ui/views/common/keys.h"
#include "ui/views/network/launch_layers.h"
#include "ui/views/network/wires.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sortscope {
namespace {

struct WiresContent : ViewContent {
    Range wires;
    /// Without pass 0, which launches nothing.
    Range passes;
    std::vector<std::shared_ptr<const LaunchLayers>> launches;
    /// For a run with no launches.
    std::vector<u32> input;

    void draw(Sheet& sheet) const override;
};

/// The layers in a strip that scrolls with the cursor. Boundary k lies before layer k, and widens to hold the chips.
class WireStrip {
public:
    WireStrip(Sheet& sheet, const WiresContent& content)
        : sheet_(sheet), content_(content), wires_(sheet, content.wires) {
        for (u32 pass = content.passes.begin; pass < content.passes.end; ++pass) {
            const LaunchLayers& launch = *content.launches[pass - content.passes.begin];
            for (const LaunchLayers::Layer& layer : launch.layers)
                slots_.push_back({&layer, &launch, pass, &layer == &launch.layers.front()});
        }
        findCursor();
        layOut();
    }

    void draw() {
        wires_.explain();
        drawLaunches();
        drawWires();
        for (u32 index = 0; index < slots_.size(); ++index)
            drawLayer(index);
        drawChips();
        explainKeys(sheet_, wires_.typeSize > 0);
    }

private:
    struct Slot {
        const LaunchLayers::Layer* layer;
        const LaunchLayers* launch;
        u32 pass;
        bool startsLaunch;
        double left = 0;
        double right = 0;
    };

    void findCursor() {
        const Cursor& cursor = sheet_.state.cursor;
        for (const Slot& slot : slots_) {
            const auto place = std::pair(slot.pass, cursor.step ? slot.layer->step : 0);
            const auto here = std::pair(cursor.pass, cursor.step.value_or(0));
            lit_.begin += place < here;
            lit_.end += place <= here;
        }
        position_ = cursor.event || cursor.tick ? lit_.begin : std::lerp(lit_.begin, lit_.end, sheet_.beats.moves);
        const Frame* frame = sheet_.data.frame.get();
        if (!frame || !cursor.step || !cursor.event || *cursor.step >= frame->steps.size())
            return;
        const Range events = frame->steps[*cursor.step].events;
        if (*cursor.event < events.size())
            if (const Event& event = frame->events[events.begin + *cursor.event];
                frame->buffers[event.buffer].info.content != Content::Table)
                litWire_ = frame->buffers[event.buffer].info.anchor + event.index;
    }

    void layOut() {
        constexpr double layerMargin = 0.9;
        double units = 0;
        for (const Slot& slot : slots_)
            units += slot.layer->columns.count + layerMargin;
        const double launchGap = wires_.pitch >= 6 ? 5 : 2;
        const double chipRoom = wires_.chipWidth + 4;
        const double width = wires_.plot.width() - chipRoom - launchGap * content_.launches.size();
        keepsChips_ = wires_.typeSize > 0 && width - chipRoom * slots_.size() >= units * 20 &&
                      slots_.size() * content_.wires.size() <= 320;
        const double leastPitch = std::clamp(wires_.pitch * 0.4, 2.5 / sheet_.scene.scale, 6.5);
        columnPitch_ =
            std::clamp((width - (keepsChips_ ? chipRoom * slots_.size() : 0)) / std::max(units, 1.0), leastPitch, 56.0);

        double x = 0;
        for (u32 boundary = 0; boundary <= slots_.size(); ++boundary) {
            const double share = keepsChips_ ? 1 : std::max(0.0, 1 - std::abs(boundary - position_));
            const double gap =
                chipRoom * share +
                (boundary == slots_.size() || (boundary > 0 && slots_[boundary].startsLaunch) ? launchGap : 0);
            boundaries_.push_back(x + gap / 2);
            x += gap;
            if (boundary < slots_.size()) {
                slots_[boundary].left = x;
                slots_[boundary].right = x += (slots_[boundary].layer->columns.count + layerMargin) * columnPitch_;
            }
        }
        const double overflow = std::max(0.0, x - wires_.plot.width());
        const double offset = wires_.plot.left() - std::clamp(chipX() - wires_.plot.width() * 0.55, 0.0, overflow);
        for (double& boundary : boundaries_)
            boundary += offset;
        for (Slot& slot : slots_) {
            slot.left += offset;
            slot.right += offset;
        }
        std::size_t visible = 0;
        for (const Slot& slot : slots_)
            visible += inView(slot.left, 0) ? slot.layer->pairs.size() : 0;
        crowded_ = visible > 800;
        end_ = std::min(x + offset, wires_.plot.right());
    }

    u32 boundaryBefore() const { return static_cast<u32>(position_); }
    double chipX() const {
        const u32 before = boundaryBefore();
        return std::lerp(boundaries_[before], boundaries_[lesser(before + 1, slots_.size())], position_ - before);
    }
    double clamped(double x) const { return std::clamp(x, wires_.plot.left(), wires_.plot.right()); }
    bool inView(double x, double margin) const {
        return x - margin >= wires_.plot.left() - 1e-6 && x + margin <= wires_.plot.right() + 1e-6;
    }

    const std::vector<u32>& originsAt(u32 boundary) const {
        return slots_.empty()  ? content_.input
               : boundary == 0 ? slots_.front().launch->origins
                               : slots_[boundary - 1].layer->origins;
    }

    void drawLaunches() {
        std::vector<std::pair<double, double>> spans;
        for (u32 index = 0; index < slots_.size(); ++index) {
            const Slot& first = slots_[index];
            if (!first.startsLaunch)
                continue;
            const double right = slots_[index + first.launch->layers.size() - 1].right;
            const double reach = keepsChips_ ? wires_.chipWidth / 2 : 0;
            spans.emplace_back(first.left - reach, right + reach);
            if (clamped(right) - clamped(first.left) >= 1)
                drawLaunch(first, QRectF(QPointF(clamped(first.left), wires_.plot.top()),
                                         QPointF(clamped(right), wires_.plot.bottom())));
        }
        wires_.drawHeadings(content_.passes.begin, spans);
        if (sheet_.state.cursor.step && !lit_.empty()) {
            const QPointF corner(clamped(slots_[lit_.begin].left), wires_.plot.top());
            sheet_.scene.add(Box{QRectF(corner, QPointF(clamped(slots_[lit_.end - 1].right), wires_.plot.bottom())),
                                 faded(sheet_.theme.focus, 0.16)});
        }
    }

    void drawLaunch(const Slot& slot, const QRectF& box) {
        const Theme& colors = sheet_.theme;
        const bool current = slot.pass == sheet_.pass();
        sheet_.scene.add(
            Box{box, current && !sheet_.state.cursor.step ? colors.wash(colors.focus, 0.16) : colors.panel});
        sheet_.explain(Swatch::Fill, mix(colors.panel, colors.rule, 0.5), "one kernel launch");
        const LaunchLayers& launch = *slot.launch;
        if (!launch.inSharedMemory && (launch.blocks.size() < 2 || !current))
            return;
        const QColor color = launch.inSharedMemory ? colors.shared : colors.focus;
        for (const Range block : launch.blocks) {
            const double top = std::max(box.top(), wires_.y(block.begin) - wires_.pitch / 2 + 1);
            const double bottom = std::min(box.bottom(), wires_.y(block.end - 1) + wires_.pitch / 2 - 1);
            if (bottom > top && box.width() > 3)
                sheet_.scene.add(
                    Box{QRectF(QPointF(box.left(), top), QPointF(box.right(), bottom)), {}, 0, {color, 1}});
        }
        sheet_.explain(Swatch::Outline, color, launch.inSharedMemory ? "a block, in shared memory" : "a block");
    }

    /// Behind the chips a wire has the colour of the key that passed along it.
    void drawWires() {
        const double weight = std::clamp(wires_.pitch * 0.14, 1.0, 3.5);
        const double chips = clamped(chipX());
        for (u32 wire = content_.wires.begin; wire < content_.wires.end; ++wire) {
            const double y = wires_.y(wire);
            addLine(sheet_.scene, {wires_.plot.left(), y}, {end_, y},
                    {wires_.pitch < 6 ? sheet_.theme.rule : sheet_.theme.faint, 0.6});
        }
        if (content_.wires.size() > 64 || slots_.empty())
            return;
        std::vector<double> from(content_.wires.size(), wires_.plot.left());
        const auto carry = [&](u32 wire, u32 boundary, double until) {
            if (!content_.wires.contains(wire))
                return;
            const u32 origin = originsAt(boundary)[wire - content_.wires.begin];
            const double start = std::exchange(from[wire - content_.wires.begin], std::min(clamped(until), chips));
            const double end = from[wire - content_.wires.begin];
            const bool followed = origin == sheet_.selected();
            if (end > start && origin < sheet_.outline.n)
                addLine(
                    sheet_.scene, {start, wires_.y(wire)}, {end, wires_.y(wire)},
                    {followed ? sheet_.theme.selection : lookOf(sheet_, origin).fill, followed ? weight + 2 : weight});
        };
        const u32 reached = static_cast<u32>(std::ceil(position_));
        for (u32 index = 0; index < reached; ++index) {
            const LaunchLayers::Layer& layer = *slots_[index].layer;
            for (u32 each = 0; each < layer.pairs.size(); ++each)
                if (layer.swapped[each])
                    for (const u32 wire : {layer.pairs[each].first, layer.pairs[each].last})
                        carry(wire, index, comparatorX(slots_[index], each));
        }
        for (u32 wire = content_.wires.begin; wire < content_.wires.end; ++wire)
            carry(wire, reached, chips);
    }

    double comparatorX(const Slot& slot, u32 comparator) const {
        const LayerColumns& columns = slot.layer->columns;
        return (slot.left + slot.right) / 2 + (columns.columnOf[comparator] - (columns.count - 1) / 2.0) * columnPitch_;
    }

    void drawLayer(u32 index) {
        const Theme& colors = sheet_.theme;
        const Slot& slot = slots_[index];
        if (slot.right < wires_.plot.left() || slot.left > wires_.plot.right())
            return;
        if (!slot.startsLaunch && slots_[index - 1].layer->step != slot.layer->step && inView(boundaries_[index], 1)) {
            addLine(sheet_.scene, {boundaries_[index], wires_.plot.top()}, {boundaries_[index], wires_.plot.bottom()},
                    {colors.shared, strokeAmong(slots_.size() * 2, 1), true});
            sheet_.explain(Swatch::DashedLine, colors.shared, "barrier");
        }
        const double size = std::min(
            {columnPitch_ * 0.36, std::max(wires_.pitch * 0.2, wires_.pitch >= 7 ? 1.8 : 0), crowded_ ? 1.7 : 4.5});
        const double verdict = index < lit_.begin                     ? 1
                               : index < lit_.end && litWire_ == none ? sheet_.beats.verdicts
                                                                      : 0;
        for (u32 each = 0; each < slot.layer->pairs.size(); ++each) {
            const WirePair pair = slot.layer->pairs[each];
            const double x = comparatorX(slot, each);
            const bool swapped = slot.layer->swapped[each];
            const double weight = std::max(size * 0.4, 0.6);
            Pen pen{mix(index < lit_.end ? colors.ink : colors.muted, swapped ? colors.action : colors.faint, verdict),
                    swapped ? weight * (1 + 0.6 * verdict) : weight};
            if (lit_.contains(index) && (pair.first == litWire_ || pair.last == litWire_))
                pen = {colors.focus, weight * 2};
            const bool whole = content_.wires.contains(pair.first) && content_.wires.contains(pair.last);
            if (inView(x, size))
                drawComparator(sheet_.scene, x, wires_.y(pair.first), wires_.y(pair.last), pen, whole ? size : 0);
        }
        sheet_.explain(Swatch::ThickLine, colors.action, "swapped");
        if (size >= 1.8)
            sheet_.explain(Swatch::Arrow, colors.muted, sheet_.outline.spec.descending ? "smaller key" : "larger key");
    }

    void drawChips() {
        const u32 before = boundaryBefore();
        for (u32 boundary = 0; keepsChips_ && boundary < position_; ++boundary)
            for (u32 wire = content_.wires.begin;
                 wire < content_.wires.end && inView(boundaries_[boundary], wires_.chipWidth / 2); ++wire)
                wires_.drawChip({boundaries_[boundary], wires_.y(wire)},
                                originsAt(boundary)[wire - content_.wires.begin], 0.3);

        std::vector<double> heights;
        for (u32 wire = content_.wires.begin; wire < content_.wires.end; ++wire)
            heights.push_back(wires_.y(wire));
        const double crossed = std::clamp((position_ - before - 0.15) / 0.7, 0.0, 1.0);
        for (u32 each = 0; crossed > 0 && each < slots_[before].layer->pairs.size(); ++each) {
            const auto [first, last] = slots_[before].layer->pairs[each];
            for (const auto& [from, to] : {std::pair(first, last), std::pair(last, first)})
                if (slots_[before].layer->swapped[each] && content_.wires.contains(from))
                    heights[from - content_.wires.begin] = std::lerp(wires_.y(from), wires_.y(to), crossed);
        }
        for (u32 wire = 0; wire < heights.size(); ++wire)
            wires_.drawChip({chipX(), heights[wire]}, originsAt(before)[wire]);
    }

    Sheet& sheet_;
    const WiresContent& content_;
    Wires wires_;
    std::vector<Slot> slots_;
    std::vector<double> boundaries_;
    /// The layers that the cursor's change covers, and how far the chips have come, in layers.
    Range lit_;
    double position_ = 0;
    u32 litWire_ = none;
    double columnPitch_ = 0;
    double end_ = 0;
    /// Whether there is room to leave a copy of the chips at every boundary.
    bool keepsChips_ = false;
    /// So many comparators are in view that their dots and arrow heads would only be noise.
    bool crowded_ = false;
};

void WiresContent::draw(Sheet& sheet) const {
    WireStrip(sheet, *this).draw();
}

} // namespace

GatheredContent gatherWires(const Gathering& gathering) {
    auto content = std::make_shared<WiresContent>();
    content->wires = wiresThatFit(gathering);
    const Viewport viewport{content->wires, mostWires, mostWires, 0};
    content->passes = affordablePasses(gathering, lesser(10000 / greater(content->wires.size(), 1), 70));
    content->passes.begin = greater(content->passes.begin, 1);
    if (content->passes.empty())
        content->input = gathering.run.row(0, viewport, gathering.progress).values;
    const auto* previous = gathering.previousContent<WiresContent>();
    for (u32 pass = content->passes.begin; pass < content->passes.end; ++pass) {
        if (pass == gathering.pass())
            gathering.takeFrame(viewport, Logging::InView);
        if (previous && previous->wires == content->wires && previous->passes.contains(pass))
            content->launches.push_back(previous->launches[pass - previous->passes.begin]);
        else if (pass == gathering.pass())
            content->launches.push_back(std::make_shared<LaunchLayers>(launchLayers(*gathering.data.frame)));
        else
            content->launches.push_back(std::make_shared<LaunchLayers>(
                launchLayers(gathering.run.frame(pass, viewport, Logging::InView, gathering.progress))));
    }
    return content;
}

} // namespace sortscope
