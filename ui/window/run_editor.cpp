#include "ui/window/run_editor.h"

#include "core/keys/generate.h"
#include "core/keys/words.h"
#include "ui/session/lesson_scene.h"
#include "ui/session/workspace.h"
#include "ui/window/lesson_saver.h"

#include <array>
#include <set>

namespace sortscope {
namespace {

/// More than anyone types. Longer inputs come from files.
constexpr u32 mostOwnKeys = 1 << 16;

std::shared_ptr<const Dataset> keysFrom(const KeyRecipe& recipe) {
    return std::make_shared<const Dataset>(generate(recipe.shape, recipe.n, recipe.type, recipe.seed));
}

std::shared_ptr<const Dataset> editedKeys(const Dataset& before, u32 origin, const Dataset& key) {
    Dataset data = withKey(before, origin, key);
    constexpr std::string_view mark = ", edited";
    if (!data.name.ends_with(mark))
        data.name += mark;
    return std::make_shared<const Dataset>(std::move(data));
}

std::shared_ptr<LessonDraft> draftOf(const RunOpener& run) {
    return LessonDraft::of({.runs = {LessonRun::of(run)}});
}

} // namespace

RunEditor::RunEditor(QWidget& window, Workspace& workspace, LessonSaver& saver, const QString& recoveryFolder)
    : window_(window), workspace_(workspace), saver_(saver), recovery_(recoveryFolder) {
    QObject::connect(&workspace.session, &Session::runWithdrawn, &window, [this] {
        std::tie(visit_, history_) = shown_;
        workspace_.notebook.open(visit_.draft, visit_.run);
    });
    QObject::connect(&workspace.notebook, &Notebook::turned, &window, [this] { showSceneOf(visit_.draft); });
    QObject::connect(&workspace.notebook, &Notebook::changed, &recovery_, [this] { mirrorWork(); });
    QObject::connect(&recovery_, &Recovery::found, &window,
                     [this](const std::vector<Visit>& visits) { offerRecovered(visits); });
    QObject::connect(&recovery_, &Recovery::failed, &window,
                     [this](const QString& message) { workspace_.notify(message, Tone::Trouble); });
}

void RunEditor::start(RunSpec spec) {
    if (!spec.data)
        spec.data = example_ = exampleFor(spec);
    visit_.run = builtInRun(spec);
    visit_.draft = draftOf(visit_.run);
    workspace_.session.open(visit_.run, 0);
    workspace_.notebook.open(visit_.draft, visit_.run);
}

bool RunEditor::change(RunOpener run, Cursor cursor) {
    const bool hasOwnKeys = visit_.hasOwnKeys && run.spec.data == current().data;
    return enter({.run = std::move(run), .cursor = cursor, .hasOwnKeys = hasOwnKeys});
}

void RunEditor::revise(const RunOpener& run) {
    std::shared_ptr<LessonDraft> draft = visit_.draft;
    if (!draft->lesson.isLecture()) {
        draft = std::make_shared<LessonDraft>(LessonDraft{draft->lesson, draft->saved, draft->path});
        draft->lesson.run() = LessonRun::of(run);
        draft->lesson.run().notes = visit_.draft->lesson.run().notes;
    }
    enter({run, currentVisit().cursor, draft}, &RunHistory::leave, true);
}

void RunEditor::closeLesson() {
    const Visit visit = currentVisit();
    enter({visit.run, visit.cursor, draftOf(visit.run), visit.hasOwnKeys});
}

bool RunEditor::enter(Visit next, void (RunHistory::*remember)(Visit), bool keepsNotes) {
    if (!next.draft && visit_.draft->lesson.isLecture())
        next.draft = visit_.draft;
    // A draft may have lost its scenes since this run was on screen.
    if (!next.draft || (!next.draft->lesson.isLecture() && !next.draft->lesson.run().isSameAs(LessonRun::of(next.run))))
        next.draft = draftOf(next.run);
    if ((!next.run.program && !workspace_.attempt([&] { resolveSettings(next.run.spec); })) ||
        (!keepsNotes && next.draft != visit_.draft && !saver_.mayDropNotes()))
        return false;
    if (!workspace_.session.isChangingRun())
        shown_ = {currentVisit(), history_};
    (history_.*remember)(currentVisit());
    visit_ = std::move(next);
    visit_.isUnseen = false;
    emit workspace_.noticeOutdated();
    workspace_.session.open(visit_.run, visit_.cursor.pass);
    workspace_.player.resume(visit_.cursor);
    workspace_.notebook.open(visit_.draft, visit_.run);
    return true;
}

void RunEditor::showSceneOf(const std::shared_ptr<LessonDraft>& draft) {
    workspace_.jobs.cancelIf([](const Jobs::Entry& entry) { return entry.subject == Jobs::newInput; });
    const Lesson& lesson = draft->lesson;
    const std::array runs = {lesson.run(), lesson.runs[lesson.scene().comparison.value_or(lesson.scene().run)]};
    if (std::ranges::all_of(runs, &LessonRun::hasKeysAtHand))
        return enterScene(draft);
    const auto job = [this, draft, runs](const auto&, const auto&) {
        // The keys stay at hand for as long as the reply holds them.
        return [this, draft, held = std::pair(runs[0].opener(), runs[1].opener())] { enterScene(draft); };
    };
    workspace_.jobs.run(tr("Generating the keys"), &window_, job, Jobs::newInput);
}

void RunEditor::enterScene(const std::shared_ptr<LessonDraft>& draft) {
    const bool staysOnRun = draft == visit_.draft && workspace_.notebook.shownRun() == draft->lesson.scene().run;
    if (!staysOnRun) {
        if (draft != visit_.draft && !saver_.mayDropNotes())
            return;
        // The comparison on screen may not suit the new keys.
        workspace_.session.compareWith(std::nullopt);
        if (!enter({draft->lesson.run().opener(), draft->lesson.scene().cursor, draft}, &RunHistory::leave, true))
            return;
    }
    showScene(workspace_, staysOnRun);
    emit workspace_.sceneShown();
}

Visit RunEditor::currentVisit() const {
    Visit visit = visit_;
    visit.run = workspace_.session.run();
    if (!workspace_.session.isChangingRun())
        visit.cursor = workspace_.settledCursor();
    return visit;
}

void RunEditor::mirrorWork() {
    std::vector<KeptWork> work;
    std::set<const Dataset*> inputs;
    const auto keep = [&](KeptWork more) {
        if (std::ranges::count(work, more.number, &KeptWork::number) == 0)
            work.push_back(std::move(more));
    };
    const auto consider = [&](const Visit& visit, bool keepsNotes) {
        const LessonDraft& draft = *visit.draft;
        const bool isLatestOfItsKeys = inputs.insert(visit.run.spec.data.get()).second;
        const bool keepsDraft = keepsNotes && draft.isUnsaved();
        if (keepsDraft)
            keep({draft.number, draft.lesson, draft.saved, draft.path, visit.isUnseen});
        if (!isLatestOfItsKeys || !visit.hasOwnKeys)
            return;
        // The user has discarded any notes that it still has.
        const Lesson keys{.runs = {LessonRun::of(visit.run)}};
        if (!(keepsDraft && draft.lesson.find(keys.run())) && (draft.path.isEmpty() || !draft.saved.find(keys.run())))
            keep({visit.number, keys, keys, {}, visit.isUnseen});
    };
    consider(currentVisit(), true);
    for (const auto* side : {&history_.behind(), &history_.ahead()}) {
        for (auto visit = side->rbegin(); visit != side->rend(); ++visit)
            consider(*visit, visit->isUnseen || visit->draft == visit_.draft);
    }
    recovery_.mirror(std::move(work));
}

void RunEditor::offerRecovered(std::vector<Visit> visits) {
    std::ranges::stable_sort(visits, {}, &Visit::hasUnsavedNotes);
    for (const Visit& visit : visits) {
        history_.add(visit);
        shown_.second.add(visit);
    }
    mirrorWork();
    // What the user asked for stays on screen, unless it is the very lesson that the notes belong to.
    const QString& path = workspace_.notebook.path();
    const bool isWelcome = isOnExample() || (!path.isEmpty() && path == visits.back().draft->path);
    const bool isLecture = visits.back().draft->lesson.isLecture();
    const QString what = isLecture ? tr("scenes") : visits.back().hasUnsavedNotes() ? tr("notes") : tr("keys");
    if (isWelcome && !workspace_.notebook.hasUnsavedNotes()) {
        goBack();
        if (isLecture)
            showSceneOf(visit_.draft);
        workspace_.notify(tr("sortscope did not close normally last time. Your unsaved %1 are back.").arg(what));
    } else {
        workspace_.notify(
            tr("sortscope did not close normally last time. Alt+Left goes back to your unsaved %1.").arg(what));
    }
}

void RunEditor::chooseAlgorithm(const std::string& name) {
    const auto& shown = workspace_.session.outline();
    if (name == current().algorithm && (!shown || shown->can.rerun))
        return;
    const RunSpec spec = Contender{name, {}}.on(current());
    if (isOnExample() || (workspace_.session.run().program && spec.data->size() == 0))
        changeToExample(spec);
    else
        change(builtInRun(spec));
}

void RunEditor::changeSettings(const Settings& settings) {
    RunSpec spec = current();
    spec.settings = settings;
    change(builtInRun(spec), {workspace_.mainPass()});
}

void RunEditor::reverseDirection() {
    RunSpec spec = current();
    spec.descending = !spec.descending;
    change(builtInRun(spec), {workspace_.mainPass()});
}

void RunEditor::useKeys(std::shared_ptr<const Dataset> keys, bool areOwn) {
    RunSpec spec = current();
    spec.data = std::move(keys);
    if (enter({.run = builtInRun(spec), .hasOwnKeys = areOwn && spec.data->size() <= mostOwnKeys}))
        workspace_.session.select(none);
}

void RunEditor::askForKeys(InputDialog::Page page) {
    const RunSpec spec = current();
    InputDialog dialog(&window_, page, *spec.data, recipe_, findAlgorithm(spec.algorithm).maxN,
                       [&spec](const Dataset& keys) {
                           RunSpec trial = spec;
                           trial.data = std::make_shared<const Dataset>(keys);
                           resolveSettings(trial);
                       });
    if (dialog.exec() != QDialog::Accepted)
        return;
    if (auto typed = dialog.typed())
        useKeys(std::make_shared<const Dataset>(std::move(*typed)));
    else
        generateKeys(dialog.recipe());
}

void RunEditor::shuffle() {
    ++recipe_.seed;
    if (isOnExample())
        return changeToExample(current());
    KeyRecipe recipe = recipe_;
    recipe.n = current().data->size();
    // Other shapes may not depend on the seed.
    if (recipe.shape != "random" && recipe.shape != "permutation" && recipe.shape != "few-distinct")
        recipe.shape = recipe.n <= 256 ? "small" : "random";
    generateKeys(recipe);
}

void RunEditor::editSelectedKey() {
    const auto data = current().data;
    const u32 origin = workspace_.session.selected();
    if (origin == none) {
        workspace_.notify(tr("First choose a key: click it, or press . or ,"));
        return;
    }
    const std::optional<Dataset> key = askForKey(&window_, *data, origin);
    if (!key)
        return;
    workspace_.jobs.run(tr("Changing the key"), &window_, [this, data, origin, key = *key](const auto&, const auto&) {
        return [this, data, edited = editedKeys(*data, origin, key)] {
            if (RunSpec spec = current(); spec.data == data) {
                spec.data = edited;
                enter({.run = builtInRun(spec),
                       .cursor = {workspace_.mainPass()},
                       .hasOwnKeys = edited->size() <= mostOwnKeys});
            }
        };
    });
}

void RunEditor::goBack() {
    if (!history_.behind().empty())
        enter(history_.behind().back(), &RunHistory::stepBack);
}

void RunEditor::goAhead() {
    if (!history_.ahead().empty())
        enter(history_.ahead().back(), &RunHistory::stepAhead);
}

RunSpec RunEditor::current() const {
    return workspace_.session.spec();
}

void RunEditor::generateKeys(const KeyRecipe& recipe) {
    recipe_ = recipe;
    workspace_.jobs.run(
        tr("Generating the keys"), &window_,
        [this, recipe](const auto&, const auto&) { return [this, keys = keysFrom(recipe)] { useKeys(keys, false); }; },
        Jobs::newInput);
}

std::shared_ptr<const Dataset> RunEditor::exampleFor(const RunSpec& spec) {
    return keysFrom(
        {.n = spec.network ? spec.network->wires : findAlgorithm(spec.algorithm).exampleN, .seed = recipe_.seed});
}

void RunEditor::changeToExample(RunSpec spec) {
    spec.data = exampleFor(spec);
    if (change(builtInRun(spec)))
        example_ = spec.data;
}

} // namespace sortscope
