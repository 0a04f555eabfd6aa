#include "ui/session/notebook.h"

namespace sortscope {

Notebook::Contents Notebook::Contents::of(const Lesson& lesson, const QString& path) {
    return {lesson.title, path, lesson.notes, lesson.notes, lesson.recorded};
}

void Notebook::replace(Contents contents) {
    ++edition_;
    contents_ = std::move(contents);
    emit changed();
}

void Notebook::markSaved(const Lesson& saved, const QString& path, const Notes& sent) {
    contents_ = {saved.title, path, mergeNotes(sent, contents_.notes, saved.notes), saved.notes, saved.recorded};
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
