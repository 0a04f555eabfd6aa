// The arrays of a user's program that hold no keys: every number in a cell, in lines below the keys.

#include "core/base/text.h"
#include "ui/views/array/parts.h"

#include <algorithm>
#include <bit>
#include <tuple>

namespace sortscope {
namespace {

constexpr int leastTableType = 11;
constexpr double bandRulerHeight = 14;
constexpr double bandTableGap = 7;

/// In type of size 1.
double widestNumber(const BufferInfo& table, std::span<const u32> values) {
    if (!table.texts || values.empty())
        return numberWidth(values.empty() ? 0 : std::ranges::max(values), Face::Bold);
    // Digits are about alike, and a point is narrower.
    const auto weightOf = [&](u32 value) {
        const std::string& text = (*table.texts)[value];
        return 2 * text.size() - contains(text, '.');
    };
    QString widest = qs(table.tableText(std::ranges::max(values, {}, weightOf)));
    std::ranges::replace_if(
        widest, [](QChar character) { return character != u'.'; }, QChar(u'4'));
    return textWidth(widest, Face::Bold, 1);
}

/// One table, set in type of some size.
class WrappedTable {
public:
    WrappedTable(const ArrayPicture& picture, u32 buffer, const TableUse* use)
        : sheet_(&picture.sheet), lanes_(&picture.lanes), state_(&picture.stage.moment.buffers[buffer]),
          columns_(state_->after.range) {
        const BufferInfo& info = state_->info;
        if (const auto& event = picture.stage.event; event && event->buffer == buffer) {
            lit_ = static_cast<std::int32_t>(event->index);
            partner_ = event->other;
        }
        if (const ShownFinding& shown = sheet_->finding; shown && shown.mark.buffer == buffer)
            marked_ = shown.mark.index;
        if (use) {
            used_ = use->cells;
            read_ = use->loaded;
        }
        inHand_ = picture.cellsInHand(buffer);
        std::vector<u32> values;
        for (const Row* row :
             {&picture.frame.buffers[buffer].before, &picture.frame.buffers[buffer].after, &state_->after})
            std::ranges::remove_copy(row->values, std::back_inserter(values), none);
        width_ = info.content == Content::Samples ? sheet_->labels.widest() : widestNumber(info, values);
        anchor_ = anchorOf(picture.frame);
    }

    bool isEmpty() const { return state_->after.values.empty(); }
    /// The order of the source, with shared memory last, so that a table keeps its place from pass to pass.
    auto place() const {
        const std::vector<std::string>& names = sheet_->outline.program->arrayNames;
        return std::tuple(state_->info.block != none, std::ranges::find(names, state_->info.name) - names.begin(),
                          state_->info.byteOffset);
    }
    /// Those that rank higher are the last to be left out.
    int rank() const {
        return !inHand_.empty() ? 3 : marked_ ? 2 : !read_.empty() || state_->before.values != state_->after.values;
    }

    void setType(int size, double room) {
        size_ = size;
        const int alignedSize = typeInRow(width_, size, {lanes_->axis.pitch() - 2, 100});
        isAligned_ = anchor_ != none && alignedSize >= leastTableType - 1 && !cellsUnderKeys().empty();
        size_ = isAligned_ ? alignedSize : size;
        room -= (state_->info.rows() > 1 ? 24 : 0) + (isOutside(marked_) || isOutside(lit_) ? missingWidth() : 0);
        const double least = (width_ + labelGap) * size + 3;
        const u32 most = greater(1, static_cast<u32>(std::max(0.0, room) / least));
        perLine_ = isAligned_ || columns_.size() <= most ? columns_.size() : std::bit_floor(most);
        pitch_ = std::clamp(room / perLine_, 1.0, std::max(least * 1.3, size * 3.4));
        shownLines = usedLines().size();
    }

    u32 lines() const { return state_->info.rows() * linesInRow(); }
    double height() const {
        return std::max(shownLines * cellHeight() + (isAligned_        ? 0
                                                     : rulesEachLine() ? shownLines
                                                                       : 1) *
                                                        bandRulerHeight,
                        30.0);
    }

