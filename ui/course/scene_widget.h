#pragma once

#include "ui/scene/scene.h"

#include <QWidget>

#include <functional>

namespace sortscope {

/// Shows a scene that is built for the widget's size.
class SceneWidget : public QWidget {
public:
    explicit SceneWidget(std::function<Scene(QSizeF)> build) : build_(std::move(build)) {}

    Scene scene() const { return build_(size()); }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::function<Scene(QSizeF)> build_;
};

} // namespace sortscope
