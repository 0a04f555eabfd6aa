#include "ui/session/worker.h"

namespace sortscope {
namespace {

Worker::Reply attempt(const Worker::Task& task, const Progress& progress,
                      const std::function<void(const Failure&)>& failed) {
    Failure failure;
    try {
        progress.report(0, 0);
        return task(progress);
    } catch (const Cancelled&) {
        return {};
    } catch (const DeviceError& error) {
        failure = {QString::fromUtf8(error.what()), true};
    } catch (const std::bad_alloc&) {
        failure = {QObject::tr("there is not enough memory")};
    } catch (const std::exception& error) {
        failure = {QString::fromUtf8(error.what())};
    }
    return [failed, failure] { failed(failure); };
}

} // namespace

Worker::Worker() {
    thread_.setMaxThreadCount(1);
    thread_.setExpiryTimeout(-1);
}

Worker::~Worker() {
    closing_ = true;
    thread_.waitForDone();
}

std::shared_ptr<Errand> Worker::post(Task task, std::function<void(const Failure&)> failed) {
    auto errand = std::make_shared<Errand>();
    thread_.start([this, errand, task = std::move(task), failed = std::move(failed)] {
        const Progress progress([&](u64 done, u64 total) {
            errand->fraction = total == 0 ? -1 : static_cast<double>(done) / static_cast<double>(total);
            return !errand->cancelled && !closing_;
        });
        const auto deliver = [errand, reply = attempt(task, progress, failed)] {
            if (reply && !errand->cancelled)
                reply();
        };
        QMetaObject::invokeMethod(this, deliver, Qt::QueuedConnection);
    });
    return errand;
}

} // namespace sortscope
