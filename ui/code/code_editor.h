#pragma once

#include "ui/code/code_layout.h"
#include "ui/code/source_document.h"
#include "ui/scene/theme.h"

class QSyntaxHighlighter;

namespace sortscope {

/// Edits one file: highlighting, indents, and keys that the window's shortcuts do not get.
class CodeEditor : public QPlainTextEdit {
    Q_OBJECT

public:
    explicit CodeEditor(SourceDocument& source);
    ~CodeEditor() override;

    SourceDocument& source() const { return source_; }
    void setLook(const Theme& theme, int typeSize);
    /// Both count from 0.
    void moveTo(int line, int column);
    /// Selects the next place that has this text, going round at the end. False if there is none.
    bool findAround(const QString& text, bool backwards);

protected:
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

    const Theme& colors() const { return *theme_; }
    CodeLayout& codeLayout() const { return static_cast<CodeLayout&>(*source_.documentLayout()); }
    int typeSize() const { return typeSize_; }

private:
    QString indentUnit() const;
    void breakLine();
    /// For each line that the selection touches, with a cursor at its start.
    void editLines(const std::function<void(QTextCursor&)>& edit);
    void toggleComment();

    SourceDocument& source_;
    const Theme* theme_ = &theme(ThemeKind::Light);
    int typeSize_ = 0;
    QSyntaxHighlighter* highlighter_;
};

} // namespace sortscope
