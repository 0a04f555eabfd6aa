#pragma once

#include <QWidget>

class QStackedWidget;
class QTabBar;

namespace sortscope {

class Actions;
class Canvas;
class ComparisonTotals;
class Workspace;

/// The tabs under the main picture. Each follows the same cursor.
class SecondView : public QWidget {
    Q_OBJECT

public:
    SecondView(Workspace& workspace, const Actions& actions);

protected:
    /// A presentation's type follows the size of the screen, which the window reaches only after a while.
    void resizeEvent(QResizeEvent*) override { refresh(); }

private:
    void refresh();
    /// Each is a ViewKind, or empty for the totals.
    void showTabs(const QList<QVariant>& kinds, const QVariant& current);
    void choose(int tab);
    /// Charts are slow to make, so this waits until they are wanted.
    QWidget* metrics();

    Workspace& workspace_;
    QTabBar* tabs_;
    QStackedWidget* pages_;
    Canvas* canvas_;
    ComparisonTotals* totals_;
    QWidget* totalsPage_ = nullptr;
    QWidget* warpPicker_;
    QWidget* sweepButton_;
    QWidget* metrics_ = nullptr;
};

} // namespace sortscope
