// The hidden state beside the array: tables of counts, offsets, splits and tasks.

#include "ui/views/array/parts.h"
#include "ui/views/common/keys.h"

#include <algorithm>

namespace sortscope {
namespace {

constexpr double tableTitleHeight = 15;
constexpr double tableGap = 6;
constexpr double lowestTableRow = 12.5;
constexpr double heatMapHeight = 40;

/// No count or index reaches 2^31, so such a cell holds a difference that has wrapped round below zero.
u32 magnitudeOf(u32 cell) {
    return cell == none ? 0 : lesser(cell, 0 - cell);
}

/// A table with its longer side across, if its numbers fit that way; a heat map if they fit neither way.
class TablePicture {
public:
    TablePicture(const ArrayPicture& picture, u32 buffer, QSizeF space)
        : sheet_(picture.sheet), state_(picture.stage.moment.buffers[buffer]), columns_(state_.after.range.size()),
          rows_(state_.info.rows()) {
        if (const auto& event = picture.stage.event; event && event->buffer == buffer)
            litCell_ = event->index;
        for (const Row* row : {&state_.before, &state_.after})
            for (const u32 value : row->values) {
                greatest_ = greater(greatest_, magnitudeOf(value));
                signs_ |= value != none && value > maxElements;
            }
        const auto fits = [&](bool transposed) {
            transposed_ = transposed;
            return across() * cellWidthNeeded() + nameWidth() <= space.width() &&
                   (down() + 1) * lowestTableRow + tableTitleHeight <= space.height();
        };
        numbered_ = columns_ * rows_ <= 256 && (fits(rows_ > columns_) || fits(rows_ <= columns_));
    }

    bool empty() const { return columns_ == 0 || state_.after.values.size() < std::size_t{columns_} * rows_; }
    bool changes() const { return litCell_ != none || state_.before.values != state_.after.values; }
    double leastHeight() const {
        return tableTitleHeight + (numbered_ ? (down() + 1) * lowestTableRow : heatMapHeight);
    }

    void draw(QRectF space) {
        const BufferInfo& info = state_.info;
        const bool shared = info.space == MemorySpace::Shared;
        QString title = qs(info.name);
        if (shared)
            title += ", shared";
        else if (!info.columnName.empty() && columns_ > 1 && !info.name.starts_with(info.columnName))
            title += ", per " + qs(info.columnName);
        addLabel(sheet_.scene, takeTop(space, tableTitleHeight), title,
                 {12, shared ? sheet_.theme.shared : sheet_.theme.ink, Align::Left, Face::Bold});
        if (info.content == Content::Samples)
            drawKeys(space);
        else
            numbered_ ? drawNumbers(space) : drawHeat(space);
    }

private:
    u32 across() const { return transposed_ ? rows_ : columns_; }
    u32 down() const { return transposed_ ? columns_ : rows_; }

    QString nameOf(bool ofRow, u32 number) const {
        return ofRow ? qs(state_.info.rowNames[number]) : QString::number(state_.after.range.begin + number);
    }

    double widestName(bool ofRows) const {
        double widest = 0;
        for (u32 number = 0; number < (ofRows ? rows_ : columns_); ++number)
            widest = std::max(widest, textWidth(nameOf(ofRows, number), Face::Regular, smallestType));
        return widest;
    }

    double nameWidth() const {
        return transposed_ && columns_ == 1 ? 0 : widestName(!transposed_) * 11 / smallestType + 4.1;
    }

    double cellWidthNeeded() const {
        const double digits = numberWidth(u64{greatest_} * (signs_ ? 10 : 1), Face::Bold);
        return std::max(digits * smallestType, widestName(transposed_)) + labelGap * smallestType;
    }

    const Row& shownSide() const {
        return sheet_.beats.moves < 0.5 && !state_.before.values.empty() ? state_.before : state_.after;
    }
    u32 valueAt(u32 row, u32 column) const { return shownSide().values[row * columns_ + column]; }

    QColor heatOf(u32 value, double most) const {
        return value == none
                   ? sheet_.theme.background
                   : mix(sheet_.theme.panel, sheet_.theme.focus, most * magnitudeOf(value) / greater(greatest_, 1));
    }

    void drawKeys(const QRectF& space) {
        const Slots cells(space, {0, columns_});
        const int size = sheet_.labels.typeFor({cells.pitch(), space.height()}, 14);
        for (u32 column = 0; column < columns_; ++column)
            if (const u32 origin = valueAt(0, column); origin != none)
                drawKeyCell(sheet_, cells.cell(column, space), origin, size);
    }

    void drawNumbers(QRectF space) {
        const double height = space.height() / (down() + 1);
        const QRectF names = takeLeft(space, nameWidth());
        space.setWidth(std::min(space.width(), across() * std::max(44.0, 1.6 * cellWidthNeeded())));
        const Slots grid(space, {0, across()});
        const int size = static_cast<int>(std::min(14.0, smallestType * grid.pitch() / cellWidthNeeded()));
        const TextStyle nameStyle{std::clamp(size, smallestType, 11), sheet_.theme.muted, Align::Centre};
        for (u32 x = 0; x < across(); ++x)
            addWholeLabel(sheet_.scene, grid.cell(x, {0, space.top(), 1, height}), nameOf(transposed_, x), nameStyle);
        for (u32 y = 0; y < down(); ++y) {
            const QRectF band(names.left(), space.top() + (y + 1) * height, names.width() - 4, height);
            if (band.width() > 0)
                addWholeLabel(sheet_.scene, band, nameOf(!transposed_, y),
                              {nameStyle.size, nameStyle.color, Align::Right});
            for (u32 x = 0; x < across(); ++x)
                drawCell(grid.cell(x, band).adjusted(0.5, 0.5, -0.5, -0.5), transposed_ ? x : y, transposed_ ? y : x,
                         std::max(size, smallestType));
        }
    }

