#pragma once

#include "core/files/lesson/lesson.h"
#include "ui/views/view.h"

namespace sortscope {

/// Bars, cells and dots take turns in the main picture; all other views go below it.
bool isMainView(ViewKind kind);

/// What a scene's names for its views stand for.
struct SceneViews {
    /// Empty if the second view has all the room.
    std::optional<ViewKind> main;
    std::optional<ViewKind> second;
    /// The totals of the comparison are in the second view's place.
    bool totals = false;

    /// Throws InputError for a name that there is not, or views that cannot be on screen together.
    static SceneViews of(const LessonScene& scene);
    std::vector<std::string> names() const;
    bool hasSecond() const { return second || totals; }
    bool showsWarps() const { return second == ViewKind::Threads || second == ViewKind::Schedule; }
    bool operator==(const SceneViews&) const = default;
};

} // namespace sortscope
