#include "ui/chrome/dialog_keeper.h"

#include "ui/chrome/widgets.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QComboBox>
#include <QMessageBox>
#include <QPointer>

#include <algorithm>

namespace sortscope {
namespace {

constexpr int narrowestList = 110;

/// The last resort, for a dialog whose controls need more room than the screen has.
void makeScrollable(QDialog& dialog) {
    QWidget* focus = dialog.focusWidget();
    auto* content = new QWidget;
    content->setLayout(dialog.layout());
    QScrollArea* scroll = named(scrolling(content), "overflow");
    column(&dialog, {scroll});
    dialog.setMinimumSize(0, 0);
    scroll->show();
    if (focus)
        focus->setFocus();
}

void fitDialog(QDialog& dialog, bool opening) {
    // A message box sizes itself for the screen.
    if (!dialog.layout() || qobject_cast<QMessageBox*>(&dialog) || dialog.isMaximized() || dialog.isFullScreen())
        return;
    const QSize room = roomOnScreen(dialog);
    const auto exceeds = [room](QSize size) { return size.expandedTo(room) != room; };
    if (dialog.minimumSizeHint().width() > room.width()) {
        // A list still shows its entries in full when it opens.
        for (QComboBox* list : dialog.findChildren<QComboBox*>()) {
            list->view()->setMinimumWidth(list->sizeHint().width());
            list->setMinimumWidth(std::min(list->minimumSizeHint().width(), narrowestList));
            list->parentWidget()->updateGeometry();
        }
        dialog.layout()->activate();
    }
    const bool cramped = exceeds(dialog.minimumSizeHint()) || exceeds(dialog.minimumSize());
    if (cramped)
        makeScrollable(dialog);
    if ((opening || cramped) && exceeds(dialog.size()))
        resizeOnScreen(dialog, dialog.size());
}

/// When two dialogs close together, a window manager gives the keys to the one that is about to go, and then to
/// nobody.
void handKeysBack(QDialog& dialog) {
    const QWidget* active = QApplication::activeWindow();
    if (QApplication::applicationState() != Qt::ApplicationActive || (active && active->isVisible()))
        return;
    QList<QPointer<QWidget>> behind;
    for (QWidget* each = dialog.parentWidget(); each; each = each->window()->parentWidget())
        behind << each->window();
    const auto activate = [behind] {
        const auto shown = std::ranges::find_if(behind, [](QWidget* each) { return each && each->isVisible(); });
        if (QWidget* modal = QApplication::activeModalWidget())
            modal->activateWindow();
        else if (shown != behind.end())
            (*shown)->activateWindow();
    };
    QMetaObject::invokeMethod(qApp, activate, Qt::QueuedConnection);
}

} // namespace

void keepDialogs(QObject* owner) {
    filterEvents(qApp, owner, [](QObject* receiver, QEvent* event) {
        const QEvent::Type type = event->type();
        const bool matters =
            (type == QEvent::Show || type == QEvent::LayoutRequest || type == QEvent::Hide) && !event->spontaneous();
        auto* dialog = matters ? qobject_cast<QDialog*>(receiver) : nullptr;
        if (dialog && type == QEvent::Hide)
            handKeysBack(*dialog);
        else if (dialog)
            fitDialog(*dialog, type == QEvent::Show);
        return false;
    });
}

} // namespace sortscope
