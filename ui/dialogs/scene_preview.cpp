#include "ui/dialogs/scene_preview.h"

#include "ui/scene/painter.h"

#include <QPainter>

namespace sortscope {

void ScenePreview::setScene(Scene scene) {
    scene_ = std::move(scene);
    setAccessibleName(tr("Preview: %1").arg(scene_.title));
    update();
}

void ScenePreview::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    if (scene_.size.isEmpty()) {
        painter.setPen(palette().color(QPalette::PlaceholderText));
        painter.drawText(rect(), Qt::AlignCenter, tr("No preview yet"));
        return;
    }
    const QSize fitted = scene_.size.scaled(size() - QSize(2, 2), Qt::KeepAspectRatio).toSize();
    Scene scaled = scene_;
    scaled.scale = fitted.width() / scene_.size.width();
    const QPoint corner((width() - fitted.width()) / 2, (height() - fitted.height()) / 2);
    painter.fillRect(QRect(corner, fitted).adjusted(-1, -1, 1, 1), palette().color(QPalette::Mid));
    painter.drawImage(corner, renderScene(scaled, devicePixelRatio()));
}

} // namespace sortscope
