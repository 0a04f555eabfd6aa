#pragma once

#include "ui/session/run_history.h"
#include "ui/session/worker.h"

#include <QLockFile>

namespace sortscope {

/// A copy of a draft, or of typed keys as a lesson, for another thread to write.
struct KeptWork {
    u64 number = 0;
    Lesson lesson;
    Lesson saved;
    QString path;
    /// See Visit::isUnseen.
    bool isUnseen = false;
};

/// Keeps unsaved scenes, notes and typed keys on disk, so that the next window finds them after a crash or a kill.
///
/// Each window locks a folder of its own, with a folder for each piece of work. That holds the lesson as it was last
/// saved, a link to its file, the lesson again if its runs have changed, and the scenes and notes alone. So a key press
/// never writes the keys again.
class Recovery : public QObject {
    Q_OBJECT

public:
    /// With no folder it does nothing.
    explicit Recovery(const QString& folder);

    /// Makes the disk hold this work and no other, in the background.
    void mirror(std::vector<KeptWork> work);
    /// For a window that closes in the normal way. Only what is still unseen stays for the next.
    void finish();

signals:
    /// What windows that did not finish left behind, the oldest first.
    void found(const std::vector<sortscope::Visit>& visits);
    void failed(const QString& message);

private:
    std::shared_ptr<JobState> post(Worker::Job job);
    std::vector<Visit> adoptOrphans();
    void write(const KeptWork& work);
    void removeAllBut(const std::vector<KeptWork>& work);
    void lockOwnFolder();
    std::filesystem::path folderOf(u64 number) const { return own_ / std::to_string(number); }

    std::filesystem::path own_;
    std::vector<KeptWork> wanted_;
    std::shared_ptr<JobState> mirroring_;
    bool hasFailed_ = false;
    /// These two belong to the worker's thread.
    std::optional<QLockFile> lock_;
    std::map<u64, KeptWork> written_;
    /// Last, so that its thread stops before anything that its jobs use is destroyed.
    std::optional<Worker> worker_;
};

} // namespace sortscope
