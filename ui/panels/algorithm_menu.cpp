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
        QAction* active = menu->actions().front();
        for (QAction* action : menu->actions()) {
            action->setChecked(action->objectName() == qs(current()));
            active = action->isChecked() ? action : active;
        }
        QMetaObject::invokeMethod(
            menu, [menu, active] { menu->setActiveAction(active); }, Qt::QueuedConnection);
    });
    return menu;
}

} // namespace sortscope
