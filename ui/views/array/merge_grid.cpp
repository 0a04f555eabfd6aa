// The merge path: the left run goes down the side and the right run along the top.

#include "ui/views/array/parts.h"
#include "ui/views/common/keys.h"

#include <algorithm>

namespace sortscope {
namespace {

constexpr std::size_t mostGridShares = 64;

class GridPicture {
public:
    GridPicture(Sheet& sheet, QRectF space, const MergeGrid& grid) : sheet_(sheet), grid_(grid) {
        addLabel(sheet.scene, takeTop(space, 15),
                 QStringLiteral("merge path, %1 + %2").arg(grouped(grid.leftSize), grouped(grid.rightSize)),
                 {12, sheet.theme.ink, Align::Left, Face::Bold});
        const int largest =
            space.width() >= 16.0 * greater(grid.leftSize, grid.rightSize) * sheet.labels.widest() ? 13 : 10;
        const double sideWidth = sheet.labels.widest() * largest + 3;
        const QSizeF cell((space.width() - sideWidth) / grid.rightSize, (space.height() - 18) / grid.leftSize);
        if (!grid.origins.empty() && sideWidth < space.width() / 4)
            typeSize_ = sheet.labels.typeFor(cell, largest);
        if (typeSize_ > 0)
            space.adjust(sideWidth, 15, 0, 0);
        rect_ = space.adjusted(3, 3, -3, -3);
    }

    void draw() {
        sheet_.scene.add(Box{rect_, sheet_.theme.panel});
        const std::size_t count = std::min(grid_.shares.size(), mostGridShares);
        for (std::size_t share = 0; share < count; ++share)
            drawShare(share);
        drawRules();
        for (std::size_t share = 0; share < count && count <= 32; ++share)
            drawDiagonal(grid_.shares[share].start);
        if (grid_.probes.size() <= 64)
            for (const MergeGrid::Point probe : grid_.probes)
                sheet_.scene.add(Disc{(at(probe) + at({probe.left + 1, probe.right + 1})) / 2, 1.8,
                                      faded(sheet_.theme.action, sheet_.beats.verdicts)});
        for (std::size_t share = 0; share < count; ++share)
            drawPath(share);
        drawKeys();
        sheet_.explain(Swatch::DashedLine, sheet_.theme.muted, "diagonal searched");
        if (!grid_.probes.empty() && grid_.probes.size() <= 64)
            sheet_.explain(Swatch::Dot, sheet_.theme.action, "probe");
    }

private:
    QPointF at(double left, double right) const {
        return {rect_.left() + rect_.width() * right / grid_.rightSize,
                rect_.top() + rect_.height() * left / grid_.leftSize};
    }
    QPointF at(MergeGrid::Point point) const { return at(point.left, point.right); }

    /// Where the next share starts. The last one that is known may stop short of the corner.
    std::optional<MergeGrid::Point> endOf(std::size_t share) const {
        if (share + 1 < grid_.shares.size())
            return grid_.shares[share + 1].start;
        const auto diagonal = [&](std::size_t index) {
            return grid_.shares[index].start.left + grid_.shares[index].start.right;
        };
        const u32 total = grid_.leftSize + grid_.rightSize;
        const bool reachesCorner = share == 0 ? !sheet_.state.cursor.event && total <= 1024
                                              : 2 * diagonal(share) - diagonal(share - 1) >= total;
        return reachesCorner ? std::optional(MergeGrid::Point{grid_.leftSize, grid_.rightSize}) : std::nullopt;
    }

    void drawShare(std::size_t share) {
        if (const auto end = endOf(share))
            sheet_.scene.add(
                Box{QRectF(at(grid_.shares[share].start), at(*end)),
                    faded(sheet_.theme.wash(sheet_.theme.focus, share % 2 ? 0.18 : 0.3), sheet_.beats.verdicts)});
    }

    void drawRules() {
        if (rect_.width() / grid_.rightSize < 5 || rect_.height() / grid_.leftSize < 5)
            return;
        for (u32 left = 0; left <= grid_.leftSize; ++left)
            addLine(sheet_.scene, at(left, 0), at(left, grid_.rightSize), {sheet_.theme.rule, 0.6});
        for (u32 right = 0; right <= grid_.rightSize; ++right)
            addLine(sheet_.scene, at(0, right), at(grid_.leftSize, right), {sheet_.theme.rule, 0.6});
    }

    void drawDiagonal(MergeGrid::Point through) {
        const u32 diagonal = through.left + through.right;
        const u32 mostLeft = lesser(diagonal, grid_.leftSize);
        const u32 mostRight = lesser(diagonal, grid_.rightSize);
        addLine(sheet_.scene, at(mostLeft, diagonal - mostLeft), at(diagonal - mostRight, mostRight),
                {sheet_.theme.muted, strokeAmong(grid_.shares.size() * 4, 1), true});
    }

    void drawPath(std::size_t index) {
        const MergeGrid::Share& share = grid_.shares[index];
        const auto end = endOf(index);
        const QColor color = faded(sheet_.theme.focus, sheet_.beats.verdicts);
        QPolygonF points({at(share.start)});
        MergeGrid::Point last = share.start;
        for (const MergeGrid::Point point : share.path) {
            if (end && point.left + point.right > end->left + end->right)
                break;
            if (grid_.leftSize + grid_.rightSize <= 256)
                points << at(point);
            last = point;
        }
        points << at(last);
        // Once a run is used up, the rest of the other follows without comparisons.
        const bool underWay = sheet_.state.cursor.event && index + 1 == grid_.shares.size();
        if (end && !underWay && (last.left == grid_.leftSize || last.right == grid_.rightSize))
            points << at(*end);
        if (points.front() != points.back())
            sheet_.scene.add(Line{points, {color, 2.2}});
        if (grid_.shares.size() <= 32)
            sheet_.scene.add(Disc{at(share.start), 3, color});
    }

    void drawKeys() {
        const double cellWidth = rect_.width() / grid_.rightSize;
        for (u32 key = 0; typeSize_ > 0 && key < grid_.origins.size(); ++key) {
            const u32 origin = grid_.origins[key];
            if (origin == none || rect_.height() / grid_.leftSize < typeSize_ * lineSpacing)
                continue;
            const double width = sheet_.labels.width(origin) * typeSize_;
            const QPointF centre = key < grid_.leftSize ? at(key + 0.5, 0) - QPointF(width / 2 + 4, 0)
                                                        : at(0, key - grid_.leftSize + 0.5) - QPointF(0, 9);
            drawKeyLabel(sheet_, centre, origin, typeSize_, sheet_.theme.muted, cellWidth);
        }
    }

    Sheet& sheet_;
    const MergeGrid& grid_;
    QRectF rect_;
    int typeSize_ = 0;
};

} // namespace

void drawMergeGrid(Sheet& sheet, QRectF space, const MergeGrid& grid) {
    GridPicture(sheet, space, grid).draw();
}

} // namespace sortscope
