#pragma once

#include "core/base/ints.h"

#include <QObject>

#include <functional>
#include <map>

class QAction;
class QMenu;
class QMenuBar;
class QWidget;

namespace sortscope {

enum class Act : u8 {
    Open,
    SaveLesson,
    SaveLessonAs,
    Export,
    CopyPicture,
    Quit,

    PickAlgorithm,
    TypeKeys,
    Paste,
    Generate,
    Shuffle,
    Descending,
    PreviousRun,
    NextRun,
    Compare,
    PickRival,
    Sweep,
    UseGpu,
    UseCpu,

    RunProgram,
    StopProgram,
    NextFinding,
    PreviousFinding,
    CorrectKeys,
    CompareEdit,
    CompareOrder,
    ProgramOptions,
    EditKernel,
    RecordProgram,
    FindText,
    SaveCode,
    SaveCodeAs,
    CloseCode,
    LineCosts,

    Play,
    Forward,
    Back,
    Into,
    Out,
    First,
    Last,
    GoToPass,
    Predict,
    Faster,
    Slower,

    SelectNext,
    SelectPrevious,
    Reveal,
    EditValue,
    Note,

    NextScene,
    PreviousScene,
    ReturnToScene,
    SceneArrows,
    Blank,
    AddScene,
    UpdateScene,
    DeleteScene,
    SceneEarlier,
    SceneLater,
    Undo,
    Redo,
    CloseLesson,

    Present,
    Bars,
    Cells,
    Dots,
    NextMainView,
    ZoomIn,
    ZoomOut,
    Fit,
    PanLeft,
    PanRight,
    ScrollUp,
    ScrollDown,
    Warp4,
    Warp8,
    Warp32,
    Totals,
    Enlarge,
    PassList,
    Inspector,
    Legend,
    TunedKernel,
    NextTheme,
    LargerType,
    SmallerType,
    ReducedMotion,
    Sound,

    Describe,
    Shortcuts,
    About,
    Escape,
};

enum class MenuId : u8 {
    File,
    Run,
    Step,
    View,
    Scenes,
    Code,
    Course,
    Help,

    Algorithm,
    Input,
    Backend,
    Speed,
    Follow,
    SecondView,
    Zoom,
    Warp,
    Theme,
    Lessons,
    Export,
};

/// Every command of the window, with its name, keys and place in the menus. The window binds what they do.
class Actions : public QObject {
public:
    /// The window gets every action, so that the keys work while the menu bar is hidden.
    Actions(QWidget& window, QMenuBar& bar, QMenu* algorithmMenu);

    QAction* operator[](Act act) const { return actions_.at(act); }
    QMenu* menu(MenuId id) const { return menus_.at(id); }

    /// For the entries that come from a list, such as themes and speeds.
    QAction* add(MenuId menu, const QString& name, const QString& text, const QString& keys = {}) const;

private:
    QWidget& window_;
    std::map<Act, QAction*> actions_;
    std::map<MenuId, QMenu*> menus_;
};

void onTrigger(QAction* action, std::function<void()> effect);

} // namespace sortscope
