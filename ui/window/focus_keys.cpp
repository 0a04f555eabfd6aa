#include "ui/window/focus_keys.h"

#include <QAbstractButton>
#include <QAbstractScrollArea>
#include <QApplication>
#include <QComboBox>
#include <QKeyEvent>
#include <QTabBar>

namespace sortscope {
namespace {

bool needsKey(const QWidget* control, int key) {
    const bool across = key == Qt::Key_Left || key == Qt::Key_Right;
    const bool upOrDown = key == Qt::Key_Up || key == Qt::Key_Down;
    if (const auto* button = qobject_cast<const QAbstractButton*>(control))
        return key == Qt::Key_Space || (button->group() && (across || upOrDown));
    if (qobject_cast<const QComboBox*>(control))
        return key == Qt::Key_Space || upOrDown;
    if (qobject_cast<const QTabBar*>(control))
        return across;
    return qobject_cast<const QAbstractScrollArea*>(control) && upOrDown;
}

} // namespace

FocusKeys::FocusKeys(QWidget& window) : QObject(&window) {
    // The event rises to the window from whichever control has the focus.
    window.installEventFilter(this);
}

bool FocusKeys::eventFilter(QObject*, QEvent* event) {
    if (event->type() != QEvent::ShortcutOverride)
        return false;
    const auto* press = static_cast<QKeyEvent*>(event);
    if ((press->modifiers() & ~Qt::KeypadModifier) || !needsKey(QApplication::focusWidget(), press->key()))
        return false;
    event->accept();
    return true;
}

} // namespace sortscope