    void draw(QRectF space) const {
        drawName({lanes_->gutter.left(), space.top() + (isAligned_ || space.height() < 45 ? 0 : bandRulerHeight),
                  lanes_->gutter.width() - 5, 30});
        const QRectF rowNames = takeLeft(space, state_->info.rows() > 1 ? 24 : 0);
        const u32 focus = lineOf(!inHand_.empty() ? static_cast<std::int32_t>(inHand_.front())
                                 : marked_        ? *marked_
                                                  : firstChange());
        const Range used = usedLines();
        const u32 page = (focus - lesser(focus, used.begin)) / shownLines;
        const Range shown = windowAround(used.begin + page * shownLines, shownLines, used, 0);
        for (u32 line = shown.begin; line < shown.end; ++line) {
            const u32 row = line / linesInRow();
            const u32 first = columns_.begin + line % linesInRow() * perLine_;
            const Range cells = isAligned_ ? cellsUnderKeys() : Range{first, lesser(first + perLine_, columns_.end)};
            const double left = isAligned_ ? lanes_->axis.edge(anchor_ + cells.begin - columns_.begin) : space.left();
            const Slots axis({left, 0, (isAligned_ ? lanes_->axis.pitch() : pitch_) * cells.size(), 1}, cells);
            if (!isAligned_ && (rulesEachLine() || line == shown.begin))
                drawRuler(*sheet_, axis, axis.span(cells, takeTop(space, bandRulerHeight)));
            const QRectF band = takeTop(space, cellHeight());
            if (rowNames.width() > 0)
                addWholeLabel(sheet_->scene, {rowNames.left(), band.top(), rowNames.width() - 5, band.height()},
                              qs(state_->info.rowNames[row]), {11, sheet_->theme.muted, Align::Right});
            for (u32 column = cells.begin; column < cells.end; ++column)
                drawCell(axis.cell(column, band).adjusted(1, 1, -1, -1), row, column);
            drawMarks(axis, cells, band, row, line + 1 == shown.end);
        }
        if (shownLines < lines() ||
            (state_->info.block == none && !isAligned_ && columns_.size() < state_->info.length))
            sheet_->remark("only a part of " + qs(state_->info.name) + " is shown");
    }

    u32 shownLines = 0;

private:
    /// With one number for each key, or for each cell of a tile: the column of its first cell. Otherwise `none`.
    u32 anchorOf(const Frame& frame) const {
        const BufferInfo& info = state_->info;
        const u32 cells = info.block == none ? info.length : columns_.size();
        if (info.rows() > 1 || frame.outline->n == 0)
            return none;
        for (const BufferState& tile : frame.buffers)
            if (info.block != none && tile.info.block == info.block && !tile.info.isAside() &&
                tile.info.length == cells)
                return tile.info.anchor;
        const bool matches = cells >= frame.outline->n && cells <= frame.outline->length;
        return !matches ? none : info.block == none ? columns_.begin : 0;
    }

    Range cellsUnderKeys() const {
        const Range view = lanes_->axis.range;
        const auto cellAt = [&](u32 column) {
            return columns_.begin + lesser(column - lesser(column, anchor_), columns_.size());
        };
        return {cellAt(view.begin), cellAt(view.end)};
    }

    u32 cellCount() const { return state_->info.length * state_->info.rows(); }
    u32 linesInRow() const { return divideUp(columns_.size(), perLine_); }
    bool rulesEachLine() const { return linesInRow() > 1; }
    double cellHeight() const { return size_ * 1.5 + 4; }
    double missingWidth() const { return size_ * (numberWidth(cellCount(), Face::Bold) + 2) + 8; }
    bool isOutside(std::optional<std::int64_t> cell) const { return cell && (*cell < 0 || *cell >= cellCount()); }

    u32 firstChange() const {
        const auto cell = static_cast<u32>(std::ranges::mismatch(state_->after.values, state_->before.values).in1 -
                                           state_->after.values.begin());
        return cell == state_->after.values.size()
                   ? 0
                   : cell / columns_.size() * state_->info.length + columns_.begin + cell % columns_.size();
    }

    u32 lineOf(std::int64_t wanted) const {
        const auto cell = static_cast<u32>(std::clamp<std::int64_t>(wanted, 0, cellCount() - 1));
        const u32 column = std::clamp(cell % state_->info.length, columns_.begin, columns_.end - 1);
        return cell / state_->info.length * linesInRow() + (column - columns_.begin) / perLine_;
    }

    /// Of a long table, only those with the cells that the launch touches.
    Range usedLines() const {
        return used_.empty() || marked_ || cellCount() <= 128
                   ? Range{0, lines()}
                   : Range{lineOf(used_.begin), greater(lineOf(used_.begin), lineOf(used_.end - 1)) + 1};
    }

