#include "ui/window/run_editor.h"

#include "core/keys/generate.h"
#include "ui/session/workspace.h"
#include "ui/window/lesson_saver.h"

namespace sortscope {
namespace {

std::shared_ptr<const Dataset> keysFrom(const Recipe& recipe) {
    return std::make_shared<const Dataset>(generate(recipe.shape, recipe.n, recipe.type, recipe.seed));
}

std::shared_ptr<const Dataset> withKey(Dataset data, u32 origin, const KeyVector& key) {
    std::visit([&]<class Keys>(Keys& keys) { keys[origin] = std::get<Keys>(key).front(); }, data.keys);
    constexpr std::string_view mark = ", edited";
    if (!data.name.ends_with(mark))
        data.name += mark;
    return std::make_shared<const Dataset>(std::move(data));
}

} // namespace

RunEditor::RunEditor(QWidget& window, Workspace& workspace, LessonSaver& saver)
    : window_(window), workspace_(workspace), saver_(saver) {
    QObject::connect(&workspace.session, &Session::runWithdrawn, &window, [this] {
        workspace_.notebook.replace(std::exchange(previous_, std::nullopt).value_or(Visit{}).lesson);
    });
}

void RunEditor::start(RunSpec spec) {
    if (!spec.data)
        spec.data = example_ = exampleFor(spec);
    workspace_.session.open(std::move(spec), 0);
}

bool RunEditor::change(RunSpec spec, Cursor cursor, Notebook::Contents lesson) {
    if (!workspace_.attempt([&] { resolveSettings(spec); }) || !saver_.mayDropNotes())
        return false;
    if (!workspace_.session.isChangingRun())
        previous_ = Visit{current(), workspace_.settledCursor(), workspace_.notebook.contents()};
    emit workspace_.noticeOutdated();
    workspace_.session.open(std::move(spec), cursor.pass);
    workspace_.player.resume(cursor);
    workspace_.notebook.replace(std::move(lesson));
    return true;
}

bool RunEditor::adopt(const Lesson& lesson, const QString& path) {
    if (!change(lesson.spec, lesson.cursor, Notebook::Contents::of(lesson, path)))
        return false;
    workspace_.session.compareWith(std::nullopt);
    workspace_.session.setRange({0, none});
    workspace_.session.select(none);
    for (const ViewInfo& view : views()) {
        if (view.name == lesson.view)
            workspace_.look.showView(view.kind);
    }
    return true;
}

void RunEditor::chooseAlgorithm(const std::string& name) {
    if (name == current().algorithm)
        return;
    RunSpec spec = Contender{name, {}}.on(current());
    const bool example = isOnExample();
    if (example)
        spec.data = exampleFor(spec);
    if (change(spec) && example)
        example_ = spec.data;
}

void RunEditor::changeSettings(const Settings& settings) {
    RunSpec spec = current();
    spec.settings = settings;
    change(spec, {workspace_.mainPass()});
}

void RunEditor::reverseDirection() {
    RunSpec spec = current();
    spec.descending = !spec.descending;
    change(spec, {workspace_.mainPass()});
}

void RunEditor::useKeys(std::shared_ptr<const Dataset> keys) {
    RunSpec spec = current();
    spec.data = std::move(keys);
    if (change(spec))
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
    if (isOnExample()) {
        RunSpec spec = current();
        spec.data = exampleFor(spec);
        if (change(spec))
            example_ = spec.data;
        return;
    }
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
    const std::optional<KeyVector> key = askForKey(&window_, *data, origin);
    if (!key)
        return;
    workspace_.jobs.run(tr("Changing the key"), &window_, [this, data, origin, key = *key](const auto&, const auto&) {
        return [this, data, edited = withKey(*data, origin, key)] {
            if (RunSpec spec = current(); spec.data == data) {
                spec.data = edited;
                change(spec, {workspace_.mainPass()});
            }
        };
    });
}

void RunEditor::goBack() {
    if (previous_)
        change(previous_->spec, previous_->cursor, previous_->lesson);
}

RunSpec RunEditor::current() const {
    return workspace_.session.spec();
}

void RunEditor::generateKeys(const Recipe& recipe) {
    recipe_ = recipe;
    workspace_.jobs.run(
        tr("Generating the keys"), &window_,
        [this, recipe](const auto&, const auto&) { return [this, keys = keysFrom(recipe)] { useKeys(keys); }; },
        Jobs::newInput);
}

std::shared_ptr<const Dataset> RunEditor::exampleFor(const RunSpec& spec) {
    return keysFrom(
        {.n = spec.network ? spec.network->wires : findAlgorithm(spec.algorithm).exampleN, .seed = recipe_.seed});
}

bool RunEditor::isOnExample() const {
    return current().data == example_;
}

} // namespace sortscope
