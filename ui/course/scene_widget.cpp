#include "ui/course/scene_widget.h"

#include "ui/scene/painter.h"

#include <QPainter>

namespace sortscope {

void SceneWidget::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paintScene(painter, scene());
}

} // namespace sortscope
