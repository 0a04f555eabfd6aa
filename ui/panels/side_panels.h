#pragma once

#include "core/model/spec.h"

#include <QWidget>

namespace sortscope {

class Actions;
class Workspace;

/// On the left: the passes, and the settings that shape them.
class PassPanel : public QWidget {
    Q_OBJECT

public:
    explicit PassPanel(Workspace& workspace);

signals:
    void settingsEdited(const sortscope::Settings& settings);
};

/// On the right: the kernel's source, the algorithm's description or the lessons; the counters and the followed
/// element.
class DetailPanel : public QWidget {
    Q_OBJECT

public:
    DetailPanel(Workspace& workspace, const Actions& actions);
};

} // namespace sortscope
