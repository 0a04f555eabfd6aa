#include "ui/code/code_editor.h"

#include "ui/chrome/widgets.h"
#include "ui/scene/syntax.h"
#include "ui/scene/text.h"

#include <QRegularExpression>
#include <QScrollBar>
#include <QSyntaxHighlighter>
#include <QTextBlock>

namespace sortscope {
namespace {

constexpr int tabColumns = 4;

class CudaHighlighter : public QSyntaxHighlighter {
public:
    CudaHighlighter(QObject* parent, const Theme* const& theme) : QSyntaxHighlighter(parent), theme_(theme) {}

protected:
    void highlightBlock(const QString& line) override {
        bool isInComment = previousBlockState() == 1;
        const std::vector<Token> tokens = tokensOf(line, isInComment);
        setCurrentBlockState(isInComment ? 1 : 0);
        for (int from = 0, to = 0; from < line.size(); from = to) {
            while (to < line.size() && tokens[to] == tokens[from])
                ++to;
            if (tokens[from] != Token::Plain)
                setFormat(from, to - from, colorOf(*theme_, tokens[from]));
        }
    }

private:
    const Theme* const& theme_;
};

QString indentOf(const QString& line) {
    static const QRegularExpression blanks("^[ \t]*");
    return blanks.match(line).captured();
}

/// Takes one level from the start of the cursor's line.
void unindent(QTextCursor line, const QString& unit) {
    const QString indent = indentOf(line.block().text());
    line.movePosition(QTextCursor::StartOfBlock);
    line.movePosition(QTextCursor::Right, QTextCursor::KeepAnchor,
                      indent.startsWith(u'\t') ? 1 : static_cast<int>(std::min(indent.size(), unit.size())));
    line.removeSelectedText();
}

} // namespace

CodeEditor::CodeEditor(SourceDocument& source) : source_(source), highlighter_(new CudaHighlighter(this, theme_)) {
    named(this, "code", source.title());
    source.setDocumentLayout(new CodeLayout(&source));
    setDocument(&source);
    highlighter_->setDocument(&source);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    // Dropped files are for the window.
    setAcceptDrops(false);

    // A cursor moves along with changes before and after it. In the midst of them it keeps its line and column.
    const auto before = std::make_shared<std::tuple<QString, int, int, int>>();
    connect(&source, &SourceDocument::replacing, this, [this, before] {
        const QTextCursor cursor = textCursor();
        *before = {cursor.block().text(), cursor.blockNumber(), cursor.positionInBlock(),
                   cursor.block().firstLineNumber() - verticalScrollBar()->value()};
    });
    connect(&source, &SourceDocument::replaced, this, [this, before] {
        const auto& [text, line, column, fromTop] = *before;
        if (textCursor().block().text() != text || textCursor().positionInBlock() != column)
            moveTo(line, column);
        verticalScrollBar()->setValue(textCursor().block().firstLineNumber() - fromTop);
    });
}

CodeEditor::~CodeEditor() {
    // Taking the colours off counts as a change, which nobody is to hear of.
    const QSignalBlocker quiet(source_);
    delete highlighter_;
}

void CodeEditor::setLook(const Theme& theme, int typeSize) {
    if (std::exchange(typeSize_, typeSize) != typeSize) {
        const QFont font = sceneFont(Face::Mono, typeSize);
        // Through a style sheet, since a change of theme undoes setFont() on a widget that has been shown.
        setStyleSheet(QString("#code { font-family: '%1'; font-size: %2px; }").arg(font.family()).arg(typeSize));
        setTabStopDistance(tabColumns * QFontMetricsF(font).horizontalAdvance(u' '));
    }
    if (std::exchange(theme_, &theme) != &theme)
        highlighter_->rehighlight();
}

void CodeEditor::moveTo(int line, int column) {
    const QTextBlock block = source_.findBlockByNumber(std::clamp(line, 0, blockCount() - 1));
    QTextCursor cursor(block);
    cursor.setPosition(block.position() + std::clamp(column, 0, block.length() - 1));
    setTextCursor(cursor);
}

bool CodeEditor::findAround(const QString& text, bool backwards) {
    const auto flags = backwards ? QTextDocument::FindBackward : QTextDocument::FindFlags();
    QTextCursor found = source_.find(text, textCursor(), flags);
    if (found.isNull())
        found = source_.find(text, backwards ? source_.characterCount() - 1 : 0, flags);
    if (!found.isNull())
        setTextCursor(found);
    return !found.isNull();
}

bool CodeEditor::event(QEvent* event) {
    // Qt keeps letters and arrows for an editor, but not these.
    if (event->type() == QEvent::ShortcutOverride) {
        const auto* stroke = static_cast<QKeyEvent*>(event);
        if (stroke->key() == Qt::Key_PageUp || stroke->key() == Qt::Key_PageDown) {
            event->accept();
            return true;
        }
    }
    return QPlainTextEdit::event(event);
}

void CodeEditor::keyPressEvent(QKeyEvent* event) {
    QTextCursor cursor = textCursor();
    const QString line = cursor.block().text();
    const bool isInIndent = !cursor.hasSelection() && cursor.positionInBlock() <= indentOf(line).size();
    const int key = event->key();
    if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        breakLine();
    } else if (key == Qt::Key_Backtab) {
        editLines([unit = indentUnit()](QTextCursor& each) { unindent(each, unit); });
    } else if (key == Qt::Key_Tab && cursor.hasSelection()) {
        editLines([unit = indentUnit()](QTextCursor& each) { each.insertText(unit); });
    } else if (key == Qt::Key_Tab) {
        const QString unit = indentUnit();
        insertPlainText(unit.mid(cursor.positionInBlock() % unit.size()));
    } else if (key == Qt::Key_Slash && event->modifiers() & Qt::ControlModifier) {
        toggleComment();
    } else if (key == Qt::Key_Home && event->modifiers() == Qt::NoModifier) {
        const auto indent = static_cast<int>(indentOf(line).size());
        moveTo(cursor.blockNumber(), cursor.positionInBlock() == indent ? 0 : indent);
    } else if (event->text() == "}" && isInIndent && line.trimmed().isEmpty()) {
        cursor.beginEditBlock();
        unindent(cursor, indentUnit());
        cursor.insertText("}");
        cursor.endEditBlock();
    } else {
        QPlainTextEdit::keyPressEvent(event);
    }
}

