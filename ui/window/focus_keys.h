#pragma once

#include <QObject>

namespace sortscope {

/// The arrow keys and Space step through the run, except while a control that needs them has the focus. Qt's own
/// controls, apart from text fields, would lose them to the window's shortcuts.
class FocusKeys : public QObject {
public:
    explicit FocusKeys(QWidget& window);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
};

} // namespace sortscope
