#pragma once

#include <QWidget>

namespace sortscope {

class Actions;
class Workspace;

/// Above two compared pictures: the first run's name, and the pickers for the second's algorithm and settings.
class CompareBar : public QWidget {
    Q_OBJECT

public:
    CompareBar(Workspace& workspace, const Actions& actions);
};

/// Starts a comparison with the nearest algorithm in the catalog that takes this input, or ends it.
void setComparing(Workspace& workspace, bool comparing);

} // namespace sortscope
