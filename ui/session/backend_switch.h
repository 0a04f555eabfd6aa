#pragma once

#include "core/bench/baseline.h"
#include "ui/session/run_keeper.h"
#include "ui/session/worker.h"

namespace sortscope {

class Jobs;
class Session;

struct BackendPlan {
    /// Draws the first picture.
    BackendFactory first = openCpuBackend;
    /// May be slow, and may throw DeviceError. Without it the window offers no GPU.
    BackendFactory gpu;
    /// The GPU starts in the background, and then takes over.
    bool handOver = false;
    /// What the size sweep holds our sorts against on the GPU.
    BaselineMaker gpuBaselines = nullptr;
};

/// Moves the window from one backend to the other, at the same position: to the GPU once that has started, and back to
/// the CPU if it fails.
class BackendSwitch : public QObject {
    Q_OBJECT

public:
    enum class State : u8 { Steady, GpuStarting, GpuMissing, GpuFailed };

    BackendSwitch(const BackendPlan& plan, Session& session, Jobs& jobs);

    void useGpu();
    void useCpu();

    bool offersGpu() const { return static_cast<bool>(gpu_); }
    State state() const { return state_; }
    /// Why the GPU is missing, or how it failed.
    const QString& reason() const { return reason_; }

signals:
    void changed();
    void fellBack(const QString& message);

private:
    void fallBack(const QString& reason);
    void enter(State state, const QString& reason = {});

    BackendFactory gpu_;
    Session& session_;
    Jobs& jobs_;
    State state_ = State::Steady;
    QString reason_;
    std::shared_ptr<JobState> starting_;
    Worker starter_;
};

} // namespace sortscope
