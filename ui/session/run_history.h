#pragma once

#include "ui/session/notebook.h"

#include <deque>

namespace sortscope {

/// A run as the user left it.
struct Visit {
    RunOpener run;
    Cursor cursor;
    std::shared_ptr<LessonDraft> draft;
    /// The keys were typed, pasted or edited, so they may exist nowhere else.
    bool hasOwnKeys = false;
    /// It came back after a crash, and has not been on screen since.
    bool isUnseen = false;
    u64 number = nextWorkNumber();

    bool hasUnsavedNotes() const { return draft->isUnsaved(); }
};

/// The runs before and after the one on screen. Unlike a browser's, it forgets none when a new one starts.
class RunHistory {
public:
    /// Each takes the run that is on screen.
    void leave(Visit current);
    void stepBack(Visit current);
    void stepAhead(Visit current);
    /// As the nearest of the earlier runs.
    void add(Visit visit) { behind_.push_back(std::move(visit)); }

    /// In each, the nearest is the last.
    const std::deque<Visit>& behind() const { return behind_; }
    const std::deque<Visit>& ahead() const { return ahead_; }

private:
    void trim();

    std::deque<Visit> behind_;
    std::deque<Visit> ahead_;
};

} // namespace sortscope
