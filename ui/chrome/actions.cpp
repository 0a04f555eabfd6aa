#include "ui/chrome/actions.h"

#include "ui/chrome/icons.h"

#include <QMenu>
#include <QMenuBar>

#include <optional>
#include <variant>

namespace sortscope {
namespace {

struct Definition {
    Act act;
    const char* name;
    const char* text;
    /// Alternatives are parted by "; ".
    const char* keys = "";
    std::optional<Glyph> glyph;
    /// On a button, where the menu's text is too long.
    const char* shortText = "";
};

const Definition definitions[] = {
    {Act::Open, "open", "&Open CUDA, data or a lesson…", "Ctrl+O"},
    {Act::SaveLesson, "saveLesson", "&Save lesson", "Ctrl+S"},
    {Act::SaveLessonAs, "saveLessonAs", "Save lesson &as…", "Ctrl+Shift+S"},
    {Act::Export, "export", "&Export…", "Ctrl+E"},
    {Act::CopyPicture, "copyPicture", "&Copy the picture", "Ctrl+C"},
    {Act::Quit, "quit", "&Quit", "Ctrl+Q"},

    {Act::PickAlgorithm, "pickAlgorithm", "Choose the &algorithm…", "A"},
    {Act::TypeKeys, "typeKeys", "&Type keys…", "I"},
    {Act::Paste, "paste", "&Paste keys", "Ctrl+V"},
    {Act::Generate, "generate", "&Generate keys…", "Ctrl+G"},
    {Act::Shuffle, "shuffle", "New &random keys", "R", Glyph::Shuffle},
    {Act::Descending, "descending", "Reverse the &direction", "D", Glyph::Ascending, "Ascending"},
    {Act::PreviousRun, "previousRun", "&Back to the previous run", "Alt+Left"},
    {Act::NextRun, "nextRun", "&Forward to the next run", "Alt+Right"},
    {Act::Compare, "compare", "&Compare two runs", "C", Glyph::Compare, "Compare"},
    {Act::PickRival, "pickRival", "Compare &with…", "Shift+C"},
    {Act::Sweep, "sweep", "&Size sweep…", "", {}, "Size sweep…"},
    {Act::UseGpu, "useGpu", "Run on the &GPU"},
    {Act::UseCpu, "useCpu", "Run on the &CPU"},

    {Act::RunProgram, "runProgram", "&Run the program", "Ctrl+R; Ctrl+Return", Glyph::Play, "Run"},
    {Act::StopProgram, "stopProgram", "S&top the program", "Ctrl+.", Glyph::Stop, "Stop"},
    {Act::NextFinding, "nextFinding", "Go to the &next finding", "F8"},
    {Act::PreviousFinding, "previousFinding", "Go to the &previous finding", "Shift+F8"},
    {Act::CorrectKeys, "correctKeys", "&Keys and arrays…", "", {}, "Keys and arrays…"},
    {Act::CompareEdit, "compareEdit", "Compare with the run &before the edit"},
    {Act::CompareOrder, "compareOrder", "Run in another thread or&der, and compare", "", {}, "Run in another order"},
    {Act::ProgramOptions, "programOptions", "Program &options…", "", Glyph::Settings},
    {Act::EditKernel, "editKernel", "&Edit this kernel", "Shift+E", Glyph::Edit, "Edit this kernel"},
    {Act::RecordProgram, "recordProgram", "Record a program on the &GPU…", "", Glyph::Chip},
    {Act::FindText, "findText", "&Find in the code…", "Ctrl+F"},
    // These two take the keys of the lesson's while the user works on code.
    {Act::SaveCode, "saveCode", "&Save the code"},
    {Act::SaveCodeAs, "saveCodeAs", "Save the code &as…"},
    {Act::CloseCode, "closeCode", "&Close the code", "", Glyph::Close},
    {Act::LineCosts, "lineCosts", "Show each &line's costs"},

    {Act::Play, "play", "&Play or pause", "Space", Glyph::Play},
    {Act::Forward, "forward", "Step &forward", "Right", Glyph::Forward},
    {Act::Back, "back", "Step &back", "Left", Glyph::Back},
    {Act::Into, "into", "Step &into: steps, ticks, then one thread", "Down", Glyph::Into, "Into"},
    {Act::Out, "out", "Step &out", "Up", Glyph::Out, "Out"},
    {Act::First, "first", "To the inpu&t", "Home", Glyph::First},
    {Act::Last, "last", "To the &end", "End", Glyph::Last},
    {Act::GoToPass, "goToPass", "&Go to pass…", "G"},
    {Act::Predict, "predict", "Pre&dict: wait before each result", "P", Glyph::Predict, "Predict"},
    {Act::Faster, "faster", "&Faster", "]"},
    {Act::Slower, "slower", "&Slower", "["},

    {Act::SelectNext, "selectNext", "Follow the &next key", ".; Ctrl+Right"},
    {Act::SelectPrevious, "selectPrevious", "Follow the &previous key", ",; Ctrl+Left"},
    {Act::Reveal, "reveal", "&Zoom to the followed key", "F", {}, "Zoom to it"},
    {Act::EditValue, "editValue", "&Edit the followed key…", "E; F2", {}, "Edit…"},
    {Act::Note, "editNote", "Write a &note", "N"},

    {Act::NextScene, "nextScene", "Ne&xt scene, or step", "PgDown"},
    {Act::PreviousScene, "previousScene", "&Previous scene, or step", "PgUp"},
    {Act::ReturnToScene, "returnToScene", "&Back to this scene", "Backspace"},
    {Act::SceneArrows, "sceneArrows", "Arrow &keys: steps or scenes", "Return; Enter"},
    {Act::Blank, "blank", "B&lank the screen", "B"},
    {Act::AddScene, "addScene", "&Add the screen as a scene", "S", Glyph::Add},
    {Act::UpdateScene, "updateScene", "&Update this scene", "Shift+S", Glyph::Update},
    {Act::DeleteScene, "deleteScene", "&Delete this scene", "Del", Glyph::Delete},
    {Act::SceneEarlier, "sceneEarlier", "Move it &earlier", "Alt+Up"},
    {Act::SceneLater, "sceneLater", "Move it la&ter", "Alt+Down"},
    {Act::Undo, "undo", "Und&o", "Ctrl+Z"},
    {Act::Redo, "redo", "&Redo", "Ctrl+Shift+Z; Ctrl+Y"},
    {Act::CloseLesson, "closeLesson", "&Close the lesson", "", Glyph::Close},

    {Act::Present, "present", "&Present", "F5; Shift+F5", Glyph::Present, "Present"},
    {Act::Bars, "bars", "&Bars", "", Glyph::Bars},
    {Act::Cells, "cells", "&Cells", "", Glyph::Cells},
    {Act::Dots, "dots", "&Dots", "", Glyph::Dots},
    {Act::NextMainView, "nextMainView", "Bars, cells or dots in turn", "V"},
    {Act::ZoomIn, "zoomIn", "Zoom &in", "+; ="},
    {Act::ZoomOut, "zoomOut", "Zoom &out", "-"},
    {Act::Fit, "fit", "Show the &whole array", "0", Glyph::Fit},
    {Act::PanLeft, "panLeft", "Pan &left", "Shift+Left"},
    {Act::PanRight, "panRight", "Pan &right", "Shift+Right"},
    {Act::ScrollUp, "scrollUp", "Scroll the second view &up", "Shift+Up"},
    {Act::ScrollDown, "scrollDown", "Scroll the second view &down", "Shift+Down"},
    {Act::Warp4, "warp4", "&4 lanes, for teaching", "", {}, "4"},
    {Act::Warp8, "warp8", "&8 lanes, for teaching", "", {}, "8"},
    {Act::Warp32, "warp32", "&32 lanes, as on the GPU", "", {}, "32"},
    {Act::Totals, "showTotals", "Totals of a comparison", "8"},
    {Act::Enlarge, "enlarge", "Let the second view &fill the picture", "Z"},
    {Act::PassList, "showPassList", "Pass l&ist", "F9"},
    {Act::Inspector, "showInspector", "Source, code and c&ounters", "F10"},
    {Act::Legend, "legend", "&Legend", "L"},
    {Act::TunedKernel, "tunedKernel", "Show the tuned &kernel", "K"},
    {Act::NextTheme, "nextTheme", "&Next theme", "T"},
    {Act::LargerType, "largerType", "L&arger type", "Ctrl++; Ctrl+="},
    {Act::SmallerType, "smallerType", "S&maller type", "Ctrl+-"},
    {Act::ReducedMotion, "reducedMotion", "&Reduced motion"},
    {Act::Sound, "sound", "So&und", "M"},

    {Act::Describe, "describe", "About this a&lgorithm", "H"},
    {Act::Shortcuts, "shortcuts", "&Keyboard shortcuts", "F1; ?"},
    {Act::About, "about", "&About sortscope"},
    {Act::Escape, "escape", "&Cancel, leave or stop following", "Esc"},
};

/// A key that is held down repeats these. Any other command would switch on and off, or start its work again and again.
constexpr Act repeating[] = {Act::Forward,    Act::Back,           Act::Faster,    Act::Slower,
                             Act::SelectNext, Act::SelectPrevious, Act::ZoomIn,    Act::ZoomOut,
                             Act::PanLeft,    Act::PanRight,       Act::ScrollUp,  Act::ScrollDown,
                             Act::LargerType, Act::SmallerType,    Act::NextScene, Act::PreviousScene};

struct Separator {};
using MenuItem = std::variant<Act, MenuId, Separator>;

struct MenuPlan {
    MenuId id;
    const char* title;
    std::vector<MenuItem> items;
};

std::vector<MenuPlan> menuPlans() {
    using enum Act;
    const Separator gap;
    return {
        {MenuId::File,
         "&File",
         {Open, MenuId::Lessons, gap, SaveLesson, SaveLessonAs, SaveCode, SaveCodeAs, gap, Export, CopyPicture, gap,
          Quit}},
        {MenuId::Run,
         "&Run",
         {PickAlgorithm, MenuId::Input, Descending, PreviousRun, NextRun, gap, Compare, PickRival, Sweep, gap,
          MenuId::Backend}},
        {MenuId::Step,
         "&Step",
         {Play, Forward, Back, Into, Out, gap, First, Last, GoToPass, gap, Predict, MenuId::Speed, gap, MenuId::Follow,
          Note, Escape}},
        {MenuId::View,
         "&View",
         {Present,      gap,           Bars,       Cells,       Dots,          NextMainView, MenuId::SecondView,
          MenuId::Zoom, MenuId::Warp,  gap,        PassList,    Inspector,     Legend,       TunedKernel,
          gap,          MenuId::Theme, LargerType, SmallerType, ReducedMotion, Sound}},
        {MenuId::Scenes,
         "Sce&nes",
         {NextScene, PreviousScene, ReturnToScene, SceneArrows, Blank, gap, AddScene, UpdateScene, Note, SceneEarlier,
          SceneLater, DeleteScene, gap, Undo, Redo, gap, CloseLesson}},
        {MenuId::Code,
         "C&ode",
         {EditKernel, gap, RunProgram, StopProgram, ProgramOptions, RecordProgram, gap, NextFinding, PreviousFinding,
          CorrectKeys, gap, CompareEdit, CompareOrder, gap, FindText, LineCosts, SaveCode, CloseCode}},
        {MenuId::Course, "&Course", {}},
        {MenuId::Help, "&Help", {Shortcuts, Describe, About}},
        {MenuId::Input, "&Input", {TypeKeys, Paste, Open, Generate, gap, Shuffle}},
        {MenuId::Backend, "Bac&kend", {UseGpu, UseCpu}},
        {MenuId::Speed, "&Speed", {Faster, Slower, gap}},
        {MenuId::Follow, "Follow a &key", {SelectNext, SelectPrevious, Reveal, EditValue}},
        {MenuId::SecondView, "&Second view", {Totals, gap, Enlarge, ScrollUp, ScrollDown}},
        {MenuId::Zoom, "&Zoom", {ZoomIn, ZoomOut, Fit, PanLeft, PanRight}},
        {MenuId::Warp, "&Warp size", {Warp4, Warp8, Warp32}},
        {MenuId::Theme, "&Theme", {NextTheme, gap}},
        {MenuId::Lessons, "Built-in &lessons", {}},
        {MenuId::Export, "Export", {Export, CopyPicture, gap, SaveLesson, SaveLessonAs}},
    };
}

QAction* makeAction(QWidget& window, const QString& name, const QString& text, const QString& keys) {
    auto* action = new QAction(text, &window);
    action->setObjectName(name);
    action->setAutoRepeat(false);
    if (!keys.isEmpty()) {
        action->setShortcuts(QKeySequence::listFromString(keys));
        action->setToolTip(action->toolTip() + " (" + action->shortcut().toString(QKeySequence::NativeText) + ')');
    }
    window.addAction(action);
    return action;
}

} // namespace

Actions::Actions(QWidget& window, QMenuBar& bar, QMenu* algorithmMenu) : window_(window) {
    for (const Definition& definition : definitions) {
        QAction* action = makeAction(window, definition.name, tr(definition.text), definition.keys);
        if (*definition.shortText != '\0')
            action->setIconText(tr(definition.shortText));
        if (definition.glyph)
            action->setIcon(icon(*definition.glyph));
        action->setIconVisibleInMenu(false);
        actions_[definition.act] = action;
    }
    for (const Act act : repeating)
        actions_[act]->setAutoRepeat(true);

    const std::vector<MenuPlan> plans = menuPlans();
    menus_[MenuId::Algorithm] = algorithmMenu;
    for (const MenuPlan& plan : plans)
        menus_[plan.id] = new QMenu(tr(plan.title), &window);
    for (const MenuPlan& plan : plans) {
        QMenu* filled = menu(plan.id);
        for (const MenuItem& item : plan.items) {
            if (const Act* act = std::get_if<Act>(&item))
                filled->addAction(actions_[*act]);
            else if (const MenuId* inner = std::get_if<MenuId>(&item))
                filled->addMenu(menu(*inner));
            else
                filled->addSeparator();
        }
        if (plan.id <= MenuId::Help)
            bar.addMenu(filled);
    }
}

QAction* Actions::add(MenuId menu, const QString& name, const QString& text, const QString& keys) const {
    QAction* action = makeAction(window_, name, text, keys);
    // Before the fixed entries of the second view, so that its keys are listed in order.
    menus_.at(menu)->insertAction(menu == MenuId::SecondView ? actions_.at(Act::Totals) : nullptr, action);
    return action;
}

void onTrigger(QAction* action, std::function<void()> effect) {
    QObject::connect(action, &QAction::triggered, action, std::move(effect));
}

} // namespace sortscope
