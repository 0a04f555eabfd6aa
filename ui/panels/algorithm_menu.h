#pragma once

#include <QMenu>

#include <functional>
#include <string>

namespace sortscope {

/// The catalog as a menu, with the current algorithm ticked.
class AlgorithmMenu : public QMenu {
    Q_OBJECT

public:
    AlgorithmMenu(QWidget* parent, std::function<std::string()> current);

signals:
    void chosen(const std::string& name);
};

} // namespace sortscope
