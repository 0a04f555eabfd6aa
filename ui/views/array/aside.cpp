// The hidden state beside the array: tables of counts, offsets, splits and tasks.

#include "ui/views/array/heat_map.h"
#include "ui/views/array/parts.h"
#include "ui/views/common/keys.h"

#include <algorithm>

namespace sortscope {
namespace {

constexpr double tableGap = 5;
constexpr double tableSideGap = 22;
constexpr u32 mostUnturnedRows = 4;

/// A table as it is stored or, if it is tall, turned, whichever way its numbers fit; a heat map if they fit neither
/// way.
class TablePicture {
public:
    TablePicture(const ArrayPicture& picture, u32 buffer, QSizeF space)
        : sheet_(&picture.sheet), state_(&picture.stage.moment.buffers[buffer]), columns_(state_->after.range.size()),
          rows_(state_->info.rows()), room_(space.width()), litCells_(picture.cellsInHand(buffer)),
          hasBlocks_(picture.frame.info().launch.blocks > 1) {
        for (const Row* row : {&state_->before, &state_->after})
            for (const u32 value : row->values) {
                greatest_ = greater(greatest_, magnitudeOf(value));
                signs_ |= value != none && value > maxElements;
            }
        const auto fits = [&](bool transposed) {
            turn(transposed);
            const QSizeF least = sizeAt(smallestType);
            return least.width() <= space.width() && least.height() <= space.height();
        };
        const bool isTall = rows_ > columns_ && (rows_ > mostUnturnedRows || state_->info.columnName.empty());
        numbered_ = columns_ * rows_ <= 256;
        numbered_ = numbered_ && (fits(isTall) || fits(!isTall));
        if (!numbered_)
            turn(columns_ == 1);
    }

    QString name() const { return qs(state_->info.name); }
    bool empty() const { return columns_ == 0 || state_->after.values.size() < std::size_t{columns_} * rows_; }
    bool changes() const { return !litCells_.empty() || state_->before.values != state_->after.values; }

    QSizeF sizeAt(int type) const {
        const double width = numbered_ ? namesWidth(type) + across() * cellWidth_ * type : std::min(room_, 34.0 * type);
        const double titleWidth = std::min(textWidth(title(), Face::Bold, type + 1), room_);
        return {std::max(width, titleWidth), titleHeight(type) + (linesAt(type) + 1) * rowHeight(type)};
    }

    void draw(QRectF space, int type) const {
        addLabel(sheet_->scene, takeTop(space, titleHeight(type)), title(),
                 {type + 1, state_->info.space == MemorySpace::Shared ? sheet_->theme.shared : sheet_->theme.ink,
                  Align::Left, Face::Bold});
        const Row& row = sheet_->beats.moves < 0.5 && !state_->before.values.empty() ? state_->before : state_->after;
        const TableCells cells{row.values.data(), across(), down(), transposed_ ? columns_ : 1,
                               transposed_ ? 1 : columns_};
        if (state_->info.content == Content::Samples)
            return drawKeys(space, row);
        QRectF header = takeTop(space, rowHeight(type));
        const bool namesLines = numbered_ || (linesAt(type) == down() && namesWidth(type) < space.width() / 3);
        const QRectF names = takeLeft(space, namesLines ? namesWidth(type) : 0);
        if (numbered_)
            space.setWidth(across() * cellWidth_ * type);
        const Slots grid(space, {0, across()});
        const TextStyle nameStyle{nameType(type), sheet_->theme.muted, Align::Centre};
        for (u32 y = 0; y < down() && names.width() > 0; ++y)
            addWholeLabel(
                sheet_->scene,
                {names.left(), space.top() + y * rowHeight(type), names.width() - 0.3 * type, rowHeight(type)},
                lineName(y), {nameStyle.size, nameStyle.color, Align::Right});
        if (!numbered_) {
            header.setLeft(space.left());
            drawRuler(*sheet_, Slots(space, transposed_ ? grid.range : row.range), header, nameStyle.size);
            return drawHeatMap(*sheet_, space, cells, greatest_);
        }
        addWholeLabel(sheet_->scene, {names.left(), header.top(), names.width() - 0.3 * type, header.height()},
                      kindOf(transposed_), {nameStyle.size, nameStyle.color, Align::Right});
        for (u32 x = 0; x < across(); ++x) {
            addWholeLabel(sheet_->scene, grid.cell(x, header), nameOf(transposed_, x), nameStyle);
            for (u32 y = 0; y < down(); ++y)
                drawCell(grid.cell(x, {0, space.top() + y * rowHeight(type), 1, rowHeight(type)}), transposed_ ? x : y,
                         transposed_ ? y : x, cells.at(x, y), type);
        }
    }

private:
    static int nameType(int type) { return std::max(smallestType, type * 5 / 6); }
    static double rowHeight(int type) { return type * 1.2 + std::max(1.5, (type - smallestType) * 0.6); }
    static double titleHeight(int type) { return (type + 1) * 1.25; }
    u32 across() const { return transposed_ ? rows_ : columns_; }
    u32 down() const { return transposed_ ? columns_ : rows_; }
    /// A heat map gives up the names of its lines before another table is left out.
    u32 linesAt(int type) const { return numbered_ ? down() : lesser(down(), type > smallestType ? 8 : 2); }
    double namesWidth(int type) const { return nameWidth_ == 0 ? 0 : nameWidth_ * nameType(type) + 0.5 * type; }

