#pragma once

#include <QWidget>

class QLabel;

namespace sortscope {

class Actions;
class FactTable;
class Workspace;

/// The element that the user follows: where it came from, which thread has it, its partner and its path so far.
class ElementPanel : public QWidget {
    Q_OBJECT

public:
    ElementPanel(Workspace& workspace, const Actions& actions);

private:
    void refresh();

    Workspace& workspace_;
    FactTable* facts_;
    QLabel* path_;
    QWidget* buttons_;
};

} // namespace sortscope
