#pragma once

#include "core/files/lesson/lesson.h"

#include <QObject>
#include <QString>

#include <deque>

namespace sortscope {

/// Tells pieces of work apart, and rises with time.
u64 nextWorkNumber();

/// A lesson that is being edited. All runs that were on screen while it was open share it.
struct LessonDraft {
    static std::shared_ptr<LessonDraft> of(const Lesson& lesson, const QString& path = {});

    bool isUnsaved() const { return !holdSameWork(lesson, saved); }

    Lesson lesson;
    /// As it was last read or written.
    Lesson saved;
    /// Empty for a lesson that cannot be saved in place.
    QString path;
    /// In each, the nearest is the last.
    std::deque<Lesson> undone;
    std::deque<Lesson> earlier;
    u64 number = nextWorkNumber();
};

/// The lesson that is open, and what it adds to the run on screen. A lecture stays open while other runs come and go.
class Notebook : public QObject {
    Q_OBJECT

public:
    /// Unless it is a lecture, `shown` is its run.
    void open(std::shared_ptr<LessonDraft> draft, const RunOpener& shown);
    /// `sent` went to be saved from `draft`. What was edited since then stays unsaved.
    void markSaved(LessonDraft& draft, const Lesson& sent, const Lesson& saved, const QString& path);
    /// A run that fails its check loses its recorded times.
    void markChecked(const LessonRun& run, bool isSound);

    /// Can be undone. Edits in a row with the same `subject`, as in typing a note, are undone together.
    void edit(const std::function<void(Lesson&)>& change, const QString& subject = {});
    void undo() { travel(draft_->earlier, draft_->undone); }
    void redo() { travel(draft_->undone, draft_->earlier); }
    /// Asks for that scene to be shown, even if it is the current one.
    void turnTo(u32 scene);

    /// Of the run on screen, which the lesson must hold.
    void setNote(u32 pass, const QString& text);
    QString note(u32 pass) const;
    const Notes& notes() const;

    const std::shared_ptr<LessonDraft>& draft() const { return draft_; }
    const Lesson& lesson() const { return draft_->lesson; }
    bool isLecture() const { return lesson().isLecture(); }
    /// The lesson's index of the run on screen, if it holds that.
    std::optional<u32> shownRun() const { return shownRun_; }
    const std::string& title() const { return lesson().title; }
    const QString& path() const { return draft_->path; }
    const std::optional<RecordedTimes>& recorded() const { return recordedOf(shownRun_); }
    /// The same for the run that it is compared with.
    const std::optional<RecordedTimes>& recordedOfRival(const RunOpener& rival) const;
    /// Or unsaved scenes.
    bool hasUnsavedNotes() const { return draft_->isUnsaved(); }

signals:
    void changed();
    /// The lesson's current scene is to come on screen.
    void turned();

private:
    const std::optional<RecordedTimes>& recordedOf(std::optional<u32> run) const;
    void travel(std::deque<Lesson>& from, std::deque<Lesson>& to);
    void announce();

    std::shared_ptr<LessonDraft> draft_ = LessonDraft::of({});
    std::optional<RunOpener> shown_;
    std::optional<u32> shownRun_;
    QString lastSubject_;
};

} // namespace sortscope
