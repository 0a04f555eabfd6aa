#include "ui/session/recovery.h"

#include <QDateTime>
#include <QDir>
#include <QUuid>

namespace sortscope {
namespace {

namespace fs = std::filesystem;

constexpr auto savedLessonName = "lesson.sortscope";
constexpr auto lessonLinkName = "file";
constexpr auto editedLessonName = "edited.sortscope";
constexpr auto editsName = "edits.json";

QString lockPathOf(const fs::path& folder) {
    return QString::fromStdString(folder) + ".lock";
}

bool tryLock(QLockFile& lock) {
    // A window stays open for hours, so only its death makes its lock stale.
    lock.setStaleLockTime(0);
    return lock.tryLock();
}

Visit readVisit(const fs::path& folder) {
    std::error_code noLink;
    const QString path = QString::fromStdString(fs::read_symlink(folder / lessonLinkName, noLink));
    const auto draft = LessonDraft::of(readLesson(RawInput::file(folder / savedLessonName)), path);
    Lesson& lesson = draft->lesson;
    if (fs::exists(folder / editedLessonName))
        lesson = readLesson(RawInput::file(folder / editedLessonName));
    if (fs::exists(folder / editsName))
        lesson = withLessonEdits(lesson, RawInput::file(folder / editsName));
    Cursor cursor = lesson.scene().cursor;
    const Notes& savedNotes = draft->saved.run().notes;
    for (const auto& [pass, note] : lesson.run().notes) {
        if (!lesson.isLecture() && (!savedNotes.contains(pass) || savedNotes.at(pass) != note))
            cursor = {pass};
    }
    return {lesson.run().opener(), cursor, draft, path.isEmpty() && !lesson.isLecture(), true, draft->number};
}

bool haveSameRuns(const Lesson& a, const Lesson& b) {
    return std::ranges::equal(a.runs, b.runs, std::mem_fn(&LessonRun::isSameAs));
}

} // namespace

Recovery::Recovery(const QString& folder) {
    if (folder.isEmpty())
        return;
    const QString name = QDateTime::currentDateTimeUtc().toString("yyyyMMdd-hhmmsszzz-") +
                         QUuid::createUuid().toString(QUuid::Id128).left(8);
    own_ = QFileInfo(QDir(folder), name).filesystemAbsoluteFilePath();
    worker_.emplace();
    post([this](const Progress&) -> Worker::Reply {
        return [this, visits = adoptOrphans()] {
            if (!visits.empty())
                emit found(visits);
        };
    });
}

void Recovery::mirror(std::vector<KeptWork> work) {
    if (!worker_)
        return;
    if (mirroring_)
        mirroring_->cancelled = true;
    wanted_ = work;
    mirroring_ = post([this, work = std::move(work)](const Progress&) {
        for (const KeptWork& each : work)
            write(each);
        removeAllBut(work);
        return Worker::Reply();
    });
}

void Recovery::finish() {
    worker_.reset();
    std::erase_if(wanted_,
                  [](const KeptWork& work) { return !work.isUnseen || holdSameWork(work.lesson, work.saved); });
    removeAllBut(wanted_);
    std::error_code notEmpty;
    fs::remove(own_, notEmpty);
    lock_.reset();
}

std::shared_ptr<JobState> Recovery::post(Worker::Job job) {
    return worker_->post(std::move(job), [this](const Failure& failure) {
        if (!std::exchange(hasFailed_, true))
            emit failed(tr("Unsaved work would not survive a crash: %1").arg(failure.message));
    });
}

std::vector<Visit> Recovery::adoptOrphans() {
    std::vector<Visit> visits;
    for (const QFileInfo& window : QDir(own_.parent_path()).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot)) {
        QLockFile lock(lockPathOf(window.filesystemFilePath()));
        if (!tryLock(lock))
            continue;
        QFileInfoList folders = QDir(window.filePath()).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot);
        std::ranges::sort(folders, {}, [](const QFileInfo& folder) { return folder.fileName().toULongLong(); });
        for (const QFileInfo& folder : folders) {
            try {
                const Visit visit = readVisit(folder.filesystemFilePath());
                if (!visit.hasOwnKeys && !visit.hasUnsavedNotes()) {
                    fs::remove_all(folder.filesystemFilePath());
                    continue;
                }
                visits.push_back(visit);
                lockOwnFolder();
                fs::rename(folder.filesystemFilePath(), folderOf(visit.number));
                written_[visit.number] = {visit.number, visit.draft->lesson, visit.draft->saved, visit.draft->path};
            } catch (const InputError&) {
                // A later release may have written it, so it stays for that. A crash may have left it empty.
                QDir().rmdir(folder.filePath());
            }
        }
        QDir().rmdir(window.filePath());
    }
    return visits;
}

void Recovery::write(const KeptWork& work) {
    lockOwnFolder();
    const fs::path folder = folderOf(work.number);
    // The edits name runs by their place, so they go before the runs change.
    const auto writeWhole = [&](const Lesson& lesson, const char* name) {
        OutputFile file(folder / name, Replacing::EvenAnInput);
        writeLesson(lesson, file);
        fs::remove(folder / editsName);
        fs::remove(folder / editedLessonName);
        file.commit();
    };
    const auto before = written_.find(work.number);
    const bool isNew = before == written_.end() || before->second.path != work.path ||
                       !holdSameWork(before->second.saved, work.saved) ||
                       !haveSameRuns(before->second.saved, work.saved);
    if (isNew) {
        fs::create_directory(folder);
        writeWhole(work.saved, savedLessonName);
        fs::remove(folder / lessonLinkName);
        if (!work.path.isEmpty())
            fs::create_symlink(work.path.toStdString(), folder / lessonLinkName);
    }
    if (!haveSameRuns(isNew ? work.saved : before->second.lesson, work.lesson))
        writeWhole(work.lesson, editedLessonName);
    if (const std::string edits = lessonEdits(work.lesson);
        isNew || !fs::exists(folder / editsName) || edits != lessonEdits(before->second.lesson))
        writeFile(folder / editsName, edits, Replacing::EvenAnInput);
    written_[work.number] = work;
}

void Recovery::removeAllBut(const std::vector<KeptWork>& work) {
    std::erase_if(written_, [&](const auto& written) {
        if (std::ranges::count(work, written.first, &KeptWork::number) > 0)
            return false;
        std::error_code ignored;
        fs::remove_all(folderOf(written.first), ignored);
        return true;
    });
}

void Recovery::lockOwnFolder() {
    if (lock_ && lock_->isLocked())
        return;
    // The lock comes first, or another window could take the folder for an orphan.
    fs::create_directories(own_.parent_path());
    tryLock(lock_.emplace(lockPathOf(own_)));
    fs::create_directory(own_);
}

} // namespace sortscope
