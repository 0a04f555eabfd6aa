#pragma once

#include "ui/session/run_keeper.h"
#include "ui/session/worker.h"
#include "ui/window/host.h"

#include <QPointer>

#include <list>

namespace sortscope {

/// Reading, exporting and other long work. It has a thread and a backend of its own, so the lecture goes on meanwhile
/// and a job never sees the run on screen change under it.
class Jobs : public QObject {
    Q_OBJECT

public:
    struct Entry {
        QString title;
        QPointer<QObject> context;
        Job job;
        std::shared_ptr<Errand> errand;
    };

    explicit Jobs(BackendFactory backend);

    /// Jobs run in turn. One is cancelled when its `context` is deleted.
    void run(const QString& title, QObject* context, Job job);
    /// The same, but it returns only when no job is left. The window answers input meanwhile.
    void runAndWait(const QString& title, QObject* context, Job job);
    void cancelCurrent();
    void changeBackend(BackendFactory backend);

    /// Null while there is none.
    const Entry* current() const { return entries_.empty() ? nullptr : &entries_.front(); }

signals:
    void changed();
    void failed(const QString& message);
    /// The job is tried once more, on the backend that a receiver has changed to.
    void deviceFailed(const QString& message);

private:
    void dropJobsOf(const QObject* context);
    void startCurrent(bool mayRetry);
    Entry takeCurrent();

    std::list<Entry> entries_;
    /// These two belong to the worker's thread.
    BackendFactory factory_;
    std::shared_ptr<Backend> backend_;
    Worker worker_;
};

} // namespace sortscope
