#include "ui/window/run_editor.h"

#include "core/keys/generate.h"
#include "core/keys/words.h"
#include "ui/session/lesson_scene.h"
#include "ui/session/workspace.h"
#include "ui/window/lesson_saver.h"

#include <set>

namespace sortscope {
namespace {

/// More than anyone types. Longer inputs come from files.
constexpr u32 mostOwnKeys = 1 << 16;

std::shared_ptr<const Dataset> keysFrom(const Recipe& recipe) {
    return std::make_shared<const Dataset>(generate(recipe.shape, recipe.n, recipe.type, recipe.seed));
}

std::shared_ptr<const Dataset> editedKeys(const Dataset& before, u32 origin, const Dataset& key) {
    Dataset data = withKey(before, origin, key);
    constexpr std::string_view mark = ", edited";
    if (!data.name.ends_with(mark))
        data.name += mark;
    return std::make_shared<const Dataset>(std::move(data));
}

} // namespace

RunEditor::RunEditor(QWidget& window, Workspace& workspace, LessonSaver& saver, const QString& recoveryFolder)
    : window_(window), workspace_(workspace), saver_(saver), recovery_(recoveryFolder) {
    QObject::connect(&workspace.session, &Session::runWithdrawn, &window, [this] {
        std::tie(visit_, history_) = shown_;
        workspace_.notebook.replace(visit_.lesson);
    });
    QObject::connect(&workspace.notebook, &Notebook::changed, &recovery_, [this] { mirrorWork(); });
    QObject::connect(&recovery_, &Recovery::found, &window,
                     [this](const std::vector<Visit>& visits) { offerRecovered(visits); });
    QObject::connect(&recovery_, &Recovery::failed, &window,
                     [this](const QString& message) { workspace_.notify(message, Tone::Trouble); });
}

void RunEditor::start(RunSpec spec) {
    if (!spec.data)
        spec.data = example_ = exampleFor(spec);
    workspace_.session.open(builtInRun(spec), 0);
}

bool RunEditor::change(RunOpener run, Cursor cursor, Notebook::Contents lesson) {
    const bool hasOwnKeys = visit_.hasOwnKeys && run.spec.data == current().data;
    return enter({std::move(run), cursor, std::move(lesson), hasOwnKeys});
}

void RunEditor::revise(const RunOpener& run) {
    const Visit before = currentVisit();
    enter({run, before.cursor, before.lesson}, &RunHistory::leave, true);
}

bool RunEditor::enter(Visit next, void (RunHistory::*remember)(Visit), bool keepsNotes) {
    if ((!next.run.program && !workspace_.attempt([&] { resolveSettings(next.run.spec); })) ||
        (!keepsNotes && !saver_.mayDropNotes()))
        return false;
    if (!workspace_.session.isChangingRun())
        shown_ = {currentVisit(), history_};
    (history_.*remember)(currentVisit());
    visit_ = std::move(next);
    visit_.isUnseen = false;
    emit workspace_.noticeOutdated();
    workspace_.session.open(visit_.run, visit_.cursor.pass);
    workspace_.player.resume(visit_.cursor);
    workspace_.notebook.replace(visit_.lesson);
    return true;
}

Visit RunEditor::currentVisit() const {
    Visit visit = visit_;
    visit.run = workspace_.session.run();
    visit.lesson = workspace_.notebook.contents();
    if (!workspace_.session.isChangingRun())
        visit.cursor = workspace_.settledCursor();
    return visit;
}

void RunEditor::mirrorWork() {
    std::vector<Visit> work;
    std::set<const Dataset*> inputs;
    const auto consider = [&](const Visit& visit, bool keepsNotes) {
        const bool isLatestOfItsKeys = inputs.insert(visit.run.spec.data.get()).second;
        if (keepsNotes && visit.hasUnsavedNotes()) {
            work.push_back(visit);
        } else if (isLatestOfItsKeys && visit.hasOwnKeys && visit.lesson.path.isEmpty()) {
            // The user has discarded any notes that it still has.
            work.push_back(visit);
            work.back().lesson.notes = visit.lesson.savedNotes;
        }
    };
    consider(currentVisit(), true);
    for (const auto* side : {&history_.behind(), &history_.ahead()}) {
        for (auto visit = side->rbegin(); visit != side->rend(); ++visit)
            consider(*visit, visit->isUnseen);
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
    const bool isWelcome = isOnExample() || (!path.isEmpty() && path == visits.back().lesson.path);
    const QString what = visits.back().hasUnsavedNotes() ? tr("notes") : tr("keys");
    if (isWelcome && !workspace_.notebook.hasUnsavedNotes()) {
        goBack();
        workspace_.notify(tr("sortscope did not close normally last time. Your unsaved %1 are back.").arg(what));
    } else {
        workspace_.notify(
            tr("sortscope did not close normally last time. Alt+Left goes back to your unsaved %1.").arg(what));
    }
}

void RunEditor::adopt(const Lesson& lesson, const QString& path) {
    if (change(lesson.run().opener(), lesson.scene().cursor, Notebook::Contents::of(lesson, path)))
        showScene(lesson, workspace_);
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
    Recipe recipe = recipe_;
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

void RunEditor::generateKeys(const Recipe& recipe) {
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
