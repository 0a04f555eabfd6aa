#include "ui/session/recovery.h"

#include <QDateTime>
#include <QDir>
#include <QUuid>

namespace sortscope {
namespace {

namespace fs = std::filesystem;

constexpr auto savedLessonName = "lesson.sortscope";
constexpr auto lessonLinkName = "file";

QString lockPathOf(const fs::path& folder) {
    return QString::fromStdString(folder) + ".lock";
}

bool tryLock(QLockFile& lock) {
    // A window stays open for hours, so only its death makes its lock stale.
    lock.setStaleLockTime(0);
    return lock.tryLock();
}

Visit readVisit(const fs::path& folder) {
    const Lesson saved = readLesson(RawInput::file(folder / savedLessonName));
    std::error_code noLink;
    const QString path = QString::fromStdString(fs::read_symlink(folder / lessonLinkName, noLink));
    Visit visit{saved.run().opener(), saved.scene().cursor, Notebook::Contents::of(saved, path), path.isEmpty(), true};
    for (const QFileInfo& file : QDir(folder).entryInfoList({"*.txt"}, QDir::Files, QDir::Time | QDir::Reversed)) {
        visit.cursor = {file.baseName().toUInt()};
        visit.lesson.notes[visit.cursor.pass] = RawInput::file(file.filesystemFilePath()).bytes();
    }
    std::erase_if(visit.lesson.notes, [](const auto& note) { return note.second.empty(); });
    return visit;
}

/// The notes that differ from the saved ones. A deleted one is empty.
Notes editsOf(const Notebook::Contents& lesson) {
    Notes edits = lesson.notes;
    for (const auto& [pass, saved] : lesson.savedNotes) {
        if (edits[pass] == saved)
            edits.erase(pass);
    }
    return edits;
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

void Recovery::mirror(std::vector<Visit> visits) {
    if (!worker_)
        return;
    if (mirroring_)
        mirroring_->cancelled = true;
    wanted_ = visits;
    mirroring_ = post([this, visits = std::move(visits)](const Progress&) {
        for (const Visit& visit : visits)
            write(visit);
        removeAllBut(visits);
        return Worker::Reply();
    });
}

void Recovery::finish() {
    worker_.reset();
    std::erase_if(wanted_, [](const Visit& visit) { return !visit.isUnseen || !visit.hasUnsavedNotes(); });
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
                fs::rename(folder.filesystemFilePath(), folderOf(visit));
            } catch (const InputError&) {
                // A later release may have written it, so it stays for that. A crash may have left it empty.
                QDir().rmdir(folder.filePath());
            }
        }
        QDir().rmdir(window.filePath());
    }
    return visits;
}

void Recovery::write(const Visit& visit) {
    lockOwnFolder();
    const fs::path folder = folderOf(visit);
    const Notebook::Contents& lesson = visit.lesson;
    const auto before = written_.find(visit.number);
    if (before == written_.end() || before->second.savedNotes != lesson.savedNotes ||
        before->second.path != lesson.path) {
        fs::create_directory(folder);
        OutputFile file(folder / savedLessonName, Replacing::EvenAnInput);
        writeLesson(lesson.lessonOf(visit.run, lesson.savedNotes), file);
        file.commit();
        fs::remove(folder / lessonLinkName);
        if (!lesson.path.isEmpty())
            fs::create_symlink(lesson.path.toStdString(), folder / lessonLinkName);
    }
    const Notes edits = editsOf(lesson);
    const Notes earlier = before == written_.end() ? Notes() : editsOf(before->second);
    for (const auto& [pass, note] : edits) {
        if (!earlier.contains(pass) || earlier.at(pass) != note)
            writeFile(folder / (std::to_string(pass) + ".txt"), note, Replacing::EvenAnInput);
    }
    for (const QFileInfo& file : QDir(folder).entryInfoList({"*.txt"}, QDir::Files)) {
        if (!edits.contains(file.baseName().toUInt()))
            fs::remove(file.filesystemFilePath());
    }
    written_[visit.number] = lesson;
}

void Recovery::removeAllBut(const std::vector<Visit>& visits) {
    std::erase_if(written_, [&](const auto& written) {
        if (std::ranges::count(visits, written.first, &Visit::number) > 0)
            return false;
        std::error_code ignored;
        fs::remove_all(own_ / std::to_string(written.first), ignored);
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
