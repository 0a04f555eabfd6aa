#pragma once

#include "ui/scene/scene.h"

#include <string>

namespace sortscope {

/// A tikzpicture of that width, which shrinks to fit a narrower column or a slide. It needs only the tikz package.
std::string tikzPicture(const Scene& scene, double widthInCm = 16);

/// A document whose one page is the picture.
std::string tikzDocument(const Scene& scene);

} // namespace sortscope
