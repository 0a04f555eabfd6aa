#pragma once

#include "core/model/spec.h"

#include <functional>

class QWidget;

namespace sortscope {

class Actions;
class Workspace;

/// On the left: a lecture's scenes, the passes, and the settings that shape them.
QWidget* makePassPanel(Workspace& workspace, const Actions& actions,
                       const std::function<void(const Settings&)>& settingsEdited);

/// On the right: the kernel's source, the algorithm's description or the lessons; the counters and the followed
/// element.
QWidget* makeDetailPanel(Workspace& workspace, const Actions& actions);

} // namespace sortscope
