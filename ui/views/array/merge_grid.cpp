// The merge path: the left run goes down the side and the right run along the top.

#include "ui/views/array/parts.h"
#include "ui/views/common/keys.h"

#include <algorithm>

namespace sortscope {
namespace {

constexpr std::size_t mostGridShares = 256;
/// With more, their diagonals and probes would hide the path.
constexpr std::size_t mostGridSearches = 32;

QString stretchText(Range cells) {
    return cells.size() == 1 ? grouped(cells.begin) : grouped(cells.begin) + u'–' + grouped(cells.end - 1);
}

class GridPicture {
    using Point = MergeTrace::Point;
    using Share = MergeTrace::Share;

public:
    GridPicture(const ArrayPicture& picture, const MergeTrace& trace)
        : picture_(picture), sheet_(picture.sheet), colors_(sheet_.theme), trace_(trace), lefts_(trace.left.size()),
          rights_(trace.right.size()), buffer_(picture.frame.buffers[trace.buffer].info),
          onlySearches_(picture.frame.info().shape == PassShape::Split),
          shares_(std::span(trace.shares).first(std::min(trace.shares.size(), mostGridShares))),
          shown_(eventsInHand(picture.stage.moment).empty() ? sheet_.beats.verdicts : 1) {}

    void draw(QRectF space) {
        type_ = static_cast<int>(std::clamp(std::min(space.width() / 28, space.height() / 20), 11.0, 20.0));
        drawTitle(space);
        drawKeys(space);
        sheet_.scene.add(Box{rect_, colors_.panel});
        for (std::size_t share = 0; share < shares_.size(); ++share)
            if (const auto end = endOf(share); end && shares_[share].isFound())
                sheet_.scene.add(Box{QRectF(at(startOf(share)), at(*end)),
                                     faded(colors_.wash(colors_.focus, share % 2 ? 0.2 : 0.34), shown_)});
        drawRules();
        for (const Share& share : shares_.first(shares_.size() <= mostGridSearches ? shares_.size() : 0))
            drawDiagonal(share);
        drawPath();
        drawSearches();
        markInLanes();
    }

private:
    QPointF at(double left, double right) const {
        return {rect_.left() + rect_.width() * right / rights_, rect_.top() + rect_.height() * left / lefts_};
    }
    QPointF at(Point point) const { return at(point.left, point.right); }
    QRectF cellAt(Point cell) const { return {at(cell), at({cell.left + 1, cell.right + 1})}; }
    Point startOf(std::size_t share) const { return trace_.shares[share].at(trace_.shares[share].low); }

    /// The diagonal on which a share ends. The last one that was logged may stop short of the corner.
    u32 lastDiagonalOf(std::size_t share) const {
        const std::vector<Share>& all = trace_.shares;
        return share + 1 < all.size() ? all[share + 1].diagonal
               : share == 0           ? trace_.total()
                                      : lesser(2 * all[share].diagonal - all[share - 1].diagonal, trace_.total());
    }

    std::optional<Point> endOf(std::size_t share) const {
        if (share + 1 < trace_.shares.size())
            return trace_.shares[share + 1].isFound() ? std::optional(startOf(share + 1)) : std::nullopt;
        return lastDiagonalOf(share) == trace_.total() ? std::optional(Point{lefts_, rights_}) : std::nullopt;
    }

    QString nameOf(const Share& share) const {
        // A pass that only searches has a thread for each column of the table that it fills.
        for (const BufferState& table : picture_.frame.buffers)
            if (onlySearches_ && !table.info.columnName.empty())
                return qs(table.info.columnName) + ' ' +
                       grouped(u64{share.block} * picture_.frame.info().launch.threads + share.thread);
        return 'T' + QString::number(share.thread);
    }

    void drawTitle(QRectF& space) {
        const QString sizes = grouped(lefts_) + " + " + grouped(rights_) + " keys";
        const Range blocks{shares_.front().block, trace_.shares.back().block + 1};
        const QString block = (blocks.size() == 1 ? "block " : "blocks ") + stretchText(blocks);
        addLabel(sheet_.scene, takeTop(space, (type_ + 1) * 1.3),
                 onlySearches_ ? "Merge path of " + sizes + ", searched by " + block
                               : "Merge path of " + block + ": " + sizes,
                 {type_ + 1, colors_.ink, Align::Left, Face::Bold});
        const QRectF line = takeTop(space, type_ * 1.3, 2);
        if (trace_.current == none) {
            const bool isTile = buffer_.space == MemorySpace::Shared;
            addLabel(sheet_.scene, line,
                     (isTile ? "tile cells " : "cells ") + stretchText(trace_.left) + " down, " +
                         stretchText(trace_.right) + " across",
                     {type_ - 1, colors_.muted});
            return;
        }
        const Share& share = trace_.shares[trace_.current];
        addLabel(
            sheet_.scene, line,
            QStringLiteral("T%1 searches diagonal %2: low = %3, high = %4")
                .arg(QString::number(share.thread), grouped(share.diagonal), grouped(share.low), grouped(share.high)),
            {type_, colors_.action, Align::Left, Face::Bold});
    }

