#include "ui/panels/algorithm_menu.h"

#include "core/sorts/algorithms/catalog.h"
#include "ui/chrome/widgets.h"
#include "ui/scene/text.h"

namespace sortscope {

QMenu* makeAlgorithmMenu(QWidget* parent, std::function<std::string()> current,
                         const std::function<void(const std::string&)>& chosen) {
    auto* menu = new QMenu(QObject::tr("&Algorithm"), parent);
    menu->setToolTipsVisible(true);
    for (const AlgorithmInfo& algorithm : algorithms()) {
        QAction* action = menu->addAction(qs(algorithm.title), menu, [chosen, &algorithm] { chosen(algorithm.name); });
        action->setObjectName(qs(algorithm.name));
        action->setToolTip(plainTip(qs(algorithm.summary)));
        action->setCheckable(true);
    }
    QObject::connect(menu, &QMenu::aboutToShow, menu, [menu, current = std::move(current)] {
        for (QAction* action : menu->actions()) {
            if (!action->isCheckable())
                continue;
            action->setChecked(action->objectName() == qs(current()));
            if (action->isChecked())
                QMetaObject::invokeMethod(
                    menu, [menu, action] { menu->setActiveAction(action); }, Qt::QueuedConnection);
        }
    });
    return menu;
}

} // namespace sortscope
