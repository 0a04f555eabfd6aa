#pragma once

#include "core/base/parallel.h"

#include <QThreadPool>

#include <deque>
#include <future>

namespace sortscope {

/// Runs tasks on other cores, and gives their results back in the order in which they were added. They also start in
/// that order, so a task may wait for an earlier one. Those that have not started when it goes are dropped.
template <class Result>
class InOrder {
public:
    explicit InOrder(u32 threads = coreCount()) : threads_(threads) {
        pool_.setMaxThreadCount(static_cast<int>(threads));
    }
    ~InOrder() { pool_.clear(); }

    bool isEmpty() const { return results_.empty(); }
    /// One more task would only take memory.
    bool isFull() const { return results_.size() > threads_; }

    template <class Work>
    void add(Work work) {
        const auto task = std::make_shared<std::packaged_task<Result()>>(std::move(work));
        results_.push_back(task->get_future());
        pool_.start([task] { (*task)(); });
    }

    /// Waits for the oldest task, and throws what that threw.
    Result takeFirst() {
        std::future<Result> first = std::move(results_.front());
        results_.pop_front();
        return first.get();
    }

private:
    u32 threads_;
    std::deque<std::future<Result>> results_;
    QThreadPool pool_;
};

} // namespace sortscope
