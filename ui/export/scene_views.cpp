#include "ui/export/scene_views.h"

namespace sortscope {
namespace {

constexpr std::string_view totalsViewName = "totals";

} // namespace

bool isMainView(ViewKind kind) {
    return kind == ViewKind::Array || kind == ViewKind::Cells || kind == ViewKind::Dots;
}

SceneViews SceneViews::of(const LessonScene& scene) {
    SceneViews shown;
    for (const std::string& name : scene.views.empty() && !scene.view.empty() ? std::vector{scene.view} : scene.views) {
        const bool isTotals = name == totalsViewName;
        const bool isMain = !isTotals && isMainView(parseView(name));
        if (isMain ? shown.main.has_value() : shown.hasSecond())
            throw InputError("a scene has room for one of array, cells and dots, and for one other view");
        if (isTotals)
            shown.totals = true;
        else
            (isMain ? shown.main : shown.second) = parseView(name);
    }
    if (shown.totals && !scene.comparison)
        throw InputError("the totals are those of a comparison, so the scene needs \"compare\"");
    if (scene.views.empty() && !shown.main)
        shown.main = ViewKind::Array;
    return shown;
}

std::vector<std::string> SceneViews::names() const {
    std::vector<std::string> all;
    if (main)
        all.emplace_back(viewInfo(*main).name);
    if (hasSecond())
        all.emplace_back(second ? viewInfo(*second).name : totalsViewName);
    return all;
}

} // namespace sortscope
