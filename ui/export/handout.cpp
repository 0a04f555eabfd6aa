// Many pictures on a sheet: in a grid, or each above its note.

#include "ui/export/writers.h"
#include "ui/scene/marks.h"

#include <QPageSize>

#include <algorithm>

namespace sortscope {
namespace {

using TakeSheet = std::function<bool(const Scene&)>;

/// A sheet's units are half points.
constexpr int handoutNoteSize = 20;

struct SheetGrid {
    int columns = 1;
    int rows = 1;
};

/// The fewest columns that put all pictures on one sheet, as long as they stay legible.
SheetGrid gridFor(std::size_t pictures, std::size_t runs) {
    constexpr std::array<SheetGrid, 3> singles = {{{1, 4}, {2, 8}, {3, 10}}};
    SheetGrid grid = runs > 1 ? SheetGrid{1, 7} : singles.back();
    for (auto each = singles.rbegin(); each != singles.rend() && runs == 1; ++each)
        if (static_cast<int>(pictures) <= each->columns * each->rows)
            grid = *each;
    grid.rows = std::clamp(static_cast<int>(divideUp(pictures, grid.columns)), 2, grid.rows);
    return grid;
}

Scene blankSheet(const Storyboard& storyboard) {
    return {QPageSize(QPageSize::A4).size(QPageSize::Point) * 2, 1, theme(storyboard.request().look.theme).background};
}

QRectF contentOf(const Scene& sheet) {
    return QRectF({}, sheet.size).marginsRemoved(QMarginsF(1, 1, 1, 1) * sheet.size.width() * 0.045);
}

/// The picture is laid out `width` wide, and then scaled to the cell.
void addFramed(Scene& sheet, Storyboard& storyboard, u32 page, const QRectF& cell, double width) {
    Scene picture = storyboard.handoutPicture(page, cell.size() * width / cell.width());
    picture.scale *= cell.width() / width;
    addInset(sheet, std::move(picture), cell.topLeft());
    sheet.add(Box{cell.adjusted(2, 2, -2, -2), {}, 4, {theme(storyboard.request().look.theme).rule, 1}});
}

double layoutWidth(std::size_t panelsInRow) {
    return panelsInRow == 1 ? 820 : 560;
}

void makeGrid(Storyboard& storyboard, Range pages, const TakeSheet& take) {
    const SheetGrid grid = gridFor(pages.size(), storyboard.panels());
    for (u32 page = pages.begin; page < pages.end;) {
        Scene sheet = blankSheet(storyboard);
        const QRectF content = contentOf(sheet);
        const QSizeF cell(content.width() / grid.columns, content.height() / grid.rows);
        for (int place = 0; place < grid.columns * grid.rows && page < pages.end; ++place, ++page) {
            storyboard.report(page - pages.begin, pages.size());
            const int row = place / grid.columns;
            const QPointF corner(place % grid.columns * cell.width(), row * cell.height());
            addFramed(sheet, storyboard, page, {content.topLeft() + corner, cell},
                      storyboard.panels() * layoutWidth(grid.columns * storyboard.panels()));
        }
        if (!take(sheet))
            return;
    }
}

void makeColumn(Storyboard& storyboard, Range pages, const TakeSheet& take) {
    const Theme& colors = theme(storyboard.request().look.theme);
    const std::size_t panels = storyboard.panels();
    const QSizeF layout = panels == 0 ? QSizeF(1280, 660) : QSizeF(panels * layoutWidth(panels), 310);
    const double pitch = noteLineHeight(handoutNoteSize);
    Scene sheet = blankSheet(storyboard);
    const QRectF content = contentOf(sheet);
    const double pictureHeight = content.width() * layout.height() / layout.width();
    QRectF space = content;
    addLabel(sheet, takeTop(space, 34, 14), qs(storyboard.title()), {28, colors.ink, Align::Left, Face::Bold});
    bool hasPicture = false;
    const auto turnSheet = [&] {
        space = content;
        return take(std::exchange(sheet, blankSheet(storyboard)));
    };
    for (u32 page = pages.begin; page < pages.end; ++page) {
        storyboard.report(page - pages.begin, pages.size());
        QStringList lines = noteLines(storyboard.note(page), handoutNoteSize, content.width() - 8);
        // A note stays with its picture, unless it is longer than a sheet.
        if (std::exchange(hasPicture, true) && pictureHeight + 8 + pitch * lines.size() > space.height() &&
            !turnSheet())
            return;
        addFramed(sheet, storyboard, page, takeTop(space, pictureHeight, 8), layout.width());
        while (!lines.empty()) {
            const qsizetype count = std::min(lines.size(), static_cast<qsizetype>(space.height() / pitch));
            addNoteLines(sheet, takeTop(space, pitch * count).adjusted(4, 0, 0, 0), lines.first(count), handoutNoteSize,
                         colors.ink);
            lines.remove(0, count);
            if (!lines.empty() && !turnSheet())
                return;
        }
        space.setTop(space.top() + 24);
    }
    take(sheet);
}

} // namespace

void makeHandout(Storyboard& storyboard, Range pages, const TakeSheet& take) {
    bool needsColumn = storyboard.panels() == 0;
    for (u32 page = pages.begin; page < pages.end; ++page)
        needsColumn = needsColumn || !storyboard.note(page).isEmpty();
    (needsColumn ? makeColumn : makeGrid)(storyboard, pages, take);
}

Scene firstHandoutSheet(Storyboard& storyboard, Range pages) {
    Scene first;
    makeHandout(storyboard, pages, [&](const Scene& sheet) {
        first = sheet;
        return false;
    });
    return first;
}

} // namespace sortscope
