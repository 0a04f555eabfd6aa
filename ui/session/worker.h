#pragma once

#include "core/base/progress.h"

#include <QObject>
#include <QThreadPool>

#include <atomic>
#include <memory>

namespace sortscope {

/// A task that was handed to a Worker, as both threads see it.
struct Errand {
    /// Stops the task at its next report, and drops its reply even if that is already on its way.
    std::atomic<bool> cancelled = false;
    /// From 0 to 1, or negative where that is not known.
    std::atomic<double> fraction = -1;
};

struct Failure {
    QString message;
    /// The GPU failed, so the CPU may do better.
    bool onDevice = false;
};

/// One thread that does tasks in turn and replies on the thread that made it.
class Worker : public QObject {
public:
    using Reply = std::function<void()>;
    using Task = std::function<Reply(const Progress&)>;

    Worker();
    /// Cancels every task, and waits for the one that is running to notice.
    ~Worker() override;

    std::shared_ptr<Errand> post(Task task, std::function<void(const Failure&)> failed);

private:
    std::atomic<bool> closing_ = false;
    QThreadPool thread_;
};

} // namespace sortscope
