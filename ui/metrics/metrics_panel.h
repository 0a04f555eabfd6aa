#pragma once

class QWidget;

namespace sortscope {

class Workspace;

/// One quantity over all the passes, with the cursor's pass lit. A click seeks.
QWidget* makeMetricsPanel(Workspace& workspace);

} // namespace sortscope
