#pragma once

#include "ui/scene/theme.h"

namespace sortscope {

/// Gives every widget of the application the theme's colours and the bundled font.
///
/// A widget picks a variant with the property "role": "heading", "section", "hint" or "error" for a label, "primary"
/// for a button, and "bar" or "side" for a container.
void applyTheme(const Theme& theme);

/// Behind the bars and side panels, which frame the pictures.
QColor chromeColor(const Theme& theme);

} // namespace sortscope
