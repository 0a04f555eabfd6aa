#pragma once

#include "core/model/program_report.h"
#include "core/recorded/program/job.h"
#include "ui/code/code_editor.h"

#include <set>

namespace sortscope {

/// What a run says about a file. Lines count from 1.
struct RunMarks {
    std::set<u32> lit;
    /// The lit lines are a whole kernel, and not a step or an event of it.
    bool isKernel = false;
    std::map<u32, LineCost> costs;
    /// The lines of all findings.
    std::set<u32> flagged;
    /// What the threads of the marked finding do.
    std::multimap<u32, QString> notes;

    bool operator==(const RunMarks&) const = default;
};

/// As a label in `row`, which starts at `left` if there is room. Returns its place.
QRect paintNote(QPainter& painter, const Theme& theme, int typeSize, const QString& note, int left, QRect row);

/// An editor with line numbers on its left, costs on its right, and notes between its lines.
class MarkedEditor : public CodeEditor {
    Q_OBJECT

public:
    explicit MarkedEditor(SourceDocument& source);
    ~MarkedEditor() override;

    const RunMarks& marks() const { return marks_; }
    void setMarks(RunMarks marks);
    /// Those of this file. Each follows its line through edits, until the line itself is changed.
    void setErrors(const std::vector<Diagnostic>& errors);
    /// The errors and the marks' notes, by line.
    const std::multimap<u32, QString>& notes() const { return notes_; }
    void setCostsShown(bool shown);
    /// Scrolls as little as it takes to show these lines, and leaves the text cursor where it is.
    void reveal(Range lines);
    bool isInView(u32 line) const;
    /// Where a line is, in the coordinates of the viewport and the margins.
    QRect lineRect(u32 line) const;
    QString tipFor(u32 line) const;

signals:
    /// In a margin, or else in the text.
    void lineClicked(sortscope::u32 line, bool isInMargin);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    struct PlacedError {
        QTextCursor place;
        QString lineText;
        QString message;
    };

    QWidget* addMargin(const char* name, void (MarkedEditor::*paint)(QPainter&));
    void arrange();
    void placeNotes();
    u32 lineAt(int y) const;
    /// Paints each visible line's band, and calls `paint` with the line and its row of text.
    void paintLines(QPainter& painter, int width, const std::function<void(u32, QRect)>& paint) const;
    void paintNumbers(QPainter& painter);
    void paintCosts(QPainter& painter);
    void paintHeadings(QPainter& painter);
    int smallType() const { return typeSize() * 5 / 6; }
    int widthOfColumn(std::size_t column) const;

    RunMarks marks_;
    std::vector<PlacedError> errors_;
    std::multimap<u32, QString> notes_;
    /// The costs that any line has. They stay while the text is edited, so that it does not jump.
    std::vector<std::size_t> columns_;
    bool showsCosts_ = true;
    QWidget* numbers_;
    QWidget* costs_;
    QWidget* headings_;
};

} // namespace sortscope
