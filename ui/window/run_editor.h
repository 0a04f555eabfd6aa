#pragma once

#include "ui/dialogs/input_dialog.h"
#include "ui/session/recovery.h"

#include <QCoreApplication>

namespace sortscope {

class LessonSaver;
class Workspace;

/// Every way to replace the run on screen. A run that cannot start is refused with its reason, and changes nothing.
class RunEditor {
    Q_DECLARE_TR_FUNCTIONS(RunEditor)

public:
    RunEditor(QWidget& window, Workspace& workspace, LessonSaver& saver, const QString& recoveryFolder);

    /// Opens the first run. Without data, that is the algorithm's small example. Throws InputError.
    void start(RunSpec spec);

    /// False if it was refused, or the user chose to keep unsaved notes.
    /// A lecture stays open, so that the run can become one of its scenes.
    bool change(RunOpener run, Cursor cursor = {});
    /// See ReviseRun.
    void revise(const RunOpener& run);
    /// `path` is empty for a lesson that cannot be saved in place.
    void adopt(const Lesson& lesson, const QString& path) { showSceneOf(LessonDraft::of(lesson, path)); }
    /// Its run stays on screen.
    void closeLesson();

    void chooseAlgorithm(const std::string& name);
    void changeSettings(const Settings& settings);
    void reverseDirection();
    /// `areOwn` is false for keys that can be generated again.
    void useKeys(std::shared_ptr<const Dataset> keys, bool areOwn = true);
    void askForKeys(InputDialog::Page page);
    void shuffle();
    void editSelectedKey();
    /// Through the runs of this window, notes and all.
    void goBack();
    void goAhead();
    /// The window closes in the normal way, so there is nothing to recover.
    void finish() { recovery_.finish(); }

private:
    bool enter(Visit next, void (RunHistory::*remember)(Visit) = &RunHistory::leave, bool keepsNotes = false);
    void showSceneOf(const std::shared_ptr<LessonDraft>& draft);
    void enterScene(const std::shared_ptr<LessonDraft>& draft);
    Visit currentVisit() const;
    void mirrorWork();
    void offerRecovered(std::vector<Visit> visits);
    void changeToExample(RunSpec spec);
    RunSpec current() const;
    void generateKeys(const KeyRecipe& recipe);
    std::shared_ptr<const Dataset> exampleFor(const RunSpec& spec);
    bool isOnExample() const { return current().data == example_; }

    QWidget& window_;
    Workspace& workspace_;
    LessonSaver& saver_;
    KeyRecipe recipe_;
    /// While these keys are on screen the user has chosen none, so each algorithm may bring its own size.
    std::shared_ptr<const Dataset> example_;
    /// Its run and cursor are the workspace's: see currentVisit().
    Visit visit_;
    RunHistory history_;
    /// What to return to if the run that is opening fails, or is cancelled.
    std::pair<Visit, RunHistory> shown_;
    Recovery recovery_;
};

} // namespace sortscope