    /// Leaves the rest to the grid. Keys that have no room for a label are strips of colour.
    void drawKeys(QRectF space) {
        const double widest = sheet_.labels.widest() + labelGap;
        int size = trace_.origins.empty() ? 0 : type_ + 6;
        const auto cellFor = [&](int type) {
            return QSizeF((space.width() - widest * type - 10) / rights_, (space.height() - type * 1.5 - 8) / lefts_);
        };
        while (size >= smallestType &&
               (sheet_.labels.typeFor(cellFor(size), size) < size || widest * size > space.width() / 4))
            --size;
        size = size < smallestType ? 0 : size;
        const double strip = trace_.origins.empty() ? 0 : 9;
        const QRectF side = takeLeft(space, size > 0 ? widest * size + 2 : strip, 4);
        const QRectF top = takeTop(space, size > 0 ? size * 1.5 : strip, 4);
        rect_ = space.adjusted(0, 0, -4, -4);
        // The labelled cells of a short run would be far from square.
        if (size > 0)
            rect_.setSize(
                rect_.size().boundedTo({std::max(2.2 * rect_.height() / lefts_, (widest + 1) * size) * rights_,
                                        std::max(2.2 * rect_.width() / rights_, 1.5 * size) * lefts_}));

        const Share* search = trace_.current == none ? nullptr : &trace_.shares[trace_.current];
        const u32 stride = divideUp(trace_.total(), 128);
        for (const bool isLeft : {true, false}) {
            const u32 count = trace_.origins.empty() ? 0 : isLeft ? lefts_ : rights_;
            const auto rectOf = [&](u32 begin, u32 end) {
                return isLeft ? QRectF(QPointF(side.left(), at(begin, 0).y()), QPointF(side.right(), at(end, 0).y()))
                              : QRectF(QPointF(at(0, begin).x(), top.top()), QPointF(at(0, end).x(), top.bottom()));
            };
            for (u32 key = 0; key<count; key += size> 0 ? 1 : stride)
                if (const u32 origin = trace_.origins[isLeft ? key : lefts_ + key]; origin != none)
                    drawKeyCell(sheet_, rectOf(key, lesser(key + (size > 0 ? 1 : stride), count)), origin, size);
            for (u32 key = 0; key < count && sheet_.selected() != none; ++key)
                if (trace_.origins[isLeft ? key : lefts_ + key] == sheet_.selected())
                    drawSelection(sheet_, rectOf(key, key + 1));
            if (count > 0 && search && !search->probes.empty()) {
                const u32 key = isLeft ? search->probes.back().left : search->probes.back().right;
                sheet_.scene.add(Box{rectOf(key, key + 1).adjusted(-2, -2, 2, 2), {}, 3, {colors_.action, 3}});
            }
        }
    }

    void drawRules() {
        if (rect_.width() / rights_ < 5 || rect_.height() / lefts_ < 5)
            return;
        for (u32 left = 0; left <= lefts_; ++left)
            addLine(sheet_.scene, at(left, 0), at(left, rights_), {colors_.rule, 0.6});
        for (u32 right = 0; right <= rights_; ++right)
            addLine(sheet_.scene, at(0, right), at(lefts_, right), {colors_.rule, 0.6});
    }

    void drawDiagonal(const Share& share) {
        if (share.diagonal == 0)
            return;
        addLine(sheet_.scene, at(share.at(lesser(share.diagonal, lefts_))),
                at(share.at(share.diagonal - lesser(share.diagonal, rights_))),
                {colors_.muted, strokeAmong(shares_.size() * 6, 1.3), shares_.size() <= 8});
        sheet_.explain(Swatch::DashedLine, colors_.muted, "diagonal searched");
    }

    /// Of upright and level pieces, which are far quicker to paint than one line through them all.
    void drawStretch(Range diagonals, const Pen& pen) {
        const u32 stride = divideUp(trace_.total(), 256);
        const double reach = pen.width / 2;
        for (u32 from = diagonals.begin; from < diagonals.end; from += stride)
            sheet_.scene.add(Box{QRectF(at(trace_.path[from]), at(trace_.path[lesser(from + stride, diagonals.end)]))
                                     .adjusted(-reach, -reach, reach, reach),
                                 pen.color});
    }

    void drawPath() {
        if (trace_.path.empty())
            sheet_.explain(Swatch::Fill, colors_.wash(colors_.focus, 0.34), "the path runs through these");
        if (trace_.path.empty() || shown_ <= 0)
            return;
        const double width = trace_.total() <= 64 ? 4 : 2.5;
        const auto isDone = [](const Share& share) { return share.isFound() && !share.goesOn; };
        const bool isWhole = std::ranges::all_of(trace_.shares, isDone);
        drawStretch({0, trace_.total()}, {mix(colors_.panel, colors_.focus, shown_ * (isWhole ? 1 : 0.35)), width});
        for (std::size_t index = 0; index < shares_.size() && !isWhole && !onlySearches_; ++index) {
            const Share& share = shares_[index];
            // Once a run is used up, the rest of the other follows without comparisons.
            const u32 end =
                isDone(share) ? lastDiagonalOf(index) : lesser(share.diagonal + share.merged, lastDiagonalOf(index));
            if (share.isFound())
                drawStretch({share.diagonal, end}, {colors_.focus, width});
        }
        sheet_.explain(Swatch::ThickLine, colors_.focus, "the path: down takes from the left run");
    }

