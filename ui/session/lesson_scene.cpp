#include "ui/session/lesson_scene.h"

#include "ui/session/workspace.h"

#include <algorithm>

namespace sortscope {
namespace {

/// What a scene calls the totals of a comparison, which take the second view's place.
constexpr std::string_view totalsViewName = "totals";

void describeViews(const Preferences& look, LessonScene& scene) {
    scene.view = viewInfo(look.featuredView).name;
    scene.views = {std::string(viewInfo(look.mainView).name)};
    if (!look.secondIsShown())
        return;
    scene.views.emplace_back(look.showTotals ? totalsViewName : viewInfo(look.secondView).name);
    if (look.secondView == ViewKind::Threads || look.secondView == ViewKind::Schedule)
        scene.warpSize = look.warpSize;
    scene.showsTuned = look.secondView == ViewKind::Source && look.showTuned;
}

void showViews(const LessonScene& scene, Look& look) {
    const auto show = [&](const std::string& name) {
        if (const auto view = std::ranges::find(views(), name, &ViewInfo::name); view != views().end())
            look.showView(view->kind);
    };
    std::ranges::for_each(scene.views, show);
    show(scene.view);
    look.change([&](Preferences& preferences) {
        preferences.warpSize = scene.warpSize.value_or(preferences.warpSize);
        if (scene.views.empty())
            return;
        preferences.showTuned = scene.showsTuned;
        preferences.showTotals = scene.comparison && scene.views.back() == totalsViewName;
        preferences.showSecondView(scene.views.size() > 1 ||
                                   scene.views.front() != viewInfo(preferences.mainView).name);
    });
}

std::optional<Contender> rivalOf(const Lesson& lesson) {
    if (!lesson.scene().comparison)
        return std::nullopt;
    const LessonRun& other = lesson.runs[*lesson.scene().comparison];
    const RunSpec& own = lesson.run().spec;
    Contender rival{other.spec.algorithm, other.spec.settings};
    if (other.recording || other.spec.network || other.spec.descending != own.descending ||
        other.spec.data->keys != own.data->keys)
        rival.reference = std::make_shared<const RunOpener>(other.opener());
    return rival;
}

} // namespace

Lesson lessonOnScreen(const Workspace& workspace) {
    const Session& session = workspace.session;
    Lesson lesson = workspace.notebook.contents().lessonOf(session.run(), workspace.notebook.notes());
    if (lesson.isLecture())
        return lesson;
    LessonScene& scene = lesson.scene();
    scene.cursor = session.isChangingRun() ? Cursor{} : workspace.settledCursor();
    describeViews(*workspace.look, scene);
    scene.zoom = session.zoom();
    if (session.selected() < session.spec().data->size())
        scene.followed = session.selected();
    // The rows that a check expected are no run that can be saved.
    const auto& shownRival = session.outline(Pane::Rival);
    if (const auto& rival = session.rival();
        rival && (!rival->reference || (shownRival && (shownRival->can.rerun || shownRival->program)))) {
        scene.comparison = 1;
        lesson.runs.push_back(LessonRun::of(rival->beside(session.spec())));
    }
    return lesson;
}

void showScene(const Lesson& lesson, Workspace& workspace) {
    const LessonScene& scene = lesson.scene();
    if (!workspace.attempt([&] { workspace.session.compareWith(rivalOf(lesson)); }))
        workspace.session.compareWith(std::nullopt);
    workspace.session.setRange(scene.zoom);
    workspace.session.select(scene.followed.value_or(none));
    showViews(scene, workspace.look);
    if (!scene.comparison)
        return;
    // A comparison brings up its totals when it arrives.
    const auto showAgain = [&workspace, scene, edition = workspace.notebook.edition()] {
        if (workspace.notebook.edition() == edition)
            showViews(scene, workspace.look);
    };
    QObject::connect(&workspace.session, &Session::opened, &workspace, showAgain, Qt::SingleShotConnection);
}

} // namespace sortscope