    void drawCell(const QRectF& rect, u32 row, u32 column, int size) {
        const u32 value = valueAt(row, column);
        const bool lit = litCell_ == row * state_.info.length + state_.after.range.begin + column;
        const bool isNew = state_.before.values.empty() || value != state_.before.values[row * columns_ + column];
        const Pen outline = lit ? Pen{sheet_.theme.focus, 2} : value == none ? Pen{sheet_.theme.rule, 0.5} : Pen();
        sheet_.scene.add(Box{rect, heatOf(value, 0.35), 0, outline});
        if (value != none)
            addWholeLabel(sheet_.scene, rect, QString::number(static_cast<std::int32_t>(value)),
                          {size, sheet_.theme.ink, Align::Centre, isNew ? Face::Bold : Face::Regular});
    }

    void drawHeat(const QRectF& space) {
        transposed_ = columns_ == 1;
        // Each pixel shows the greatest of the cells that it covers.
        const auto pixels = [&](u32 cells, double extent) {
            return lesser(cells, greater(1, static_cast<u32>(extent)));
        };
        const u32 width = pixels(across(), space.width());
        const u32 height = pixels(down(), space.height());
        std::vector<u32> peaks(std::size_t{width} * height);
        const u32 cellsAcross = across();
        const u64 xStep = (u64{width} << 32) / cellsAcross;
        for (u32 y = 0; y < down(); ++y) {
            u32* line = &peaks[std::size_t{y * height / down()} * width];
            const u32* cell = &shownSide().values[std::size_t{y} * cellsAcross];
            // 0 stands for cells that are not written yet.
            for (u32 x = 0; x < cellsAcross; ++x)
                line[x * xStep >> 32] = greater(line[x * xStep >> 32], cell[x] == none ? 0 : magnitudeOf(cell[x]) + 1);
        }
        std::array<QRgb, 33> palette{};
        for (u32 shade = 0; shade < palette.size(); ++shade)
            palette[shade] = mix(sheet_.theme.panel, sheet_.theme.focus, shade / 32.0).rgb();
        QImage image(static_cast<int>(width), static_cast<int>(height), QImage::Format_RGB32);
        const QRgb paper = sheet_.theme.background.rgb();
        const float gain = 32.0F / greater(greatest_, 1);
        std::ranges::transform(peaks, reinterpret_cast<QRgb*>(image.bits()), [&](u32 peak) {
            return peak == 0 ? paper : palette[static_cast<u32>((peak - 1) * gain)];
        });
        sheet_.scene.add(Raster{space, image});
        sheet_.scene.add(Box{space, {}, 0, {sheet_.theme.rule, 0.5}});
        sheet_.explain(Swatch::Fill, sheet_.theme.focus, "tables: a stronger colour is a larger number");
    }

    Sheet& sheet_;
    const BufferState& state_;
    u32 columns_;
    u32 rows_;
    u32 greatest_ = 0;
    u32 litCell_ = none;
    bool signs_ = false;
    bool transposed_ = false;
    bool numbered_ = false;
};

/// As many tables as fit, with those that change chosen first.
std::vector<TablePicture> chooseTables(const ArrayPicture& picture, QSizeF space) {
    std::vector<TablePicture> all;
    for (u32 buffer = 0; buffer < picture.stage.moment.buffers.size(); ++buffer) {
        const BufferInfo& info = picture.stage.moment.buffers[buffer].info;
        const bool shown =
            info.space == MemorySpace::Global || (picture.stage.insidePass() && info.block == picture.stage.block);
        if (info.isAside() && shown)
            if (TablePicture table(picture, buffer, space); !table.empty())
                all.push_back(table);
    }
    std::vector<bool> kept(all.size());
    double room = space.height() + tableGap;
    for (const bool changing : {true, false}) {
        for (std::size_t table = all.size(); table-- > 0;) {
            if (all[table].changes() == changing && all[table].leastHeight() + tableGap <= room) {
                kept[table] = true;
                room -= all[table].leastHeight() + tableGap;
            }
        }
    }
    std::vector<TablePicture> chosen;
    for (std::size_t table = 0; table < all.size(); ++table)
        if (kept[table])
            chosen.push_back(all[table]);
    return chosen;
}

} // namespace

void drawAside(const ArrayPicture& picture) {
    Sheet& sheet = picture.sheet;
    QRectF space = picture.lanes.aside;
    if (picture.stage.grid && space.height() >= 90)
        drawMergeGrid(sheet, takeTop(space, std::min(space.width() + tableTitleHeight, space.height()), tableGap),
                      *picture.stage.grid);
    std::vector<TablePicture> tables = chooseTables(picture, space.size());
    if (tables.empty() && !picture.stage.grid && space.height() >= 60) {
        const QRectF note = centredWithin(space.center(), {space.width() - 20, 32}, space);
        addParagraph(sheet.scene, note, "This pass uses no tables.", {12, sheet.theme.faint, Align::Centre});
    }
    double needed = 0;
    for (const TablePicture& table : tables)
        needed += table.leastHeight() - tableTitleHeight;
    const double fixed = tables.size() * (tableTitleHeight + tableGap) - tableGap;
    const double growth = std::min(2.0, (space.height() - fixed) / std::max(needed, 1.0));
    for (TablePicture& table : tables)
        table.draw(takeTop(space, tableTitleHeight + (table.leastHeight() - tableTitleHeight) * growth, tableGap));
}

} // namespace sortscope
