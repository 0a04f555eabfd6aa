#pragma once

#include "core/files/lesson/lesson.h"

#include <QObject>
#include <QString>

namespace sortscope {

/// What a lesson adds to the run on screen: a title, notes, recorded times, and the file that they belong in.
class Notebook : public QObject {
    Q_OBJECT

public:
    struct Contents {
        std::string title;
        /// Empty for a lesson that cannot be saved in place.
        QString path;
        Notes notes;
        Notes savedNotes;
        std::optional<RecordedTimes> recorded;
        /// The lesson as it was read, if it has scenes or runs that the window does not show. Saving keeps them.
        std::shared_ptr<const Lesson> lecture;

        static Contents of(const Lesson& lesson, const QString& path);
        /// With these notes on `run`.
        Lesson lessonOf(const RunOpener& run, const Notes& notesOnRun) const;
    };

    void replace(Contents contents);
    /// `sent` are the notes that went to be saved. What was edited since then stays unsaved.
    void markSaved(const Lesson& saved, const QString& path, const Notes& sent);
    void dropRecordedTimes();

    void setNote(u32 pass, const QString& text);
    QString note(u32 pass) const;

    /// Changes with every replace(), so that a job can tell whether its lesson is still the one here.
    u32 edition() const { return edition_; }
    const Contents& contents() const { return contents_; }
    const Notes& notes() const { return contents_.notes; }
    const std::string& title() const { return contents_.title; }
    const QString& path() const { return contents_.path; }
    const std::optional<RecordedTimes>& recorded() const { return contents_.recorded; }
    /// The recorded times, one entry for each pass. Empty without a recording.
    std::vector<PassMetrics> recordedMetrics() const;
    bool hasUnsavedNotes() const { return contents_.notes != contents_.savedNotes; }

signals:
    void changed();

private:
    u32 edition_ = 0;
    Contents contents_;
};

} // namespace sortscope
