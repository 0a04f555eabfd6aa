#include "ui/course/check_picture.h"

#include "ui/scene/marks.h"

#include <cmath>

namespace sortscope {
namespace {

constexpr double checkMargin = 14;
constexpr double checkLabelWidth = 176;
constexpr double checkRunGap = 24;
constexpr double checkHeadHeight = 44;
constexpr int checkType = 13;

class CheckPainter {
public:
    CheckPainter(const Excerpt& excerpt, QSizeF least, const Theme& theme) : excerpt_(excerpt), theme_(theme) {
        double widest = 16;
        for (const ExcerptRow& row : excerpt.rows) {
            for (const auto* cells : {&row.expected, &row.actual}) {
                for (const ExcerptCell& cell : *cells) {
                    widest = std::max(widest, textWidth(QString::fromStdString(cell.key), Face::Bold, checkType));
                    widest = std::max(widest,
                                      textWidth(QString::fromStdString(cell.value), Face::Regular, smallestType + 1));
                    hasValues_ |= !cell.value.empty();
                }
            }
        }
        const double count = std::max<double>(excerpt.indices.size(), 1);
        const double room = least.width() - 2 * checkMargin - checkLabelWidth;
        sideBySide_ = 2 * count * (widest + 8) + checkRunGap <= room;
        pitch_ =
            std::clamp((sideBySide_ ? (room - checkRunGap) / 2 : room - nameWidth) / count, widest + 8, widest + 32);
        cellHeight_ = hasValues_ ? 36 : 28;
        const double width = sideBySide_ ? 2 * count * pitch_ + checkRunGap : nameWidth + count * pitch_;
        picture_.scene.size =
            least.expandedTo({2 * checkMargin + checkLabelWidth + width, rowTop(excerpt.rows.size()) + checkMargin});
        picture_.scene.background = theme.background;
    }

    CheckPicture draw() {
        drawHead(false);
        if (sideBySide_)
            drawHead(true);
        for (std::size_t row = 0; row < excerpt_.rows.size(); ++row)
            drawRow(row);
        return std::move(picture_);
    }

private:
    static constexpr double nameWidth = 70;

    double rowTop(std::size_t row) const {
        return checkMargin + checkHeadHeight + double(row) * (sideBySide_ ? cellHeight_ + 6 : 2 * cellHeight_ + 14);
    }

    QRectF cellRect(std::size_t row, u32 column, bool yours) const {
        const double left = checkMargin + checkLabelWidth +
                            (sideBySide_ ? (yours ? excerpt_.indices.size() * pitch_ + checkRunGap : 0) : nameWidth);
        return {left + column * pitch_ + 1, rowTop(row) + (yours && !sideBySide_ ? cellHeight_ + 2 : 0), pitch_ - 2,
                cellHeight_};
    }

    void drawHead(bool yours) {
        if (sideBySide_)
            picture_.scene.add(Text{{cellRect(0, 0, yours).left(), checkMargin + 10},
                                    yours ? "Your kernel" : "Reference",
                                    checkType + 1,
                                    theme_.ink,
                                    Align::Left,
                                    Face::Bold});
        for (u32 column = 0; column < excerpt_.indices.size(); ++column) {
            const QRectF cell = cellRect(0, column, yours);
            addWholeLabel(picture_.scene, {cell.left(), rowTop(0) - 20, cell.width(), 16},
                          QString::number(excerpt_.indices.begin + column), {11, theme_.muted, Align::Centre});
        }
    }

    void drawRow(std::size_t index) {
        const ExcerptRow& row = excerpt_.rows[index];
        const bool isFault = index == excerpt_.faultRow;
        Scene& scene = picture_.scene;
        if (isFault)
            scene.add(Box{{checkMargin / 2, rowTop(index) - 3, scene.size.width() - checkMargin,
                           rowTop(index + 1) - rowTop(index) - (sideBySide_ ? 0 : 6)},
                          theme_.wash(theme_.action),
                          5,
                          {}});
        addLabel(scene, {checkMargin, rowTop(index), checkLabelWidth - 8, cellHeight_},
                 QString::fromStdString(row.title),
                 {checkType, isFault ? theme_.ink : theme_.muted, Align::Left, isFault ? Face::Bold : Face::Regular});
        for (const bool yours : {false, true}) {
            if (!sideBySide_)
                addLabel(scene,
                         {checkMargin + checkLabelWidth, cellRect(index, 0, yours).top(), nameWidth - 8, cellHeight_},
                         yours ? "yours" : "reference", {11, theme_.muted, Align::Right});
            for (u32 column = 0; column < excerpt_.indices.size(); ++column)
                drawCell(cellRect(index, column, yours), (yours ? row.actual : row.expected)[column],
                         row.differs[column], yours);
        }
        if (const auto wrong = std::find(row.differs.begin(), row.differs.end(), true);
            isFault && wrong != row.differs.end())
            picture_.faultRect = cellRect(index, static_cast<u32>(wrong - row.differs.begin()), true);
    }

    /// Cells that agree recede, so that the eye goes to those that do not. These also get a frame and bold type.
    void drawCell(const QRectF& rect, const ExcerptCell& cell, bool differs, bool yours) {
        const bool hasLevel = cell.level && !std::isnan(*cell.level);
        const QColor fill = differs && yours ? theme_.action
                            : hasLevel       ? theme_.wash(theme_.key(*cell.level), 0.3)
                                             : theme_.background;
        picture_.scene.add(Box{rect, fill, 4,
                               differs    ? Pen{theme_.action, 2}
                               : hasLevel ? Pen{}
                                          : Pen{theme_.faint, 1, true}});
        const QColor ink = differs && yours ? Theme::inkOn(fill) : theme_.ink;
        QRectF space = rect;
        if (hasValues_)
            addLabel(picture_.scene, takeBottom(space, 15), QString::fromStdString(cell.value),
                     {smallestType + 1, ink, Align::Centre});
        addLabel(picture_.scene, space, QString::fromStdString(cell.key),
                 {checkType, ink, Align::Centre, differs ? Face::Bold : Face::Regular});
    }

    const Excerpt& excerpt_;
    const Theme& theme_;
    CheckPicture picture_;
    bool hasValues_ = false;
    bool sideBySide_ = false;
    double pitch_ = 0;
    double cellHeight_ = 0;
};

} // namespace

CheckPicture drawCheck(const Excerpt& excerpt, QSizeF least, const Theme& theme) {
    return CheckPainter(excerpt, least, theme).draw();
}

} // namespace sortscope
