#include "ui/window/focus_keys.h"

#include "ui/chrome/widgets.h"

#include <QAbstractButton>
#include <QAbstractScrollArea>
#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QKeyEvent>
#include <QTabBar>

#include <algorithm>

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

bool actsOnce(const QWidget& window, QKeyCombination key) {
    return std::ranges::any_of(window.actions(), [key](const QAction* action) {
        return !action->autoRepeat() && action->shortcuts().contains(QKeySequence(key));
    });
}

} // namespace

void shareKeysWithControls(QWidget& window) {
    const auto filter = [&window, releasedKey = 0, releasedAt = quint64{0}](QObject*, QEvent* event) mutable {
        if (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyRelease)
            return false;
        const auto* stroke = static_cast<QKeyEvent*>(event);
        if (event->type() == QEvent::KeyRelease) {
            releasedKey = stroke->key();
            releasedAt = stroke->timestamp();
            return false;
        }
        // X11 repeats a key as a release and a press at the same instant, which Qt often takes for a new press.
        const bool held = stroke->key() == releasedKey && stroke->timestamp() == releasedAt && releasedAt != 0;
        const bool unwanted = held && actsOnce(window, stroke->keyCombination());
        const bool needed =
            !(stroke->modifiers() & ~Qt::KeypadModifier) && needsKey(QApplication::focusWidget(), stroke->key());
        if (!unwanted && !needed)
            return false;
        event->accept();
        return true;
    };
    // The event rises to the window from whichever control has the focus.
    filterEvents(&window, &window, filter);
}

} // namespace sortscope
