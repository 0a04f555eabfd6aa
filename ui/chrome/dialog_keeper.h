#pragma once

#include <QObject>

namespace sortscope {

/// Looks after every dialog of the application: it fits the screen, and when it closes, the keys go to the window
/// behind it.
class DialogKeeper : public QObject {
public:
    explicit DialogKeeper(QObject* parent);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
};

} // namespace sortscope
