#include "ui/session/jobs.h"

#include <QEventLoop>

namespace sortscope {

Jobs::Jobs(BackendFactory backend) : factory_(std::move(backend)) {}

void Jobs::run(const QString& title, QObject* context, Job job) {
    entries_.push_back({title, context ? context : this, std::move(job), nullptr});
    if (context)
        connect(context, &QObject::destroyed, this, &Jobs::dropJobsOf, Qt::UniqueConnection);
    if (entries_.size() == 1)
        startCurrent(true);
    emit changed();
}

void Jobs::runAndWait(const QString& title, QObject* context, Job job) {
    run(title, context, std::move(job));
    QEventLoop loop;
    connect(this, &Jobs::changed, &loop, [&] {
        if (!current())
            loop.quit();
    });
    loop.exec();
}

void Jobs::cancelCurrent() {
    if (current())
        takeCurrent().errand->cancelled = true;
}

void Jobs::changeBackend(BackendFactory backend) {
    worker_.post(
        [this, backend = std::move(backend)](const Progress&) {
            factory_ = backend;
            backend_.reset();
            return Worker::Reply();
        },
        [](const Failure&) {});
}

void Jobs::dropJobsOf(const QObject* context) {
    // A widget says that it is destroyed before its QPointers know.
    for (Entry& entry : entries_) {
        if (entry.context == context)
            entry.context.clear();
    }
    if (current() && !current()->context)
        cancelCurrent();
}

void Jobs::startCurrent(bool mayRetry) {
    const auto work = [this, job = entries_.front().job](const Progress& progress) -> Worker::Reply {
        if (!backend_)
            backend_ = factory_();
        return [this, reply = job(backend_, progress)] {
            if (takeCurrent().context && reply)
                reply();
        };
    };
    entries_.front().errand = worker_.post(work, [this, mayRetry](const Failure& failure) {
        if (failure.onDevice && mayRetry) {
            emit deviceFailed(failure.message);
            startCurrent(false);
        } else {
            emit failed(tr("%1 failed: %2").arg(takeCurrent().title, failure.message));
        }
    });
}

Jobs::Entry Jobs::takeCurrent() {
    Entry entry = std::move(entries_.front());
    entries_.pop_front();
    entries_.remove_if([](const Entry& waiting) { return !waiting.context; });
    if (current())
        startCurrent(true);
    emit changed();
    return entry;
}

} // namespace sortscope