    void drawSearches() {
        const bool areFew = shares_.size() <= mostGridSearches;
        const double radius = shares_.size() <= 8 ? type_ * 0.42 : 3;
        for (std::size_t index = 0; index < shares_.size(); ++index) {
            const Share& share = shares_[index];
            if (!areFew && index != trace_.current)
                continue;
            if (index == trace_.current && !share.probes.empty())
                sheet_.scene.add(Box{cellAt(share.probes.back()), faded(colors_.action, 0.3)});
            if (!share.isFound() && (index == trace_.current || !picture_.stage.event)) {
                addLine(sheet_.scene, at(share.at(share.low)), at(share.at(share.high)),
                        {colors_.action, radius * 0.7});
                sheet_.explain(Swatch::ThickLine, colors_.action, "still to search");
            }
            for (const Point probe :
                 std::span(share.probes)
                     .first(shares_.size() <= 16 || index == trace_.current ? share.probes.size() : 0)) {
                sheet_.scene.add(Disc{cellAt(probe).center(), radius * 0.6, faded(colors_.action, shown_)});
                sheet_.explain(Swatch::Dot, colors_.action, "probe");
            }
            if (share.isFound())
                sheet_.scene.add(Disc{at(startOf(index)), radius, faded(colors_.ink, shown_)});
        }
        if (const Share* share = trace_.current == none ? nullptr : &trace_.shares[trace_.current];
            share && !share->isFound()) {
            addTag(at(share->at(share->low)), "low", colors_.action, 1);
            addTag(at(share->at(share->high)), "high", colors_.action, 1);
        }
        for (std::size_t index = 0; index < shares_.size() && shares_.size() <= 8; ++index)
            if (const Point start = startOf(index); shares_[index].isFound())
                addTag(at(start),
                       nameOf(shares_[index]) + ": (" + grouped(start.left) + ", " + grouped(start.right) + ')',
                       colors_.ink, shown_);
    }

    /// Above and to the right of a point, or below and to the left, where the path never goes.
    void addTag(QPointF point, const QString& text, QColor color, double opacity) {
        const QSizeF size(textWidth(text, Face::Bold, type_) + 8, type_ * 1.35);
        const QPointF reach(size.width() / 2 + 7, -size.height() / 2 - 4);
        for (const QPointF offset : {reach, -reach}) {
            const QRectF box = centredWithin(point + offset, size, rect_.adjusted(3, 3, -3, -3));
            const QRectF clear = box.adjusted(-4, -2, 4, 2);
            const auto crosses = [&](Point on) { return box.contains(at(on)); };
            if (!rect_.contains(box) || clear.contains(point) ||
                std::ranges::any_of(tags_, [&](const QRectF& other) { return other.intersects(clear); }) ||
                (trace_.total() <= 256 && std::ranges::any_of(trace_.path, crosses)))
                continue;
            tags_.push_back(box);
            sheet_.scene.add(Box{box, faded(colors_.background, 0.88 * opacity)});
            addWholeLabel(sheet_.scene, box.adjusted(4, 0, 0, 0), text,
                          {type_, faded(color, opacity), Align::Left, Face::Bold});
            return;
        }
    }

    /// Frames the keys that the grid is about: in their tile if that has a lane, and else where they go.
    void markInLanes() {
        const Lanes& lanes = picture_.lanes;
        const Lane* lane =
            lanes.laneOf(trace_.buffer) ? lanes.laneOf(trace_.buffer) : lanes.laneOf(picture_.frame.target);
        const Range columns{buffer_.anchor + trace_.left.begin, buffer_.anchor + trace_.right.end};
        if (!lane || !columns.overlaps(lanes.axis.range) || (onlySearches_ && columns == lanes.axis.range))
            return;
        const Pen pen{colors_.ink, 1.8};
        sheet_.scene.add(Box{lanes.axis.span(columns, lane->panel()).adjusted(-1, -1, 1, 1), {}, 0, pen});
        sheet_.explain(Swatch::Outline, pen.color, "the keys in the grid");
    }

    const ArrayPicture& picture_;
    Sheet& sheet_;
    const Theme& colors_;
    const MergeTrace& trace_;
    u32 lefts_;
    u32 rights_;
    const BufferInfo& buffer_;
    bool onlySearches_;
    std::span<const Share> shares_;
    /// How far what the searches found has faded in.
    double shown_;
    int type_ = 0;
    QRectF rect_;
    std::vector<QRectF> tags_;
};

} // namespace

void drawMergeGrid(const ArrayPicture& picture, const MergeTrace& trace) {
    GridPicture(picture, trace).draw(picture.lanes.aside);
}

} // namespace sortscope