    QString title() const {
        const BufferInfo& info = state_->info;
        if (info.space == MemorySpace::Shared)
            return name() + (hasBlocks_ ? " of block " + grouped(info.block) : "") + ", shared";
        const QString column = qs(info.columnName);
        return column.isEmpty() || info.length == 1 ? name()
               : columns_ < info.length ? name() + ", " + grouped(columns_) + " of " + counted(info.length, column)
               : numbered_ || name().startsWith(column) ? name()
                                                        : name() + ", per " + column;
    }

    QString nameOf(bool ofRow, u32 number) const {
        return ofRow ? qs(state_->info.rowNames[number]) : QString::number(state_->after.range.begin + number);
    }

    /// What the numbers along one side stand for, if that is known.
    QString kindOf(bool ofRows) const { return qs(ofRows ? state_->info.rowKind : state_->info.columnName); }

    QString lineName(u32 line) const {
        const bool isOnlyLine = transposed_ && columns_ == 1 && kindOf(false).isEmpty();
        return isOnlyLine ? QString() : (kindOf(!transposed_) + ' ' + nameOf(!transposed_, line)).trimmed();
    }

    void turn(bool transposed) {
        const auto widestOf = [](u32 count, auto textOf) {
            double widest = 0;
            for (u32 number = 0; number < lesser(count, 256); ++number)
                widest = std::max(widest, textWidth(textOf(number), Face::Regular, 1));
            return widest;
        };
        transposed_ = transposed;
        nameWidth_ = std::max(widestOf(down(), [&](u32 line) { return lineName(line); }),
                              numbered_ ? textWidth(kindOf(transposed), Face::Regular, 1) : 0);
        const double number = state_->info.content == Content::Samples
                                  ? sheet_->labels.widest()
                                  : numberWidth(u64{greatest_} * (signs_ ? 10 : 1), Face::Bold);
        cellWidth_ =
            std::max({number, widestOf(across(), [&](u32 x) { return nameOf(transposed, x); }), 1.2}) + labelGap + 0.12;
    }

    void drawKeys(const QRectF& space, const Row& row) const {
        const Slots cells(space, {0, columns_});
        const int size = sheet_->labels.typeFor({cells.pitch(), space.height()}, 20);
        for (u32 column = 0; column < columns_; ++column)
            if (const u32 origin = row.values[column]; origin != none)
                drawKeyCell(*sheet_, cells.cell(column, space), origin, size);
    }

    void drawCell(const QRectF& rect, u32 row, u32 column, u32 value, int type) const {
        const Theme& colors = sheet_->theme;
        const bool lit =
            std::ranges::binary_search(litCells_, row * state_->info.length + state_->after.range.begin + column);
        const bool isNew = state_->before.values.empty() || value != state_->before.values[row * columns_ + column];
        const Pen outline = lit ? Pen{colors.focus, 2} : value == none ? Pen{colors.rule, 0.5} : Pen();
        sheet_->scene.add(
            Box{rect.adjusted(0.5, 0.5, -0.5, -0.5), heatBehindNumber(colors, value, greatest_), 0, outline});
        if (value != none)
            addWholeLabel(sheet_->scene, rect, QString::number(static_cast<std::int32_t>(value)),
                          {type, colors.ink, Align::Centre, isNew ? Face::Bold : Face::Regular});
    }

    Sheet* sheet_;
    const BufferState* state_;
    u32 columns_;
    u32 rows_;
    double room_;
    std::vector<u32> litCells_;
    bool hasBlocks_;
    u32 greatest_ = 0;
    /// In type of size 1.
    double nameWidth_ = 0;
    double cellWidth_ = 0;
    bool signs_ = false;
    bool transposed_ = false;
    bool numbered_ = false;
};

/// Fills columns from the top, and then from the left. Empty if the tables do not fit.
std::vector<QRectF> packTables(const std::vector<TablePicture>& tables, const QRectF& space, int type) {
    std::vector<QRectF> places;
    QPointF corner = space.topLeft();
    double right = space.left();
    for (const TablePicture& table : tables) {
        const QSizeF size = table.sizeAt(type);
        if (!places.empty() && corner.y() + size.height() > space.bottom())
            corner = {right + tableSideGap, space.top()};
        if (corner.x() + size.width() > space.right() + 1e-6 || corner.y() + size.height() > space.bottom() + 1e-6)
            return {};
        places.emplace_back(corner, size);
        right = std::max(right, places.back().right());
        corner.ry() += size.height() + tableGap + (type - smallestType) * 0.6;
    }
    return places;
}

} // namespace

void drawTables(const ArrayPicture& picture) {
    const QRectF space = picture.lanes.tables;
    std::vector<TablePicture> tables;
    for (u32 buffer = 0; buffer < picture.stage.moment.buffers.size(); ++buffer)
        if (isTableInSight(picture.stage, buffer))
            if (const TablePicture table(picture, buffer, space.size()); !table.empty())
                tables.push_back(table);
    // Those that the pass leaves as they are give way first.
    QStringList leftOut;
    while (!tables.empty() && packTables(tables, space, smallestType).empty()) {
        const auto idle = std::ranges::min_element(tables, {}, &TablePicture::changes);
        leftOut << idle->name();
        tables.erase(idle);
    }
    if (!leftOut.isEmpty())
        picture.sheet.remark("no room for " + leftOut.join(", "));
    int type = movesElements(picture.frame.info().shape) ? 16 : 22;
    while (type > smallestType && packTables(tables, space, type).empty())
        --type;
    const std::vector<QRectF> places = packTables(tables, space, type);
    for (std::size_t table = 0; table < tables.size(); ++table)
        tables[table].draw(places[table], type);
}

} // namespace sortscope