/// That of the first line which opens a block and has an indented line below it.
QString CodeEditor::indentUnit() const {
    static const QRegularExpression first(R"(\{ *\n(\t| {2,8})\S)");
    const QString found = first.match(source_.text()).captured(1);
    return found.isEmpty() ? QString(tabColumns, u' ') : found;
}

void CodeEditor::breakLine() {
    QTextCursor cursor = textCursor();
    cursor.beginEditBlock();
    cursor.removeSelectedText();
    const QString before = cursor.block().text().left(cursor.positionInBlock());
    cursor.insertText(u'\n' + indentOf(before) + (before.trimmed().endsWith(u'{') ? indentUnit() : QString()));
    cursor.endEditBlock();
    setTextCursor(cursor);
}

void CodeEditor::editLines(const std::function<void(QTextCursor&)>& edit) {
    QTextCursor whole = textCursor();
    const int first = source_.findBlock(whole.selectionStart()).blockNumber();
    const int last = source_.findBlock(whole.selectionEnd() - (whole.hasSelection() ? 1 : 0)).blockNumber();
    whole.beginEditBlock();
    for (int number = first; number <= last; ++number) {
        QTextCursor line(source_.findBlockByNumber(number));
        if (first == last || !line.block().text().trimmed().isEmpty())
            edit(line);
    }
    whole.endEditBlock();
}

void CodeEditor::toggleComment() {
    bool allAreComments = true;
    editLines([&](const QTextCursor& line) { allAreComments &= line.block().text().trimmed().startsWith("//"); });
    editLines([allAreComments](QTextCursor& line) {
        const QString text = line.block().text();
        line.movePosition(QTextCursor::Right, QTextCursor::MoveAnchor, static_cast<int>(indentOf(text).size()));
        if (allAreComments)
            line.movePosition(QTextCursor::Right, QTextCursor::KeepAnchor, text.trimmed().startsWith("// ") ? 3 : 2);
        line.insertText(allAreComments ? "" : "// ");
    });
}

} // namespace sortscope
