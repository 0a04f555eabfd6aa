#pragma once

#include "ui/scene/scene.h"

class QPainter;

namespace sortscope {

/// Draws a scene over (0, 0) to Scene::pixelSize(), on any paint device and any thread. It covers every pixel, unless
/// the scene's background is invalid.
void paintScene(QPainter& painter, const Scene& scene);

/// For a scene that has a background.
QImage renderScene(const Scene& scene, double devicePixelRatio = 1);

} // namespace sortscope
