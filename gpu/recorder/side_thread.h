#pragma once

#include <semaphore.h>

#include <exception>
#include <functional>

namespace sortscope::watched {

/// CUPTI does not support calls of the driver from a callback, so this thread makes them while the program's own waits.
/// It lives as long as the process.
class SideThread {
public:
    SideThread();
    SideThread(const SideThread&) = delete;
    SideThread& operator=(const SideThread&) = delete;

    static bool isCurrent();

    /// Throws what `work` throws. With `seconds`, it throws Failure after that long; `work` then goes on by itself, and
    /// there must be no further call.
    void call(std::function<void()> work, int seconds = 0);

private:
    void serve();

    std::function<void()> work_;
    std::exception_ptr thrown_;
    // Not std::condition_variable, which would need a newer C++ library than many Python environments load.
    sem_t begun_{};
    sem_t done_{};
};

} // namespace sortscope::watched
