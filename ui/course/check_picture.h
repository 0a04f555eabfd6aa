#pragma once

#include "core/check/check.h"
#include "ui/scene/scene.h"
#include "ui/scene/theme.h"

namespace sortscope {

struct CheckPicture {
    Scene scene;
    /// Round the first wrong cell of the dump. Null if there is none.
    QRectF faultRect;
};

/// The reference and the dump, row by row, with the cells that differ marked. They stand side by side if `least` is
/// wide enough, and else each row of the dump is under the reference's. The scene grows past `least` where it must.
CheckPicture drawCheck(const Excerpt& excerpt, QSizeF least, const Theme& theme);

} // namespace sortscope