    void drawName(QRectF space) const {
        const BufferInfo& info = state_->info;
        if (space.width() <= 0)
            return;
        const bool isShifted = isAligned_ && info.block != none && columns_.begin > 0;
        addLabel(sheet_->scene, takeTop(space, 17),
                 qs(info.name) + (isShifted ? " + " + QString::number(columns_.begin) : ""),
                 {14, info.block == none ? sheet_->theme.ink : sheet_->theme.shared, Align::Left, Face::Bold});
        const bool hasBlocks = sheet_->outline.passes[sheet_->pass()].launch.blocks > 1;
        addLabel(sheet_->scene, space,
                 !info.columnName.empty() ? qs(info.columnName)
                 : info.block == none     ? ""
                 : hasBlocks              ? "block " + grouped(info.block)
                 : info.isRegisters       ? ""
                                          : "shared",
                 {11, sheet_->theme.muted});
    }

    void drawCell(const QRectF& rect, u32 row, u32 column) const {
        const Theme& colors = sheet_->theme;
        const u32 cell = row * columns_.size() + column - columns_.begin;
        const bool hasMoved = sheet_->beats.moves >= 0.5;
        const u32 value = (hasMoved ? state_->after : state_->before).values[cell];
        const bool isNew = state_->after.values[cell] != state_->before.values[cell];
        const bool isLit = std::ranges::binary_search(inHand_, row * state_->info.length + column);
        const bool isRead = std::ranges::binary_search(read_, row * state_->info.length + column);
        const bool isKey = state_->info.content == Content::Samples && value != none;
        const QColor fill = isLit           ? colors.focus
                            : isNew         ? mix(colors.panel, colors.focus, 0.25 * sheet_->beats.verdicts)
                            : isRead        ? mix(colors.panel, colors.shared, 0.45 * sheet_->beats.pairs)
                            : value == none ? colors.background
                                            : colors.panel;
        if (isKey)
            drawKeyCell(*sheet_, rect, value, size_, 1, 2);
        else
            sheet_->scene.add(Box{rect, fill, 2, value == none ? Pen{colors.rule, 1} : Pen()});
        if (value != none && !isKey)
            addWholeLabel(sheet_->scene, rect, qs(state_->info.tableText(value)),
                          {size_, isLit ? Theme::inkOn(fill) : colors.ink, Align::Centre,
                           isNew && hasMoved ? Face::Bold : Face::Regular});
        if (isLit || (row == 0 && column == partner_))
            sheet_->scene.add(Box{rect.adjusted(-1, -1, 1, 1), {}, 3, {colors.focus, 2, !isLit}});
        if (isLit)
            sheet_->explain(isKey ? Swatch::Outline : Swatch::Fill, colors.focus, "the cell in use");
        else if (isNew && !isKey)
            sheet_->explain(Swatch::Fill, mix(colors.panel, colors.focus, 0.25), "a number that changes");
        else if (isRead)
            sheet_->explain(Swatch::Fill, mix(colors.panel, colors.shared, 0.45), "a number that is loaded");
    }

    void drawMarks(const Slots& axis, Range cells, const QRectF& band, u32 row, bool isLast) const {
        QRectF beyond = centredWithin({axis.edge(cells.end) + 3 + missingWidth() / 2, band.center().y()},
                                      {missingWidth() - 3, band.height() - 2}, sheet_->area);
        const bool isMarkOutside = isOutside(marked_) && sheet_->finding.nearness != ShownFinding::Elsewhere &&
                                   (!isOutside(lit_) || lit_ == marked_);
        if (isLast && (isOutside(lit_) || isMarkOutside))
            drawMissingCell(*sheet_, beyond, isMarkOutside ? *marked_ : *lit_, size_);
        if (!marked_)
            return;
        const std::int64_t first = *marked_ - std::int64_t{row} * state_->info.length;
        const std::int64_t last = first + sheet_->finding.finding->cells;
        if (isLast && isMarkOutside)
            markFindingCells(*sheet_, beyond);
        else if (!isOutside(marked_) && first < cells.end && last > cells.begin)
            markFindingCells(
                *sheet_, axis.span({static_cast<u32>(std::max<std::int64_t>(first, 0)), static_cast<u32>(last)}, band));
    }

