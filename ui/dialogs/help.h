#pragma once

class QMenuBar;
class QWidget;

namespace sortscope {

/// Lists every key that the menus have, so it cannot fall out of date, and what the mouse does.
void showShortcutSheet(QWidget* parent, const QMenuBar& menus);

void showAbout(QWidget* parent);

} // namespace sortscope
