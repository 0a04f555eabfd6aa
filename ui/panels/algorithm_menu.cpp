#include "ui/panels/algorithm_menu.h"

#include "core/sorts/algorithms/catalog.h"
#include "ui/chrome/widgets.h"

namespace sortscope {

AlgorithmMenu::AlgorithmMenu(QWidget* parent, std::function<std::string()> current) : QMenu(tr("&Algorithm"), parent) {
    setToolTipsVisible(true);
    for (const AlgorithmInfo& algorithm : algorithms()) {
        QAction* action = addAction(qs(algorithm.title), this, [this, &algorithm] { emit chosen(algorithm.name); });
        action->setObjectName(qs(algorithm.name));
        action->setToolTip(plainTip(qs(algorithm.summary)));
        action->setCheckable(true);
    }
    connect(this, &QMenu::aboutToShow, this, [this, current = std::move(current)] {
        for (QAction* action : actions()) {
            action->setChecked(action->objectName() == qs(current()));
            if (action->isChecked())
                QMetaObject::invokeMethod(
                    this, [this, action] { setActiveAction(action); }, Qt::QueuedConnection);
        }
    });
}

} // namespace sortscope
