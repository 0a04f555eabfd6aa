#include "ui/session/lesson_scene.h"

#include "ui/session/workspace.h"

#include <algorithm>
#include <tuple>

namespace sortscope {
namespace {

constexpr u32 mostKeysOpenedAtOnce = 1 << 16;

SceneViews viewsOnScreen(const Workspace& workspace) {
    const Preferences& look = *workspace.look;
    SceneViews shown{look.secondIsAlone() ? std::nullopt : std::optional(look.mainView)};
    shown.totals = look.secondIsShown() && look.showTotals && workspace.session.rival();
    if (look.secondIsShown() && !shown.totals)
        shown.second = look.secondView;
    return shown;
}

/// The run beside the main one. The rows that a check expected are no run that can be saved.
std::optional<LessonRun> rivalOnScreen(const Session& session) {
    const auto& rival = session.rival();
    const auto& shown = session.outline(Pane::Rival);
    if (!rival ||
        (rival->reference && !rival->reference->program && !session.isOpening() && !(shown && shown->can.rerun)))
        return std::nullopt;
    return LessonRun::of(rival->beside(session.spec()));
}

/// Adds its runs to `lesson` where they are missing.
LessonScene sceneOnScreen(const Workspace& workspace, Lesson& lesson) {
    const Session& session = workspace.session;
    const Preferences& look = *workspace.look;
    SceneViews shown = viewsOnScreen(workspace);
    LessonScene scene{.run = lesson.include(LessonRun::of(session.run()), lesson.scene().run),
                      .cursor = session.isChangingRun() ? Cursor{} : workspace.settledCursor(),
                      .view = std::string(viewInfo(look.featuredView).name),
                      .zoom = session.zoom(),
                      .showsTuned = shown.second == ViewKind::Source && look.showTuned};
    if (const std::optional<LessonRun> rival = rivalOnScreen(session))
        scene.comparison = lesson.include(*rival, lesson.scene().comparison.value_or(none));
    if (shown.totals && !scene.comparison)
        shown = {look.mainView};
    scene.views = shown.names();
    if (session.selected() < session.spec().data->size())
        scene.followed = session.selected();
    if (shown.showsWarps())
        scene.warpSize = look.warpSize;
    if (shown.second == ViewKind::Metrics)
        scene.metric = metricName(look.metric);
    return scene;
}

/// `lesson` with what is on screen as its only scene.
Lesson asOneScene(const Workspace& workspace, Lesson lesson) {
    lesson.scenes = {sceneOnScreen(workspace, lesson)};
    lesson.shownScene = 0;
    return lesson.onlyShownScene();
}

Lesson withoutScenes(const Workspace& workspace, const Lesson& lesson) {
    Lesson single = asOneScene(workspace, lesson);
    single.listsScenes = false;
    if (const std::optional<u32> other = single.scene().comparison; other && other != single.scene().run)
        single.runs[*other].notes.clear();
    return single;
}

std::vector<u32> runsOf(const LessonScene& scene) {
    return {scene.run, scene.comparison.value_or(scene.run)};
}

void showViews(const LessonScene& scene, bool isLecture, Look& look) {
    const SceneViews shown = SceneViews::of(scene);
    const Metric metric = parseMetric(scene.metric);
    const auto featured = std::ranges::find(views(), scene.view, &ViewInfo::name);
    // A lesson that names only one view leaves the rest of the window as it is.
    if (!isLecture && scene.views.empty()) {
        if (featured != views().end())
            look.showView(featured->kind);
        return look.change([&](Preferences& each) { each.warpSize = scene.warpSize.value_or(each.warpSize); });
    }
    look.change([&](Preferences& each) {
        each.mainView = shown.main.value_or(each.mainView);
        each.secondView = shown.second.value_or(each.secondView);
        each.featuredView = featured != views().end() ? featured->kind : shown.second.value_or(each.mainView);
        each.showTotals = shown.totals;
        each.showSecondView(shown.hasSecond());
        each.enlargeSecond = !shown.main;
        each.showTuned = scene.showsTuned;
        each.metric = metric;
        each.warpSize = scene.warpSize.value_or(shown.showsWarps() ? 32 : each.warpSize);
    });
}

bool showsRivalOf(const Lesson& lesson, const Session& session) {
    const std::optional<u32> wanted = lesson.scene().comparison;
    const auto& rival = session.rival();
    return wanted ? rival && lesson.runs[*wanted].isSameAs(LessonRun::of(rival->beside(session.spec()))) : !rival;
}

std::optional<Contender> rivalOf(const Lesson& lesson, const RunSpec& own) {
    if (!lesson.scene().comparison)
        return std::nullopt;
    const RunOpener other = lesson.runs[*lesson.scene().comparison].opener();
    Contender rival{other.spec.algorithm, other.spec.settings};
    if (other.program || other.spec.network || other.spec.descending != own.descending ||
        (other.spec.data != own.data && other.spec.data->keys != own.data->keys))
        rival.reference = std::make_shared<const RunOpener>(other);
    return rival;
}

/// The change that ends at `to` is the next thing to watch from `from`.
bool isJustAhead(Cursor from, Cursor to) {
    if (to.pass != from.pass)
        return to.pass == from.pass + 1;
    return to != from && (!from.step || !to.step ||
                          std::tie(to.step, to.tick, to.event) > std::tie(from.step, from.tick, from.event));
}

bool maySnapScene(Workspace& workspace) {
    if (!workspace.session.isOpening())
        return workspace.requireLesson();
    workspace.notify(QObject::tr("The run is still starting. Try again when it is on screen."));
    return false;
}

void insertSceneOnScreen(const Workspace& workspace, Lesson& lesson) {
    if (!lesson.isLecture()) {
        lesson = asOneScene(workspace, lesson);
        return;
    }
    const LessonScene scene = sceneOnScreen(workspace, lesson);
    lesson.scenes.insert(lesson.scenes.begin() + ++lesson.shownScene, scene);
}

} // namespace

Lesson lessonToSave(const Workspace& workspace) {
    const Lesson& lesson = workspace.notebook.lesson();
    return lesson.isLecture() ? lesson : withoutScenes(workspace, lesson);
}

bool isSceneOnScreen(const Workspace& workspace) try {
    const Session& session = workspace.session;
    if (session.isOpening())
        return true;
    Lesson lesson = workspace.notebook.lesson();
    const LessonScene shown = sceneOnScreen(workspace, lesson);
    const LessonScene& scene = lesson.scene();
    const SceneViews views = SceneViews::of(scene);
    return shown.run == scene.run && shown.comparison == scene.comparison && shown.cursor == scene.cursor &&
           SceneViews::of(shown) == views && shown.followed == scene.followed &&
           session.range() == visibleRange(scene.zoom, *session.outline()) &&
           (!views.showsWarps() || shown.warpSize == scene.warpSize.value_or(32)) &&
           (views.second != ViewKind::Source || shown.showsTuned == scene.showsTuned) &&
           (views.second != ViewKind::Metrics || workspace.look->metric == parseMetric(scene.metric));
} catch (const InputError&) {
    return false;
}

void showScene(Workspace& workspace, bool staysOnRun) {
    Session& session = workspace.session;
    Player& player = workspace.player;
    const Lesson& lesson = workspace.notebook.lesson();
    const LessonScene scene = lesson.scene();
    if (!showsRivalOf(lesson, session) &&
        !workspace.attempt([&] { session.compareWith(rivalOf(lesson, session.spec())); }))
        session.compareWith(std::nullopt);
    session.setRange(scene.zoom);
    session.select(scene.followed.value_or(none));
    const auto arrange = [&workspace, scene, isLecture = lesson.isLecture()] {
        workspace.attempt([&] { showViews(scene, isLecture, workspace.look); });
    };
    // While a large run starts, the scene before it stays whole.
    if (!session.isOpening() || !session.outline() || lesson.run().keyCount() <= mostKeysOpenedAtOnce)
        arrange();

    if (session.isOpening()) {
        player.resume(scene.cursor);
        // The new run may bring up its totals, and the zoom was held against the run before it.
        const auto arrangeAgain = [&workspace, scene, arrange, draft = workspace.notebook.draft()] {
            if (workspace.notebook.draft() != draft || draft->lesson.scene() != scene ||
                workspace.notebook.shownRun() != scene.run)
                return;
            workspace.session.setRange(scene.zoom);
            arrange();
        };
        QObject::connect(&session, &Session::opened, &workspace, arrangeAgain, Qt::SingleShotConnection);
        return;
    }
    const Cursor from = player.cursor();
    Cursor to = scene.cursor;
    to.pass = lesser(to.pass, session.lastPass());
    if (staysOnRun && isJustAhead(from, to))
        player.playTo(to);
    else if (staysOnRun && !from.step && to == Cursor{from.pass - 1} && player.grain() == Grain::Pass)
        player.stepBack();
    else
        player.jump(to);
}

std::vector<RunFigures> figuresOnScreen(const Workspace& workspace) {
    const Session& session = workspace.session;
    std::vector<RunFigures> runs;
    for (const Pane pane : {Pane::Main, Pane::Rival}) {
        const auto& data = session.data(pane);
        if (!data || !RunKeeper::isCounted(*data->outline))
            break;
        RunFigures& run = runs.emplace_back(RunFigures{qs(data->outline->title), data->outline, data->metrics});
        // While runs change, the lesson's times belong to the next.
        if (session.isOpening())
            continue;
        run.recorded = pane == Pane::Main ? workspace.notebook.recorded()
                                          : workspace.notebook.recordedOfRival(session.shownRuns().back());
        if (const auto& rival = session.rival(); pane == Pane::Rival && rival && !rival->title.empty())
            run.title = qs(rival->title);
    }
    return runs;
}

bool showsSceneNote(const Workspace& workspace) {
    const Notebook& notebook = workspace.notebook;
    const LessonScene& scene = notebook.lesson().scene();
    const auto& outline = workspace.session.outline();
    return notebook.isLecture() && notebook.shownRun() == scene.run && outline &&
           lesser(scene.cursor.pass, outline->lastPass()) == workspace.mainPass();
}

QString noteOnScreen(const Workspace& workspace) {
    const Lesson& lesson = workspace.notebook.lesson();
    return showsSceneNote(workspace) ? qs(lesson.noteOf(lesson.scene()))
                                     : workspace.notebook.note(workspace.mainPass());
}

void setNoteOnScreen(Workspace& workspace, const QString& text) {
    Notebook& notebook = workspace.notebook;
    if (text == noteOnScreen(workspace))
        return;
    const bool hasScene = showsSceneNote(workspace);
    if (!hasScene && (!notebook.isLecture() || notebook.notes().contains(workspace.mainPass())))
        return notebook.setNote(workspace.mainPass(), text);
    notebook.edit(
        [&](Lesson& lesson) {
            if (!hasScene)
                insertSceneOnScreen(workspace, lesson);
            lesson.scene().note = text.toStdString();
        },
        QString("the note of scene %1").arg(notebook.lesson().shownScene + (hasScene ? 0 : 1)));
    if (!hasScene)
        workspace.notify(QObject::tr("Added scene %1 for this note.").arg(notebook.lesson().shownScene + 1));
}

void addScene(Workspace& workspace) {
    if (!maySnapScene(workspace))
        return;
    workspace.player.stop();
    workspace.notebook.edit([&](Lesson& lesson) { insertSceneOnScreen(workspace, lesson); });
    workspace.notify(QObject::tr("Added scene %1. N writes its note.").arg(workspace.notebook.lesson().shownScene + 1));
}

void updateScene(Workspace& workspace) {
    if (!maySnapScene(workspace))
        return;
    workspace.notebook.edit([&](Lesson& lesson) {
        const LessonScene before = lesson.scene();
        LessonScene scene = sceneOnScreen(workspace, lesson);
        if (const std::string note = lesson.noteOf(before); !note.empty())
            scene.note = note;
        lesson.scene() = scene;
        lesson.listsScenes = true;
        lesson.dropUnshown(runsOf(before));
    });
    workspace.notify(QObject::tr("Scene %1 is now what is on screen.").arg(workspace.notebook.lesson().shownScene + 1));
}

void deleteScene(Workspace& workspace) {
    Notebook& notebook = workspace.notebook;
    const u32 index = notebook.lesson().shownScene;
    notebook.edit([&](Lesson& lesson) {
        if (lesson.scenes.size() == 1) {
            lesson = withoutScenes(workspace, lesson);
            return;
        }
        const std::vector<u32> runs = runsOf(lesson.scene());
        lesson.scenes.erase(lesson.scenes.begin() + index);
        lesson.shownScene = lesser(index, lesson.scenes.size() - 1);
        lesson.listsScenes = true;
        lesson.dropUnshown(runs);
    });
    if (notebook.isLecture())
        notebook.turnTo(index);
    workspace.notify(QObject::tr("Deleted scene %1. Ctrl+Z brings it back.").arg(index + 1));
}

void moveScene(Workspace& workspace, u32 from, u32 to) {
    if (from == to || greater(from, to) >= workspace.notebook.lesson().scenes.size())
        return;
    workspace.notebook.edit([&](Lesson& lesson) {
        const LessonScene scene = lesson.scenes[from];
        lesson.scenes.erase(lesson.scenes.begin() + from);
        lesson.scenes.insert(lesson.scenes.begin() + to, scene);
        u32& shown = lesson.shownScene;
        shown = shown == from                 ? to
                : from < shown && shown <= to ? shown - 1
                : to <= shown && shown < from ? shown + 1
                                              : shown;
    });
}

} // namespace sortscope
