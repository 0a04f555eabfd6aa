#pragma once

#include <QWidget>

namespace sortscope {

class Workspace;

/// One quantity over all the passes, with the cursor's pass lit. A click seeks.
class MetricsPanel : public QWidget {
    Q_OBJECT

public:
    explicit MetricsPanel(Workspace& workspace);
};

} // namespace sortscope
