#pragma once

#include "core/lesson/lesson.h"

#include <QObject>
#include <QString>

namespace sortscope {

/// What a lesson adds to the run on screen: a title, notes, recorded times, and the file that they belong in.
class Notebook : public QObject {
    Q_OBJECT

public:
    using Notes = std::map<u32, std::string>;

    /// `path` is empty for a lesson that cannot be saved in place.
    void adopt(const Lesson& lesson, const QString& path);
    void clear() { adopt({}, {}); }
    /// Notes that were edited while the file was being written stay unsaved.
    void markSaved(const Lesson& lesson, const QString& path);
    void dropRecording();

    void setNote(u32 pass, const QString& text);
    QString note(u32 pass) const;

    /// Changes with every adopt(), so that a job can tell whether its lesson is still the one here.
    u32 edition() const { return edition_; }
    const Notes& notes() const { return notes_; }
    const std::string& title() const { return title_; }
    const QString& path() const { return path_; }
    const std::optional<RecordedRun>& recorded() const { return recorded_; }
    /// The recorded times, one entry for each pass. Empty without a recording.
    std::vector<PassMetrics> recordedMetrics() const;
    bool hasUnsavedNotes() const { return notes_ != savedNotes_; }

signals:
    void changed();

private:
    u32 edition_ = 0;
    std::string title_;
    QString path_;
    Notes notes_;
    Notes savedNotes_;
    std::optional<RecordedRun> recorded_;
};

} // namespace sortscope
