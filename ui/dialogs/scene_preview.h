#pragma once

#include "ui/scene/scene.h"

#include <QWidget>

namespace sortscope {

/// A scene, scaled to fit.
class ScenePreview : public QWidget {
    Q_OBJECT

public:
    const Scene& scene() const { return scene_; }
    void setScene(Scene scene);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Scene scene_;
};

} // namespace sortscope
