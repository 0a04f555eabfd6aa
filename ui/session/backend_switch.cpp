#include "ui/session/backend_switch.h"

#include "ui/session/jobs.h"
#include "ui/session/session.h"

namespace sortscope {

BackendSwitch::BackendSwitch(const BackendPlan& plan, Session& session, Jobs& jobs)
    : gpu_(plan.gpu), session_(session), jobs_(jobs) {
    connect(&session, &Session::deviceFailed, this, &BackendSwitch::fallBack);
    connect(&jobs, &Jobs::deviceFailed, this, &BackendSwitch::fallBack);
    if (plan.handOver)
        QTimer::singleShot(0, this, &BackendSwitch::useGpu);
}

void BackendSwitch::useGpu() {
    if (!gpu_ || state_ == State::GpuStarting)
        return;
    enter(State::GpuStarting);
    starting_ = starter_.post(
        [this](const Progress&) -> Worker::Reply {
            return [this, started = gpu_()] {
                session_.changeBackend([started] { return started; });
                jobs_.changeBackend(gpu_);
                enter(State::Steady);
            };
        },
        [this](const Failure& failure) { enter(State::GpuMissing, failure.message); });
}

void BackendSwitch::useCpu() {
    if (starting_)
        starting_->cancelled = true;
    session_.changeBackend(openCpuBackend);
    jobs_.changeBackend(openCpuBackend);
    enter(State::Steady);
}

void BackendSwitch::fallBack(const QString& reason) {
    useCpu();
    enter(State::GpuFailed, reason);
    emit fellBack(tr("The GPU failed, so the CPU goes on from the same position. (%1)").arg(reason));
}

void BackendSwitch::enter(State state, const QString& reason) {
    state_ = state;
    reason_ = reason;
    emit changed();
}

} // namespace sortscope
