#pragma once

#include <QList>

class QSettings;
class QSplitter;
class QWidget;

namespace sortscope {

void saveLayout(QSettings& settings, const QWidget& window, const QList<QSplitter*>& splitters);
/// False, and nothing changes, unless the settings hold exactly what saveLayout() wrote.
bool restoreLayout(const QSettings& settings, QWidget& window, const QList<QSplitter*>& splitters);

} // namespace sortscope
