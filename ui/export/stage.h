#pragma once

#include <algorithm>

// How a presentation shares out the screen. The window and the exported slides both go by this.
//
//   the names of two compared runs
//   the main picture, or two side by side
//   the second view
//   the note
//   the timeline

namespace sortscope {

inline constexpr int presentedNamesHeight = 40;
inline constexpr int presentedTimelineHeight = 44;

/// What the names and the main picture take of the height that they share with the second view.
inline int presentedUpperHeight(int height) {
    return height * 55 / 100;
}

/// See ViewRequest::textScale. A picture that shares the screen with another has smaller type.
inline double presentedTextScale(int screenHeight, bool isCrowded) {
    // As large, for its screen, as the window's type would be on a screen this high.
    constexpr double height = 560;
    const double large = std::max(1.0, screenHeight / height);
    return isCrowded ? (1 + large) / 2 : large;
}

} // namespace sortscope
