#pragma once

#include <QIcon>

namespace sortscope {

enum class Glyph {
    First,
    Back,
    Play,
    Pause,
    Forward,
    Last,
    Into,
    Out,
    Ascending,
    Descending,
    Shuffle,
    Lessons,
    Compare,
    Present,
    Export,
    Predict,
    Bars,
    Cells,
    Dots,
    Fit,
    Settings,
    Close,
    Chip,
    Warning,
    Stop,
    Edit,
    Add,
    Update,
    Delete,
};

/// A line icon that is sharp at any pixel density and follows the theme. Play and Pause are drawn for an accent fill.
QIcon icon(Glyph glyph);

} // namespace sortscope
