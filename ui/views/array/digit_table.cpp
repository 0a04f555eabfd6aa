// The tables of a pass that works on one digit, stacked, with a column for each value of the digit.

#include "ui/views/array/heat_map.h"
#include "ui/views/array/parts.h"
#include "ui/views/common/keys.h"

#include <algorithm>
#include <bit>

namespace sortscope {
namespace {

/// The height of a title, in lines of numbers.
constexpr double digitTitleLines = 0.85;
constexpr double lowestDigitLine = 14;

bool holdsTotals(const BufferInfo& table) {
    return table.content == Content::Table && table.space == MemorySpace::Global && table.columnName.empty();
}

class DigitTable {
    /// One table. Its lines are blocks or warps.
    struct Section {
        const BufferState* state = nullptr;
        TableCells cells;
        TableCells before;
        u32 greatest = 0;
        std::vector<u32> litCells;

        bool isShared() const { return state->info.space == MemorySpace::Shared; }
        bool hasTitle() const { return !holdsTotals(state->info); }
    };

    /// How the followed key finds its place in a scatter.
    struct Placing {
        u32 digit = none;
        u32 block = none;
        QString sum;
    };

public:
    explicit DigitTable(const ArrayPicture& picture)
        : picture_(picture), sheet_(picture.sheet), colors_(sheet_.theme), pass_(picture.frame.info()),
          digits_(static_cast<u32>(pass_.bucketNames.size())) {
        for (u32 buffer = 0; buffer < picture.stage.moment.buffers.size(); ++buffer)
            if (isTableInSight(picture.stage, buffer))
                addSection(buffer);
        findPlacing();
    }

    void draw(QRectF space) {
        u32 greatest = starts_.empty() ? 0 : sheet_.outline.n;
        for (const Section& section : sections_)
            greatest = greater(greatest, section.greatest);
        nameType_ = static_cast<int>(std::clamp(space.width() / 30, 10.0, 20.0));
        const QRectF footer = placing_.sum.isEmpty() ? QRectF() : takeBottom(space, nameType_ * 2.6, 3);
        const double namesWidth = textWidth("bucket start", Face::Bold, nameType_) + 8;
        space.setWidth(std::min(space.width(), namesWidth + digits_ * nameType_ * 5.0));
        axis_ = Slots(space.adjusted(namesWidth, 0, 0, 0), {0, digits_});
        type_ = typeInRow(numberWidth(greater(greatest, digits_ - 1), Face::Bold), 30, {axis_.pitch(), 100});
        if (type_ > 0 && linesInAll() * lowestDigitLine > space.height())
            mostLines_ = 4;
        line_ = std::min(space.height() / linesInAll(), nameType_ * (type_ > 0 ? 2.6 : 2));
        if (line_ < smallestType * lineSpacing / digitTitleLines)
            return sheet_.remark("no room for the tables");
        while (chartLines_ < 12 && (linesInAll() + sections_.size()) * line_ <= space.height())
            ++chartLines_;
        type_ = std::min(type_, static_cast<int>(std::max(line_ / 1.45, 9.0)));

        drawHeader(takeTop(space, line_));
        for (const Section& section : sections_) {
            drawSection(section, space);
            if (holdsTotals(section.state->info)) {
                takeTop(space, line_ * 0.2);
                drawStarts(takeTop(space, line_));
            }
        }
        if (!footer.isEmpty())
            addParagraph(sheet_.scene, {footer.left(), space.top() + 5, footer.width(), footer.height()}, placing_.sum,
                         {typeToWrap(placing_.sum, Face::Bold, nameType_, footer.size()), colors_.selection,
                          Align::Left, Face::Bold});
    }

private:
    void addSection(u32 buffer) {
        const BufferState& state = picture_.stage.moment.buffers[buffer];
        const u32 columns = state.after.range.size();
        const auto cellsOf = [&](const Row& row) {
            return state.info.space == MemorySpace::Shared
                       ? TableCells{row.values.data(), digits_, state.info.rows(), 1, columns}
                       : TableCells{row.values.data(), digits_, columns, columns, 1};
        };
        Section section{&state, cellsOf(sheet_.beats.moves < 0.5 ? state.before : state.after), cellsOf(state.before),
                        0, picture_.cellsInHand(buffer)};
        for (const Row* row : {&picture_.frame.buffers[buffer].after, &state.before, &state.after})
            for (const u32 value : row->values)
                section.greatest = greater(section.greatest, magnitudeOf(value));
        if (holdsTotals(state.info))
            starts_ = bucketStarts(sheet_.beats.moves < 0.5 ? state.before : state.after);
        sections_.push_back(std::move(section));
    }

