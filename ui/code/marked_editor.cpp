#include "ui/code/marked_editor.h"

#include "ui/chrome/widgets.h"
#include "ui/scene/text.h"

#include <QPainter>
#include <QScrollBar>
#include <QTextBlock>
#include <QToolTip>

#include <algorithm>
#include <cmath>

namespace sortscope {
namespace {

constexpr std::array costColumns = {std::pair{"loads", &LineCost::loads}, std::pair{"stores", &LineCost::stores},
                                    std::pair{"sectors", &LineCost::sectors},
                                    std::pair{"conflicts", &LineCost::conflicts}};

/// In up to four characters.
QString shortCount(u64 count) {
    if (count < 10'000)
        return QString::number(count);
    const char* unit = "kMGTPE";
    double amount = static_cast<double>(count) / 1000;
    for (; amount >= 999.5; ++unit)
        amount /= 1000;
    return QString::number(amount, 'f', amount < 9.95 ? 1 : 0) + *unit;
}

} // namespace

QRect paintNote(QPainter& painter, const Theme& theme, int typeSize, const QString& note, int left, QRect row) {
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(sceneFont(Face::Bold, typeSize - 1));
    const QString words = painter.fontMetrics().elidedText(note, Qt::ElideRight, row.width() - 24);
    const int width = painter.fontMetrics().horizontalAdvance(words) + 14;
    const QRect pill(std::max(4, std::min(left, row.width() - width - 4)), row.top() + 1, width, row.height() - 4);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme.action);
    painter.drawRoundedRect(pill, 4, 4);
    painter.setPen(Theme::inkOn(theme.action));
    painter.drawText(pill, Qt::AlignCenter, words);
    return pill;
}

MarkedEditor::MarkedEditor(SourceDocument& source)
    : CodeEditor(source), numbers_(addMargin("lineNumbers", &MarkedEditor::paintNumbers)),
      costs_(addMargin("lineCosts", &MarkedEditor::paintCosts)),
      headings_(addMargin("costHeadings", &MarkedEditor::paintHeadings)) {
    connect(this, &QPlainTextEdit::blockCountChanged, this, &MarkedEditor::arrange);
    connect(this, &QPlainTextEdit::textChanged, this, &MarkedEditor::placeNotes);
    connect(this, &QPlainTextEdit::updateRequest, this, [this] {
        numbers_->update();
        costs_->update();
    });
}

MarkedEditor::~MarkedEditor() {
    // The editor below still sends these signals as it lets go of its document.
    disconnect(this, nullptr, this, nullptr);
}

QWidget* MarkedEditor::addMargin(const char* name, void (MarkedEditor::*paint)(QPainter&)) {
    QWidget* margin = named(new QWidget(this), name);
    margin->setCursor(Qt::PointingHandCursor);
    filterEvents(margin, margin, [this, margin, paint](QObject*, QEvent* event) {
        const auto line = [&](int y) { return margin == headings_ ? 0 : lineAt(y); };
        switch (event->type()) {
        case QEvent::Paint: {
            QPainter painter(margin);
            (this->*paint)(painter);
            return true;
        }
        case QEvent::MouseButtonPress:
        case QEvent::MouseButtonDblClick:
            if (const auto* click = static_cast<QMouseEvent*>(event);
                click->button() == Qt::LeftButton && line(click->pos().y()) > 0)
                emit lineClicked(line(click->pos().y()), true);
            return true;
        case QEvent::ToolTip: {
            const auto* help = static_cast<QHelpEvent*>(event);
            QToolTip::showText(help->globalPos(), plainTip(tipFor(line(help->y()))), margin);
            return true;
        }
        case QEvent::Wheel: wheelEvent(static_cast<QWheelEvent*>(event)); return true;
        default: return false;
        }
    });
    return margin;
}

void MarkedEditor::setMarks(RunMarks marks) {
    if (marks == marks_)
        return;
    marks_ = std::move(marks);
    if (!marks_.costs.empty()) {
        columns_.clear();
        for (std::size_t column = 0; column < costColumns.size(); ++column)
            if (std::ranges::any_of(marks_.costs,
                                    [&](const auto& cost) { return cost.second.*costColumns[column].second > 0; }))
                columns_.push_back(column);
    }
    arrange();
    viewport()->update();
}

void MarkedEditor::setErrors(const std::vector<Diagnostic>& errors) {
    errors_.clear();
    for (const Diagnostic& error : errors) {
        const QTextBlock line = source().findBlockByNumber(static_cast<int>(error.line) - 1);
        // The text may have changed during the build. Its encoding may differ from the compiler's.
        const auto ascii = [](QString text) { return text.removeIf([](QChar each) { return each.unicode() > 127; }); };
        if (qs(error.file) != source().name() || !line.isValid() || ascii(line.text()) != ascii(qs(error.sourceText)))
            continue;
        QTextCursor place(line);
        const qsizetype column = qs(error.sourceText.substr(0, greater(error.column, 1) - 1)).size();
        place.setPosition(line.position() + std::min(static_cast<int>(column), line.length() - 1));
        place.movePosition(QTextCursor::EndOfWord, QTextCursor::KeepAnchor);
        errors_.push_back({place, line.text(), capitalised(qs(error.message))});
    }
    placeNotes();
}

void MarkedEditor::setCostsShown(bool shown) {
    showsCosts_ = shown;
    arrange();
}

void MarkedEditor::reveal(Range lines) {
    if (lines.empty())
        return;
    const auto blockOf = [this](u32 line) { return source().findBlockByNumber(static_cast<int>(line) - 1); };
    const auto heightOf = [&](u32 line) { return blockBoundingRect(blockOf(line)).height(); };
    double spare = viewport()->height();
    for (u32 line = lines.begin; line < lines.end && spare > 0; ++line)
        spare -= heightOf(line);
    if (isInView(lines.begin) && lineRect(lines.begin).top() <= std::max(spare, 0.0))
        return;
    u32 top = lines.begin;
    for (spare /= 2; top > 1 && heightOf(top - 1) <= spare; --top)
        spare -= heightOf(top - 1);
    verticalScrollBar()->setValue(blockOf(top).firstLineNumber());
}

bool MarkedEditor::isInView(u32 line) const {
    const int rowsAbove =
        source().findBlockByNumber(static_cast<int>(line) - 1).firstLineNumber() - verticalScrollBar()->value();
    return rowsAbove >= 0 && rowsAbove * fontMetrics().lineSpacing() < height() &&
           lineRect(line).bottom() < viewport()->height();
}

QRect MarkedEditor::lineRect(u32 line) const {
    const QTextBlock block = source().findBlockByNumber(static_cast<int>(line) - 1);
    const QRect whole = blockBoundingGeometry(block).translated(contentOffset()).toRect();
    return {0, whole.top(), viewport()->width(), static_cast<int>(std::ceil(block.layout()->boundingRect().height()))};
}

QString MarkedEditor::tipFor(u32 line) const {
    QStringList parts;
    for (auto [note, end] = notes_.equal_range(line); note != end; ++note)
        parts << note->second;
    const auto cost = marks_.costs.find(line);
    if (cost != marks_.costs.end())
        parts << tr("Line %1, all threads in all launches:\n%2 and %3\n%4 of global memory\n%5 in shared memory")
                     .arg(QString::number(line), counted(cost->second.loads, "load"),
                          counted(cost->second.stores, "store"), counted(cost->second.sectors, "sector"),
                          counted(cost->second.conflicts, "bank conflict"));
    if (cost != marks_.costs.end() || line == 0)
        parts << tr("Loads and stores are counted. Sectors and bank conflicts are modelled: no GPU measured them.");
    if (line > 0)
        parts << tr("Click to go to where this line next runs.");
    return parts.join("\n\n");
}

bool MarkedEditor::event(QEvent* event) {
    const bool handled = CodeEditor::event(event);
    if (event->type() == QEvent::Resize || event->type() == QEvent::FontChange ||
        event->type() == QEvent::LayoutRequest)
        arrange();
    return handled;
}

void MarkedEditor::mouseReleaseEvent(QMouseEvent* event) {
    CodeEditor::mouseReleaseEvent(event);
    if (const u32 line = lineAt(event->pos().y());
        event->button() == Qt::LeftButton && !textCursor().hasSelection() && line > 0)
        emit lineClicked(line, false);
}

void MarkedEditor::arrange() {
    if (typeSize() == 0)
        return;
    const auto digits = std::max<qsizetype>(2, QString::number(blockCount()).size());
    const int left = static_cast<int>(textWidth(QString(digits, u'0'), Face::Mono, typeSize())) + typeSize() + 8;
    int right = 0;
    for (const std::size_t column : columns_)
        right += showsCosts_ ? widthOfColumn(column) : 0;
    right += right > 0 ? 6 : 0;
    const int top = right > 0 ? smallType() + 8 : 0;
    if (const QMargins margins(left, top, right, 0); margins != viewportMargins())
        setViewportMargins(margins);
    const QRect text = viewport()->geometry();
    numbers_->setGeometry(text.left() - left, text.top(), left, text.height());
    costs_->setGeometry(text.right() + 1, text.top(), right, text.height());
    headings_->setGeometry(text.right() + 1, text.top() - top, right, top);
    for (QWidget* margin : {numbers_, costs_, headings_})
        margin->update();
    placeNotes();
}

void MarkedEditor::placeNotes() {
    std::erase_if(errors_, [](const PlacedError& error) { return error.place.block().text() != error.lineText; });
    std::multimap<u32, QString> notes = marks_.notes;
    QList<QTextEdit::ExtraSelection> waves;
    for (const PlacedError& error : errors_) {
        if (const u32 line = error.place.blockNumber() + 1; notes.count(line) < 2)
            notes.emplace(line, error.message);
        waves.push_back({error.place, {}});
        waves.back().format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
        waves.back().format.setUnderlineColor(colors().action);
    }
    if (codeLayout().noteHeight() == typeSize() * 7 / 4 && notes == notes_)
        return;
    notes_ = std::move(notes);
    std::multiset<int> lines;
    for (const auto& [line, note] : notes_)
        lines.insert(static_cast<int>(line));
    setExtraSelections(waves);
    codeLayout().setNotes(lines, typeSize() * 7 / 4);
}

u32 MarkedEditor::lineAt(int y) const {
    const QTextBlock block = cursorForPosition({0, y}).block();
    return y > blockBoundingGeometry(block).translated(contentOffset()).bottom() ? 0 : block.blockNumber() + 1;
}

void MarkedEditor::paintLines(QPainter& painter, int width, const std::function<void(u32, QRect)>& paint) const {
    const Theme& theme = colors();
    const int noteHeight = codeLayout().noteHeight();
    for (int number = firstVisibleBlock().blockNumber() + 1; number <= blockCount(); ++number) {
        const auto line = static_cast<u32>(number);
        QRect row = lineRect(line);
        row.setWidth(width);
        if (row.top() > viewport()->height())
            break;
        const int notes = static_cast<int>(notes_.count(line));
        const bool isLit = marks_.lit.contains(line);
        if (notes > 0)
            painter.fillRect(row.adjusted(0, 0, 0, notes * noteHeight), theme.wash(theme.action, 0.13));
        if (isLit && !(marks_.isKernel && notes > 0))
            painter.fillRect(row, marks_.isKernel ? theme.panel : theme.wash(theme.focus, 0.2));
        paint(line, row);
    }
}

void MarkedEditor::paintEvent(QPaintEvent* event) {
    QPainter painter(viewport());
    paintLines(painter, viewport()->width(), [&](u32 line, QRect row) {
        const int height = codeLayout().noteHeight();
        QTextCursor start(source().findBlockByNumber(static_cast<int>(line) - 1));
        int top = row.bottom() + 1;
        for (auto [note, end] = notes_.equal_range(line); note != end; ++note, top += height) {
            const QString text = start.block().text();
            start.setPosition(start.block().position() + static_cast<int>(text.indexOf(text.trimmed())));
            paintNote(painter, colors(), typeSize(), note->second, cursorRect(start).left(),
                      {0, top, row.width(), height});
        }
    });
    painter.end();
    CodeEditor::paintEvent(event);
}

void MarkedEditor::paintNumbers(QPainter& painter) {
    const Theme& theme = colors();
    painter.setFont(sceneFont(Face::Mono, typeSize()));
    painter.setRenderHint(QPainter::Antialiasing);
    paintLines(painter, numbers_->width(), [&](u32 line, QRect row) {
        const bool isLit = marks_.lit.contains(line);
        if (isLit)
            painter.fillRect(QRect(0, row.top(), 3, row.height()), marks_.isKernel ? theme.faint : theme.focus);
        row.setHeight(fontMetrics().lineSpacing());
        if (marks_.flagged.contains(line) || notes_.contains(line)) {
            painter.setPen(Qt::NoPen);
            painter.setBrush(theme.action);
            painter.drawEllipse(QPointF(3 + typeSize() / 2.0, QRectF(row).center().y()), typeSize() / 4.0,
                                typeSize() / 4.0);
        }
        painter.setPen(isLit && !marks_.isKernel ? theme.ink : mix(theme.faint, theme.muted, 0.4));
        painter.drawText(row.adjusted(0, 0, -5, 0), Qt::AlignRight | Qt::AlignVCenter, QString::number(line));
    });
}

void MarkedEditor::paintCosts(QPainter& painter) {
    paintLines(painter, costs_->width(), [&](u32 line, QRect row) {
        const auto cost = marks_.costs.find(line);
        if (cost == marks_.costs.end())
            return;
        const bool isLit = marks_.lit.contains(line) && !marks_.isKernel;
        row.setHeight(fontMetrics().lineSpacing());
        painter.setFont(sceneFont(isLit ? Face::Bold : Face::Regular, smallType() + 1));
        for (const std::size_t column : columns_) {
            const auto member = costColumns[column].second;
            const u64 count = cost->second.*member;
            row.setWidth(widthOfColumn(column));
            painter.setPen(member == &LineCost::conflicts ? colors().action : isLit ? colors().ink : colors().muted);
            if (count > 0)
                painter.drawText(row, Qt::AlignRight | Qt::AlignVCenter, shortCount(count));
            row.moveLeft(row.right() + 1);
        }
    });
    painter.fillRect(0, 0, 1, costs_->height(), colors().rule);
}

void MarkedEditor::paintHeadings(QPainter& painter) {
    painter.setFont(sceneFont(Face::Regular, smallType()));
    painter.setPen(colors().muted);
    QRect cell = headings_->rect();
    for (const std::size_t column : columns_) {
        cell.setWidth(widthOfColumn(column));
        painter.drawText(cell, Qt::AlignRight | Qt::AlignVCenter, tr(costColumns[column].first));
        cell.moveLeft(cell.right() + 1);
    }
    painter.fillRect(0, 0, 1, headings_->height(), colors().rule);
}

int MarkedEditor::widthOfColumn(std::size_t column) const {
    return static_cast<int>(std::max(textWidth(tr(costColumns[column].first), Face::Regular, smallType()),
                                     textWidth("9999", Face::Bold, smallType() + 1))) +
           7;
}

} // namespace sortscope
