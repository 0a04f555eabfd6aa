#pragma once

#include "ui/session/run_history.h"
#include "ui/session/worker.h"

#include <QLockFile>

namespace sortscope {

/// Keeps unsaved notes and typed keys on disk, so that the next window finds them after a crash or a kill.
///
/// Each window locks a folder of its own, with a folder for each visit. That holds the lesson as it was last saved, a
/// link to its file, and a text file for each note that differs. So a key press never writes the keys again.
class Recovery : public QObject {
    Q_OBJECT

public:
    /// With no folder it does nothing.
    explicit Recovery(const QString& folder);

    /// Makes the disk hold these visits and no others, in the background.
    void mirror(std::vector<Visit> visits);
    /// For a window that closes in the normal way. Only what is still unseen stays for the next.
    void finish();

signals:
    /// What windows that did not finish left behind, the oldest first.
    void found(const std::vector<sortscope::Visit>& visits);
    void failed(const QString& message);

private:
    std::shared_ptr<JobState> post(Worker::Job job);
    std::vector<Visit> adoptOrphans();
    void write(const Visit& visit);
    void removeAllBut(const std::vector<Visit>& visits);
    void lockOwnFolder();
    std::filesystem::path folderOf(const Visit& visit) const { return own_ / std::to_string(visit.number); }

    std::filesystem::path own_;
    std::vector<Visit> wanted_;
    std::shared_ptr<JobState> mirroring_;
    bool hasFailed_ = false;
    /// These two belong to the worker's thread.
    std::optional<QLockFile> lock_;
    std::map<u64, Notebook::Contents> written_;
    /// Last, so that its thread stops before anything that its jobs use is destroyed.
    std::optional<Worker> worker_;
};

} // namespace sortscope