    void findPlacing() {
        const auto move = std::ranges::find(picture_.stage.moves, sheet_.selected(), &Move::origin);
        if (pass_.shape != PassShape::Scatter || move == picture_.stage.moves.end() || move->block == none ||
            move->to.buffer != picture_.frame.target || move->to.index == none || sheet_.beats.moves < 0.5)
            return;
        const u32 digit = pass_.digitOf(move->origin);
        for (const Section& offsets : sections_) {
            const Range blocks = offsets.state->after.range;
            if (offsets.isShared() || !offsets.hasTitle() || !blocks.contains(move->block) || starts_.empty())
                continue;
            const u32 earlier = offsets.cells.at(digit, move->block - blocks.begin);
            placing_ = {digit, move->block,
                        QStringLiteral("%1 goes to %2 + %3 + %4 = %5: bucket start + block offset + rank in its block")
                            .arg(sheet_.labels.text(move->origin), grouped(starts_[digit]), grouped(earlier),
                                 grouped(move->to.index - starts_[digit] - earlier), grouped(move->to.index))};
        }
    }

    bool isNumbered(const Section& section) const { return type_ > 0 && section.cells.down <= mostLines_; }
    double linesOf(const Section& section) const {
        return isNumbered(section) ? section.cells.down : section.cells.down == 1 ? chartLines_ - 1 : chartLines_;
    }
    double linesInAll() const {
        double lines = 1;
        for (const Section& section : sections_)
            lines += linesOf(section) + (section.hasTitle() ? digitTitleLines : 1.5);
        return lines;
    }

    void drawName(QRectF band, const QString& name, QColor color, Face face) {
        band.setRight(axis_.left - 7);
        addLabel(sheet_.scene, band, name, {nameType_, color, Align::Right, face});
    }

    /// Where there is no room for all: every few, from the left edge of their columns.
    void drawThinned(QRectF band, double widest, const std::function<QString(u32 digit)>& textOf, QColor color) {
        const int size = std::min(nameType_, static_cast<int>(band.height() / lineSpacing));
        const u32 stride = std::bit_ceil(static_cast<u32>((widest * size + 12) / axis_.pitch()) + 1);
        for (u32 digit = 0; digit < digits_; digit += stride) {
            const QRectF cell = axis_.span({digit, digit + stride}, band);
            if (textWidth(textOf(digit), Face::Bold, size) + 4 > cell.width())
                continue;
            addLine(sheet_.scene, cell.topLeft(), cell.bottomLeft(), {color, 1});
            addWholeLabel(sheet_.scene, cell.adjusted(3, 0, 0, 0), textOf(digit),
                          {size, color, Align::Left, Face::Bold});
        }
    }

    void drawHeader(QRectF band) {
        drawName(band, "digit", colors_.ink, Face::Bold);
        const auto nameOf = [&](u32 digit) { return qs(pass_.bucketName(digit)); };
        const QRectF colours = type_ > 0 ? band : takeBottom(band, band.height() * 0.3);
        const u32 stride = divideUp(digits_, 64);
        for (u32 digit = 0; digit < digits_; digit += stride) {
            const QColor fill = colorOfDigit(colors_, pass_, digit);
            sheet_.scene.add(Box{axis_.span({digit, digit + stride}, colours), fill});
            if (type_ > 0)
                addWholeLabel(sheet_.scene, axis_.cell(digit, band), nameOf(digit),
                              {type_, Theme::inkOn(fill), Align::Centre, Face::Bold});
        }
        if (type_ == 0)
            drawThinned(band, numberWidth(digits_ - 1, Face::Bold), nameOf, colors_.ink);
    }

    QString lineName(const Section& section, u32 line) const {
        const BufferInfo& info = section.state->info;
        return section.isShared() ? qs(info.rowNames[line])
                                  : qs(info.columnName) + ' ' + grouped(section.state->after.range.begin + line);
    }

    void drawSection(const Section& section, QRectF& space) {
        const BufferInfo& info = section.state->info;
        const bool isNumbers = isNumbered(section);
        if (section.hasTitle()) {
            QString title = qs(info.name);
            if (section.isShared())
                title += " of block " + grouped(info.block) + ", shared";
            else if (section.cells.down < info.length)
                title += ", " + grouped(section.cells.down) + " of " + counted(info.length, qs(info.columnName));
            if (!isNumbers)
                title += ": up to " + grouped(section.greatest);
            QRectF band = takeTop(space, line_ * digitTitleLines);
            band.setLeft(axis_.left);
            addLabel(sheet_.scene, takeBottom(band, nameType_ * 1.3), title,
                     {nameType_, section.isShared() ? colors_.shared : colors_.ink, Align::Left, Face::Bold});
        } else {
            takeTop(space, line_ * 0.3);
        }
        QRectF body = takeTop(space, line_ * linesOf(section));
        const u32 lines = section.cells.down;
        for (u32 line = 0; line < lines; line += isNumbers || lines == 1 ? 1 : lines - 1) {
            const double top = isNumbers ? line * line_ : line == 0 ? 0 : body.height() - line_;
            const QRectF band(body.left(), body.top() + top, body.width(), line_);
            if (section.hasTitle())
                drawName(band, lineName(section, line), colors_.muted, Face::Regular);
            else
                drawName(band, qs(info.name), colors_.ink, Face::Bold);
            for (u32 digit = 0; digit < digits_ && isNumbers; ++digit)
                drawCell(section, axis_.cell(digit, band), digit, line);
        }
        if (!isNumbers && !section.hasTitle())
            drawName({body.left(), body.top() + line_, body.width(), line_}, "≤ " + grouped(section.greatest),
                     colors_.muted, Face::Regular);
        body.setLeft(axis_.left);
        if (!isNumbers)
            lines == 1 ? drawBars(section, body) : drawHeatMap(sheet_, body, section.cells, section.greatest);
    }

