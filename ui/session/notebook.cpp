#include "ui/session/notebook.h"

namespace sortscope {

void Notebook::adopt(const Lesson& lesson, const QString& path) {
    ++edition_;
    notes_ = lesson.notes;
    markSaved(lesson, path);
}

void Notebook::markSaved(const Lesson& lesson, const QString& path) {
    title_ = lesson.title;
    path_ = path;
    savedNotes_ = lesson.notes;
    recorded_ = lesson.recorded;
    emit changed();
}

void Notebook::dropRecording() {
    recorded_.reset();
    emit changed();
}

void Notebook::setNote(u32 pass, const QString& text) {
    if (text == note(pass))
        return;
    if (text.isEmpty())
        notes_.erase(pass);
    else
        notes_[pass] = text.toStdString();
    emit changed();
}

std::vector<PassMetrics> Notebook::recordedMetrics() const {
    std::vector<PassMetrics> metrics;
    if (recorded_) {
        for (const RecordedPass& pass : recorded_->passes)
            metrics.push_back({pass.kernelMs, pass.copyMs});
    }
    return metrics;
}

QString Notebook::note(u32 pass) const {
    const auto found = notes_.find(pass);
    return found == notes_.end() ? QString() : QString::fromStdString(found->second);
}

} // namespace sortscope
