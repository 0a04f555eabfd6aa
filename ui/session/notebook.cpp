#include "ui/session/notebook.h"

namespace sortscope {

Notebook::Contents Notebook::Contents::of(const Lesson& lesson, const QString& path) {
    const LessonRun& run = lesson.run();
    return {lesson.title, path,         run.notes,
            run.notes,    run.recorded, lesson.isLecture() ? std::make_shared<const Lesson>(lesson) : nullptr};
}

Lesson Notebook::Contents::lessonOf(const RunOpener& run, const Notes& notesOnRun) const {
    Lesson lesson = lecture ? *lecture : Lesson();
    lesson.title = title;
    lesson.run() = LessonRun::of(run);
    lesson.run().notes = notesOnRun;
    lesson.run().recorded = recorded;
    return lesson;
}

void Notebook::replace(Contents contents) {
    ++edition_;
    contents_ = std::move(contents);
    emit changed();
}

void Notebook::markSaved(const Lesson& saved, const QString& path, const Notes& sent) {
    Notes notes = mergeNotes(sent, contents_.notes, saved.run().notes);
    contents_ = Contents::of(saved, path);
    contents_.notes = std::move(notes);
    emit changed();
}

void Notebook::dropRecordedTimes() {
    contents_.recorded.reset();
    emit changed();
}

void Notebook::setNote(u32 pass, const QString& text) {
    if (text == note(pass))
        return;
    if (text.isEmpty())
        contents_.notes.erase(pass);
    else
        contents_.notes[pass] = text.toStdString();
    emit changed();
}

std::vector<PassMetrics> Notebook::recordedMetrics() const {
    std::vector<PassMetrics> metrics;
    if (contents_.recorded) {
        for (const RecordedPass& pass : contents_.recorded->passes)
            metrics.push_back({pass.kernelMs, pass.copyMs});
    }
    return metrics;
}

QString Notebook::note(u32 pass) const {
    const auto found = contents_.notes.find(pass);
    return found == contents_.notes.end() ? QString() : QString::fromStdString(found->second);
}

} // namespace sortscope