    Sheet* sheet_;
    const Lanes* lanes_;
    const BufferState* state_;
    Range columns_;
    /// The cells of the event and of the finding, which may lie outside the table, and the other cell of the event.
    std::optional<std::int64_t> lit_;
    std::optional<std::int64_t> marked_;
    u32 partner_ = none;
    /// Those that threads touch at the cursor, ascending.
    std::vector<u32> inHand_;
    /// See TableUse.
    Range used_;
    std::span<const u32> read_;
    /// Of the longest number, in type of size 1.
    double width_ = 0;
    u32 anchor_ = none;

    int size_ = 0;
    /// Its cells lie under those of the keys.
    bool isAligned_ = false;
    u32 perLine_ = 1;
    double pitch_ = 0;
};

double heightOfAll(const std::vector<WrappedTable>& tables) {
    double height = -bandTableGap;
    for (const WrappedTable& table : tables)
        height += table.height() + bandTableGap;
    return height;
}

/// In the largest type in which all fit. If none does, long tables lose lines, and then the idle ones are left out.
void fitTables(Sheet& sheet, std::vector<WrappedTable>& tables, QSizeF space, int largest) {
    for (int size = largest; size >= leastTableType + 1; --size) {
        for (WrappedTable& table : tables)
            table.setType(size, space.width());
        if (heightOfAll(tables) <= space.height())
            return;
    }
    for (WrappedTable& table : tables)
        table.shownLines = lesser(table.shownLines, static_cast<u32>(space.height() / 20) + 1);
    while (!tables.empty() && heightOfAll(tables) > space.height()) {
        if (WrappedTable& longest = *std::ranges::max_element(tables, {}, &WrappedTable::shownLines);
            longest.shownLines > 1) {
            --longest.shownLines;
        } else {
            tables.erase(std::ranges::min_element(tables, {}, &WrappedTable::rank));
            sheet.remark("there is no room for all tables");
        }
    }
}

} // namespace

std::vector<TableUse> findTableUses(const Frame& frame, const Moment& moment) {
    std::vector<TableUse> uses(frame.buffers.size());
    for (const Event& event : frame.events) {
        if (event.kind != EventKind::Load && event.kind != EventKind::Store && event.kind != EventKind::Add)
            continue;
        Range& cells = uses[event.buffer].cells;
        cells = {cells.empty() ? event.index : lesser(cells.begin, event.index), greater(cells.end, event.index + 1)};
    }
    for (const Event& event : eventsSoFar(moment).last(moment.events.size()))
        if (event.kind == EventKind::Load)
            uses[event.buffer].loaded.push_back(event.index);
    for (TableUse& use : uses)
        std::ranges::sort(use.loaded);
    return uses;
}

void drawTableBand(const ArrayPicture& picture, std::span<const TableUse> uses) {
    Sheet& sheet = picture.sheet;
    QRectF space = picture.lanes.tables;
    const std::vector<BufferState>& buffers = picture.stage.moment.buffers;
    const u32 marked = sheet.finding && !picture.stage.event ? sheet.finding.mark.buffer : none;
    const u32 block =
        marked != none && buffers[marked].info.block != none ? buffers[marked].info.block : picture.stage.block;
    std::vector<WrappedTable> tables;
    for (u32 buffer = 0; buffer < buffers.size(); ++buffer)
        if (const BufferInfo& info = buffers[buffer].info;
            (info.content == Content::Table || (info.isAside() && picture.stage.insidePass())) &&
            (info.block == none || info.block == block))
            if (const WrappedTable table(picture, buffer, uses.empty() ? nullptr : &uses[buffer]); !table.isEmpty())
                tables.push_back(table);
    if (tables.empty()) {
        addLabel(sheet.scene, space,
                 sheet.outline.n == 0 ? "No array is in use here."
                 : sheet.pass() == 0  ? ""
                                      : "This pass uses no other arrays.",
                 {13, sheet.theme.faint, Align::Centre});
        return;
    }
    std::ranges::stable_sort(tables, {}, &WrappedTable::place);
    const bool isAlone = picture.lanes.lanes.empty();
    fitTables(sheet, tables, space.size(), isAlone ? 30 : std::clamp(picture.lanes.typeSize, 16, 24));
    const double gap =
        bandTableGap + std::min((space.height() - heightOfAll(tables)) / (tables.size() + 1), isAlone ? 40.0 : 6);
    for (const WrappedTable& table : tables)
        table.draw(takeTop(space, table.height(), gap));
}

} // namespace sortscope
