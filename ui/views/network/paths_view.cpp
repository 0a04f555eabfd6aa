// Network, for an algorithm that is not one: each element's path across the passes.

#include "ui/views/common/gather.h"
#include "ui/views/common/history.h"
#include "ui/views/common/keys.h"
#include "ui/views/network/wires.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace sortscope {
namespace {

class PathPicture {
public:
    PathPicture(Sheet& sheet, const History& history)
        : sheet_(sheet), history_(history), wires_(sheet, history.viewport.range) {
        const double width = wires_.plot.width() - wires_.chipWidth;
        const auto count = static_cast<u32>(width / (wires_.chipWidth + std::max(30.0, 1.3 * wires_.chipWidth))) + 1;
        shown_ = windowAround(sheet.pass(), greater(count, 2), history.passes, greater(count, 2) / 2);
        pitch_ = std::min(width / greater(shown_.size() - 1, 1), 320.0);
        reached_ = sheet.state.cursor.step ? 0 : sheet.beats.moves;
    }

    void draw() {
        wires_.explain();
        std::vector<std::pair<double, double>> spans;
        for (u32 pass = shown_.begin + 1; pass < shown_.end; ++pass)
            spans.emplace_back(x(pass - 1), x(pass));
        wires_.drawHeadings(shown_.begin + 1, spans);
        if (sheet_.pass() > shown_.begin)
            sheet_.scene.add(Box{{x(sheet_.pass() - 1), wires_.plot.top(), pitch_, wires_.plot.height()},
                                 sheet_.theme.wash(sheet_.theme.focus, 0.12)});
        for (u32 pass = shown_.begin + 1; pass < shown_.end; ++pass)
            if (strengthOf(pass) > 0)
                drawPaths(pass);
        for (const Line& line : followed_)
            sheet_.scene.add(line);
        for (u32 pass = shown_.begin; pass < shown_.end; ++pass)
            drawColumn(pass);
        sheet_.explain(Swatch::Line, sheet_.theme.key(0.6F), "a key's path");
        explainKeys(sheet_, wires_.typeSize > 0);
    }

private:
    double x(u32 pass) const { return wires_.plot.left() + wires_.chipWidth / 2 + (pass - shown_.begin) * pitch_; }

    double strengthOf(u32 pass) const {
        const double future = sheet_.state.hideFuture ? 0 : 0.22;
        return pass < sheet_.pass() ? 1 : pass > sheet_.pass() ? future : std::lerp(future, 1.0, sheet_.beats.verdicts);
    }

    /// Calls visit(origin, y before, y after) for each element that is in view after a pass. One that comes from out of
    /// view has no y before.
    template <class Visit>
    void forEachPath(u32 pass, Visit visit) const {
        const std::vector<u32>& before = history_.after(pass - 1).row->values;
        const std::vector<u32>& after = history_.after(pass).row->values;
        std::unordered_map<u32, u32> wireOf;
        for (u32 wire = 0; wire < before.size(); ++wire)
            wireOf[before[wire]] = wires_.range.begin + wire;
        for (u32 wire = 0; wire < after.size(); ++wire) {
            const auto from = wireOf.find(after[wire]);
            visit(after[wire], from == wireOf.end() ? std::nullopt : std::optional(wires_.y(from->second)),
                  wires_.y(wires_.range.begin + wire));
        }
    }

    void drawPaths(u32 pass) {
        const double left = x(pass - 1) + wires_.chipWidth / 2;
        const double right = x(pass) - wires_.chipWidth / 2;
        // Where paths are many, only those of the cursor's pass keep their weight.
        const double weight =
            strokeAmong(pass == sheet_.pass() ? wires_.range.size() / 2 : wires_.range.size() * shown_.size() / 3,
                        std::clamp(wires_.pitch * 0.12, 1.2, 2.6));
        forEachPath(pass, [&](u32 origin, std::optional<double> from, double to) {
            const QColor color = origin == sheet_.selected() ? sheet_.theme.selection : lookOf(sheet_, origin).fill;
            Line line{QList{QPointF(from ? left : std::lerp(left, right, 0.8), from.value_or(to)), QPointF(right, to)},
                      {sheet_.theme.wash(color, strengthOf(pass)), weight}};
            if (!from)
                sheet_.explain(Swatch::DashedLine, sheet_.theme.key(0.6F), "a short line comes from out of view");
            if (origin == sheet_.selected())
                followed_.push_back({line.points, {line.pen.color, 3.5}});
            else
                sheet_.scene.add(std::move(line));
        });
    }

    void drawColumn(u32 pass) {
        const Row& row = *history_.after(pass).row;
        if (pass == sheet_.pass() && pass > shown_.begin && reached_ < 1) {
            forEachPath(pass, [&](u32 origin, std::optional<double> from, double to) {
                if (from && reached_ > 0)
                    wires_.drawChip({std::lerp(x(pass - 1), x(pass), reached_), std::lerp(*from, to, reached_)},
                                    origin);
            });
            return;
        }
        if (strengthOf(pass) == 0)
            return;
        for (u32 wire = 0; wire < row.values.size(); ++wire)
            wires_.drawChip({x(pass), wires_.y(row.range.begin + wire)}, row.values[wire],
                            pass <= sheet_.pass() ? 1 : strengthOf(pass));
        for (const Chunk& chunk : row.chunks) {
            if (chunk.range.begin <= row.range.begin || row.chunks.size() * 8.0 > wires_.plot.height() ||
                row.chunks.size() == row.values.size())
                continue;
            const double y = wires_.y(chunk.range.begin) - wires_.pitch / 2;
            addLine(sheet_.scene, {x(pass) - wires_.chipWidth / 2 - 4, y}, {x(pass) + wires_.chipWidth / 2 + 4, y},
                    {sheet_.theme.wash(sheet_.theme.ink, strengthOf(pass)), 1.5});
            sheet_.explain(Swatch::Line, sheet_.theme.ink, "between chunks");
        }
    }

    Sheet& sheet_;
    const History& history_;
    Wires wires_;
    Range shown_;
    double pitch_ = 0;
    /// How far the chips have come through the cursor's pass.
    double reached_ = 1;
    std::vector<Line> followed_;
};

struct PathsContent : ViewContent {
    History history;

    void draw(Sheet& sheet) const override { PathPicture(sheet, history).draw(); }
};

} // namespace

GatheredContent gatherPaths(const Gathering& gathering) {
    const Range wires = wiresThatFit(gathering);
    const auto* previous = gathering.previousContent<PathsContent>();
    auto content = std::make_shared<PathsContent>();
    const Range passes = affordablePasses(gathering, std::clamp(800 / greater(wires.size(), 1), 4U, 40U));
    content->history =
        gatherHistory(gathering, {wires, mostWires, mostWires, 0}, passes, previous ? &previous->history : nullptr);
    return content;
}

} // namespace sortscope
