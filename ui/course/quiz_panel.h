#pragma once

#include "core/course/quiz/question.h"
#include "ui/session/workspace.h"

#include <QWidget>

#include <map>

class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;

namespace sortscope {

/// Asks about the pass after the one on screen, marks the answer, and then plays that pass.
class QuizPanel : public QWidget {
    Q_OBJECT

public:
    QuizPanel(Workspace& workspace, LoadRun load);
    ~QuizPanel() override;

    /// Null while there is nothing to ask.
    const Question* question() const { return question_; }

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void prepare();
    void followCursor();
    void askAbout(u32 pass);
    void ask(const Question* question);
    void showMessage(const QString& title, const QString& text, const QString& action);
    /// What only that question needs comes first.
    QString conventionsText(const Question* question) const;
    void showPairs();
    void submit();
    void advance();

    Workspace& workspace_;
    LoadRun load_;
    /// The run that the questions are about, and for each of its passes that has any, one of each kind.
    std::shared_ptr<const Outline> outline_;
    std::map<u32, std::vector<Question>> questions_;
    const Question* question_ = nullptr;
    /// The pass on screen when the question was last chosen, or `none` until the questions are there.
    u32 followedPass_ = none;
    bool marked_ = false;
    bool justOpened_ = true;
    /// Whether the first answer to each question was right.
    std::map<const Question*, bool> marks_;

    QLabel* title_ = nullptr;
    QComboBox* kinds_ = nullptr;
    QLabel* prompt_ = nullptr;
    QWidget* pairs_ = nullptr;
    QLabel* form_ = nullptr;
    QLineEdit* answer_ = nullptr;
    QPushButton* button_ = nullptr;
    QLabel* verdict_ = nullptr;
    QLabel* reason_ = nullptr;
    QLabel* score_ = nullptr;
    QLabel* conventions_ = nullptr;
};

} // namespace sortscope
