#include "ui/session/worker.h"

namespace sortscope {
namespace {

Worker::Reply attempt(const Worker::Job& job, const Progress& progress, const Worker::Failed& failed) {
    Failure failure;
    try {
        progress.report(0, 0);
        return job(progress);
    } catch (const Cancelled&) {
        return {};
    } catch (const DeviceError& error) {
        failure = {QString::fromUtf8(error.what()), true};
    } catch (const std::bad_alloc&) {
        failure = {QObject::tr("there is not enough memory")};
    } catch (const std::exception& error) {
        failure = {QString::fromUtf8(error.what())};
    }
    return failed ? std::bind_front(failed, failure) : Worker::Reply();
}

} // namespace

void Worker::Queue::add(std::function<void()> work) {
    const std::scoped_lock lock(mutex);
    waiting.push_back(std::move(work));
}

void Worker::Queue::runFirst() {
    std::unique_lock lock(mutex);
    const std::function<void()> work = std::move(waiting.front());
    waiting.pop_front();
    lock.unlock();
    work();
}

Worker::Worker(int threads) {
    connect(
        this, &Worker::replyIsWaiting, this, [this] { replies_.runFirst(); }, Qt::QueuedConnection);
    threads_.setMaxThreadCount(threads);
    threads_.setExpiryTimeout(-1);
}

Worker::~Worker() {
    closing_ = true;
    threads_.waitForDone();
    const std::scoped_lock allHaveEnded(running_);
}

std::shared_ptr<JobState> Worker::post(Job job, Failed failed) {
    auto state = std::make_shared<JobState>();
    state->age.start();
    jobs_.add([this, state, job = std::move(job), failed = std::move(failed)] {
        const Progress progress([&](u64 done, u64 total) {
            state->fraction = total == 0 ? -1 : static_cast<double>(done) / static_cast<double>(total);
            return !state->cancelled && !closing_;
        });
        replies_.add([state, reply = attempt(job, progress, failed)] {
            if (reply && !state->cancelled)
                reply();
        });
        emit replyIsWaiting();
    });
    threads_.start([this] {
        const std::shared_lock lock(running_);
        jobs_.runFirst();
    });
    return state;
}

} // namespace sortscope
