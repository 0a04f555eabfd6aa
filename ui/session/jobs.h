#pragma once

#include "ui/session/run_keeper.h"
#include "ui/session/worker.h"

#include <list>

namespace sortscope {

/// Reading, exporting and other work beside the run on screen. Each job has a thread and a backend of its own. So a
/// short job never waits for a long one, the lecture goes on meanwhile, and no job sees its run change under it.
class Jobs : public QObject {
    Q_OBJECT

public:
    /// What it returns, if anything, is then called on the window's thread.
    using Job = std::function<Worker::Reply(const std::shared_ptr<Backend>& backend, const Progress& progress)>;

    struct Entry {
        QString title;
        const QObject* context;
        QString subject;
        std::shared_ptr<JobState> state;
    };

    /// The subject of every job that brings new keys or a lesson to the window.
    static inline const QString newInput = QStringLiteral("the input");

    explicit Jobs(BackendFactory backend);

    /// Starts a job at once. It is cancelled when its `context` is deleted, or when a later job has the same
    /// `subject`, such as the file that both write.
    void run(const QString& title, QObject* context, const Job& job, const QString& subject = {});
    /// Returns only when the job has ended. Such jobs run in turn, and the window answers input meanwhile.
    void runAndWait(const QString& title, QObject* context, const Job& job);
    void cancelIf(const std::function<bool(const Entry&)>& unwanted);
    void cancelOf(const QObject* context);
    /// For the jobs that start from now on.
    void changeBackend(BackendFactory backend) { factory_ = std::move(backend); }

    /// The oldest comes first.
    const std::list<Entry>& running() const { return entries_; }
    /// The oldest job of that context, or null.
    const Entry* of(const QObject* context) const;

signals:
    void changed();
    void failed(const QString& message);
    /// The job is tried once more, on the backend that a receiver has changed to.
    void deviceFailed(const QString& message);

private:
    using Place = std::list<Entry>::iterator;

    void start(Place entry, const Job& job, bool mayRetry);
    void finish(Place entry);

    std::list<Entry> entries_;
    BackendFactory factory_;
    Worker worker_;
};

} // namespace sortscope
