#pragma once

#include "ui/code/seeker.h"

#include <QWidget>

class QAbstractButton;
class QBoxLayout;
class QLabel;
class QPlainTextEdit;
class QScrollArea;
class QStackedWidget;
class QTabBar;

namespace sortscope {

class Actions;

/// Below the code: the compiler's errors or the run's findings, the program's output, and the counters.
class ReportPanel : public QWidget {
    Q_OBJECT

public:
    ReportPanel(Workspace& workspace, const Actions& actions, ProgramRunner& runner, Seeker& seeker);

    bool hasReport() const { return hasReport_; }
    /// Enough for its first finding or error.
    int wantedHeight() const;

signals:
    void listChanged();
    void errorChosen(const sortscope::Diagnostic& error);

private:
    void refresh();
    void fillList();
    QWidget* addCard(const QString& title, const QString& place, const QString& text, bool isError,
                     const std::function<void()>& clicked);
    void addFinding(const ProgramReport& report, u32 number);
    void markCard();
    void showOutput();

    const Actions& actions_;
    ProgramRunner& runner_;
    Seeker& seeker_;
    QTabBar* tabs_;
    QScrollArea* list_;
    QPlainTextEdit* output_;
    QLabel* notices_;
    QTimer poll_;
    std::vector<QWidget*> findingCards_;
    /// What the list was made from.
    std::vector<Diagnostic> errors_;
    std::optional<std::vector<Finding>> findings_;
    bool hasReport_ = false;
};

} // namespace sortscope