    void drawCell(const Section& section, const QRectF& rect, u32 digit, u32 line) {
        const BufferState& state = *section.state;
        const u32 value = section.cells.at(digit, line);
        const u32 index =
            section.isShared() ? line * digits_ + digit : digit * state.info.length + state.after.range.begin + line;
        const bool isPlacing = digit == placing_.digit && !section.isShared() && section.hasTitle() &&
                               state.after.range.begin + line == placing_.block;
        const Pen outline = isPlacing                                             ? Pen{colors_.selection, 2.5}
                            : std::ranges::binary_search(section.litCells, index) ? Pen{colors_.focus, 2.5}
                            : value == none                                       ? Pen{colors_.rule, 0.5}
                                                                                  : Pen();
        sheet_.scene.add(
            Box{rect.adjusted(0.5, 0.5, -0.5, -0.5), heatBehindNumber(colors_, value, section.greatest), 0, outline});
        // A shift below zero needs room for its sign.
        if (value != none)
            addWholeLabel(sheet_.scene, rect, QString::number(static_cast<std::int32_t>(value)),
                          {type_, value == 0 ? colors_.muted : colors_.ink, Align::Centre,
                           value != section.before.at(digit, line) ? Face::Bold : Face::Regular});
    }

    void drawBars(const Section& section, const QRectF& rect) {
        sheet_.scene.add(Box{rect, colors_.panel});
        for (u32 digit = 0; digit < digits_; ++digit) {
            QRectF bar = axis_.cell(digit, rect);
            if (const u32 value = magnitudeOf(section.cells.at(digit, 0)); value > 0)
                sheet_.scene.add(Box{takeBottom(bar, std::max(1.0, rect.height() * 0.95 * value / section.greatest)),
                                     colorOfDigit(colors_, pass_, digit)});
        }
    }

    void drawStarts(const QRectF& band) {
        drawName(band, "bucket start", colors_.action, Face::Bold);
        sheet_.scene.add(Box{axis_.span(axis_.range, band), colors_.wash(colors_.action, 0.12)});
        if (starts_.back() == none)
            return;
        const auto textOf = [&](u32 digit) {
            return type_ > 0 ? QString::number(starts_[digit]) : grouped(starts_[digit]);
        };
        if (type_ == 0)
            drawThinned(band, textWidth(textOf(digits_ - 1), Face::Bold, 1), textOf, colors_.ink);
        for (u32 digit = 0; digit < digits_ && type_ > 0; ++digit)
            addWholeLabel(sheet_.scene, axis_.cell(digit, band), textOf(digit),
                          {type_, colors_.ink, Align::Centre, Face::Bold});
        if (placing_.digit != none && type_ > 0)
            sheet_.scene.add(Box{axis_.cell(placing_.digit, band), {}, 0, {colors_.selection, 2.5}});
        sheet_.explain(Swatch::Fill, colors_.wash(colors_.action, 0.25), "the sum of the totals before it");
    }

    const ArrayPicture& picture_;
    Sheet& sheet_;
    const Theme& colors_;
    const PassInfo& pass_;
    u32 digits_;
    std::vector<Section> sections_;
    std::vector<u32> starts_;
    Placing placing_;

    Slots axis_;
    double line_ = 0;
    /// That of the numbers, or 0 if they have no room.
    int type_ = 0;
    int nameType_ = 0;
    /// A table with more lines is a heat map.
    u32 mostLines_ = none;
    double chartLines_ = 3;
};

} // namespace

std::vector<u32> bucketStarts(const Row& totals) {
    std::vector<u32> starts = {0};
    for (const u32 total : totals.values)
        starts.push_back(total == none || starts.back() == none ? none : starts.back() + total);
    return starts;
}

std::vector<QRgb> digitTints(const Sheet& sheet, const Frame& frame, bool areGrouped) {
    const Row& row = frame.after();
    const std::size_t columns = row.summary->columns.size();
    std::vector<QRgb> tints(columns, sheet.theme.faint.rgb());
    for (const BufferState& table : frame.buffers) {
        if (!areGrouped || !holdsTotals(table.info))
            continue;
        const std::vector<u32> starts = bucketStarts(table.after);
        for (std::size_t column = 0; column < columns; ++column) {
            const u64 middle = row.range.begin + (2 * column + 1) * row.range.size() / (2 * columns);
            const auto digit = static_cast<u32>(std::ranges::upper_bound(starts, middle) - starts.begin() - 1);
            tints[column] = colorOfDigit(sheet.theme, frame.info(), digit).rgb();
        }
    }
    return tints;
}

void drawDigitTable(const ArrayPicture& picture) {
    DigitTable(picture).draw(picture.lanes.aside);
}

} // namespace sortscope
