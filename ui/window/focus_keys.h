#pragma once

#include <QObject>

namespace sortscope {

/// The arrow keys and Space step through the run, except while a control that needs them has the focus. Qt's own
/// controls, apart from text fields, would lose them to the window's shortcuts. And a key that is held down repeats
/// only the commands that allow it.
class FocusKeys : public QObject {
public:
    explicit FocusKeys(QWidget& window);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    int releasedKey_ = 0;
    quint64 releasedAt_ = 0;
};

} // namespace sortscope
