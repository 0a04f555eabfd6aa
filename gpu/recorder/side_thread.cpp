#include "gpu/recorder/side_thread.h"

#include "gpu/recorder/log_file.h"

#include <cerrno>
#include <csignal>
#include <ctime>
#include <thread>
#include <utility>

namespace sortscope::watched {
namespace {

thread_local bool isSideThread = false;

} // namespace

SideThread::SideThread() {
    sem_init(&begun_, 0, 0);
    sem_init(&done_, 0, 0);
    // The program's signal handlers stay on its own threads.
    sigset_t all;
    sigset_t own;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &own);
    std::thread(&SideThread::serve, this).detach();
    pthread_sigmask(SIG_SETMASK, &own, nullptr);
}

bool SideThread::isCurrent() {
    return isSideThread;
}

void SideThread::serve() {
    isSideThread = true;
    while (true) {
        if (sem_wait(&begun_) != 0)
            continue;
        try {
            work_();
        } catch (...) {
            thrown_ = std::current_exception();
        }
        sem_post(&done_);
    }
}

void SideThread::call(std::function<void()> work, int seconds) {
    work_ = std::move(work);
    sem_post(&begun_);
    timespec deadline{};
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec += seconds;
    while ((seconds > 0 ? sem_clockwait(&done_, CLOCK_MONOTONIC, &deadline) : sem_wait(&done_)) != 0)
        if (errno == ETIMEDOUT)
            throw Failure{Stop::Waited};
    if (thrown_)
        std::rethrow_exception(std::exchange(thrown_, nullptr));
}

} // namespace sortscope::watched
