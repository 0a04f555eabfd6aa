#pragma once

#include "core/base/progress.h"

#include <QElapsedTimer>
#include <QObject>
#include <QThreadPool>

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <shared_mutex>

namespace sortscope {

/// A job that was handed to a Worker, as both threads see it.
struct JobState {
    /// Stops the job at its next report, and drops its reply even if that is already on its way.
    std::atomic<bool> cancelled = false;
    /// From 0 to 1, or negative where that is not known.
    std::atomic<double> fraction = -1;
    QElapsedTimer age;
};

struct Failure {
    QString message;
    /// The GPU failed, so the CPU may do better.
    bool onDevice = false;
};

/// Does jobs in the background, and replies on the thread that made it. With one thread it does them in turn.
class Worker : public QObject {
    Q_OBJECT

public:
    using Reply = std::function<void()>;
    using Job = std::function<Reply(const Progress&)>;
    using Failed = std::function<void(const Failure&)>;

    explicit Worker(int threads = 1);
    /// Cancels every job, and waits for those that are running to notice.
    ~Worker() override;

    std::shared_ptr<JobState> post(Job job, Failed failed = {});

signals:
    void replyIsWaiting();

private:
    /// Work crosses threads only here, under a lock that ThreadSanitizer can see. It cannot see Qt's.
    struct Queue {
        std::mutex mutex;
        std::deque<std::function<void()>> waiting;

        void add(std::function<void()> work);
        void runFirst();
    };

    Queue jobs_;
    Queue replies_;
    /// Shared by the jobs that run, so that the sanitizer also sees them end.
    std::shared_mutex running_;
    std::atomic<bool> closing_ = false;
    QThreadPool threads_;
};

} // namespace sortscope
