#pragma once

#include <QWidget>

class QLabel;
class QToolButton;

namespace sortscope {

class Actions;
class Workspace;

/// Says where the kernels of the run on screen ran, and offers the other backend.
class BackendBadge : public QWidget {
    Q_OBJECT

public:
    BackendBadge(Workspace& workspace, const Actions& actions);

private:
    void refresh();

    Workspace& workspace_;
    QToolButton* button_;
};

/// The pickers for the algorithm and the input, and the ways to show the run to others.
class TopBar : public QWidget {
    Q_OBJECT

public:
    TopBar(Workspace& workspace, const Actions& actions);

protected:
    void resizeEvent(QResizeEvent*) override { fit(); }

private:
    /// In a narrow window, buttons give up their names one by one.
    void fit();

    QList<QToolButton*> named_;
};

/// The step and play buttons, the timeline and the speed. A presentation keeps the timeline and a hint.
class Transport : public QWidget {
    Q_OBJECT

public:
    Transport(Workspace& workspace, const Actions& actions);

private:
    void refresh();

    Workspace& workspace_;
    QWidget* buttons_;
    QWidget* options_;
    QLabel* position_;
    QLabel* hint_;
    QToolButton* zoom_;
    QToolButton* speed_;
};

} // namespace sortscope
