#include "ui/session/notebook.h"

#include <atomic>

namespace sortscope {
namespace {

constexpr std::size_t mostUndoSteps = 200;

} // namespace

u64 nextWorkNumber() {
    static std::atomic<u64> last = 0;
    return ++last;
}

std::shared_ptr<LessonDraft> LessonDraft::of(const Lesson& lesson, const QString& path) {
    return std::make_shared<LessonDraft>(LessonDraft{lesson, lesson, path});
}

void Notebook::open(std::shared_ptr<LessonDraft> draft, const RunOpener& shown) {
    draft_ = std::move(draft);
    shown_ = shown;
    lastSubject_.clear();
    announce();
}

void Notebook::markSaved(LessonDraft& draft, const Lesson& sent, const Lesson& saved, const QString& path) {
    // Undoing would drop what others have saved.
    if (!holdSameWork(sent, saved))
        draft.earlier = draft.undone = {};
    try {
        draft.lesson = joinLessons(sent, draft.lesson, saved);
        draft.saved = saved;
    } catch (const LessonChanged&) {
        // The next save meets the other scenes again, and asks.
        draft.saved = sent;
    }
    draft.path = path;
    announce();
}

void Notebook::markChecked(const LessonRun& run, bool isSound) {
    for (LessonRun& own : draft_->lesson.runs) {
        if (!own.isSameAs(run))
            continue;
        own.awaitsCheck = false;
        if (!isSound)
            own.recorded.reset();
    }
    announce();
}

void Notebook::edit(const std::function<void(Lesson&)>& change, const QString& subject) {
    if (std::exchange(lastSubject_, subject) != subject || subject.isEmpty())
        draft_->earlier.push_back(lesson());
    if (draft_->earlier.size() > mostUndoSteps)
        draft_->earlier.pop_front();
    draft_->undone.clear();
    change(draft_->lesson);
    announce();
}

void Notebook::travel(std::deque<Lesson>& from, std::deque<Lesson>& to) {
    if (from.empty())
        return;
    to.push_back(std::exchange(draft_->lesson, std::move(from.back())));
    from.pop_back();
    lastSubject_.clear();
    announce();
    if (isLecture() || !shownRun_)
        emit turned();
}

void Notebook::turnTo(u32 scene) {
    draft_->lesson.shownScene = lesser(scene, lesson().scenes.size() - 1);
    lastSubject_.clear();
    announce();
    emit turned();
}

void Notebook::setNote(u32 pass, const QString& text) {
    if (!shownRun_ || text == note(pass))
        return;
    edit(
        [&, run = *shownRun_](Lesson& lesson) {
            if (text.isEmpty())
                lesson.runs[run].notes.erase(pass);
            else
                lesson.runs[run].notes[pass] = text.toStdString();
        },
        QString("the note of pass %1").arg(pass));
}

QString Notebook::note(u32 pass) const {
    const auto found = notes().find(pass);
    return found == notes().end() ? QString() : QString::fromStdString(found->second);
}

const Notes& Notebook::notes() const {
    static const Notes noNotes;
    return shownRun_ ? lesson().runs[*shownRun_].notes : noNotes;
}

const std::optional<RecordedTimes>& Notebook::recordedOfRival(const RunOpener& rival) const {
    return recordedOf(shown_ ? lesson().find(LessonRun::of(rival), lesson().scene().comparison.value_or(none))
                             : std::nullopt);
}

const std::optional<RecordedTimes>& Notebook::recordedOf(std::optional<u32> run) const {
    static const std::optional<RecordedTimes> noTimes;
    return run ? lesson().runs[*run].recorded : noTimes;
}

void Notebook::announce() {
    // A dump's spec is that of its reference, which a lecture may well hold.
    const bool isDump = shown_ && shown_->reference && !shown_->program;
    shownRun_ = shown_ && !isDump ? lesson().find(LessonRun::of(*shown_), lesson().scene().run) : std::nullopt;
    if (!isLecture() && shownRun_ != lesson().scene().run)
        shownRun_.reset();
    emit changed();
}

} // namespace sortscope
