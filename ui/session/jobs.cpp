#include "ui/session/jobs.h"

#include <QEventLoop>

#include <algorithm>

namespace sortscope {
namespace {

/// More than anyone starts by hand, even with cancelled jobs that have yet to notice.
constexpr int mostJobThreads = 32;

} // namespace

Jobs::Jobs(BackendFactory backend) : factory_(std::move(backend)), worker_(mostJobThreads) {}

void Jobs::run(const QString& title, QObject* context, const Job& job, const QString& subject) {
    if (!subject.isEmpty())
        cancelIf([&](const Entry& entry) { return entry.subject == subject; });
    if (context)
        connect(context, &QObject::destroyed, this, &Jobs::cancelOf, Qt::UniqueConnection);
    start(entries_.insert(entries_.end(), {title, context, subject, nullptr}), job, true);
    emit changed();
}

void Jobs::runAndWait(const QString& title, QObject* context, const Job& job) {
    const QString awaited = QStringLiteral("the awaited job");
    const auto wait = [&] {
        QEventLoop loop;
        connect(this, &Jobs::changed, &loop, &QEventLoop::quit);
        // A loop that cannot run, because the program is ending, gives -1.
        while (std::ranges::count(entries_, awaited, &Entry::subject) > 0 && loop.exec() == 0) {
        }
    };
    wait();
    run(title, context, job, awaited);
    wait();
}

void Jobs::cancelIf(const std::function<bool(const Entry&)>& unwanted) {
    const auto cancel = [&](const Entry& entry) { return entry.state->cancelled = unwanted(entry); };
    if (entries_.remove_if(cancel) > 0)
        emit changed();
}

void Jobs::cancelOf(const QObject* context) {
    cancelIf([context](const Entry& entry) { return entry.context == context; });
}

const Jobs::Entry* Jobs::of(const QObject* context) const {
    const auto found = std::ranges::find(entries_, context, &Entry::context);
    return found == entries_.end() ? nullptr : &*found;
}

// A cancelled job never replies, so `entry` is still in the list wherever it is used here.
void Jobs::start(Place entry, const Job& job, bool mayRetry) {
    const auto work = [this, entry, job, factory = factory_](const Progress& progress) -> Worker::Reply {
        return [this, entry, reply = job(factory(), progress)] {
            finish(entry);
            if (reply)
                reply();
        };
    };
    entry->state = worker_.post(work, [this, entry, job, mayRetry](const Failure& failure) {
        if (failure.onDevice && mayRetry) {
            emit deviceFailed(failure.message);
            start(entry, job, false);
        } else {
            const QString message = tr("%1 failed: %2").arg(entry->title, failure.message);
            finish(entry);
            emit failed(message);
        }
    });
}

void Jobs::finish(Place entry) {
    entries_.erase(entry);
    emit changed();
}

} // namespace sortscope
