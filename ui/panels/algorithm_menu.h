#pragma once

#include <QMenu>

#include <functional>
#include <string>

namespace sortscope {

/// The catalog as a menu, with the current algorithm ticked.
QMenu* makeAlgorithmMenu(QWidget* parent, std::function<std::string()> current,
                         const std::function<void(const std::string& name)>& chosen);

} // namespace sortscope
