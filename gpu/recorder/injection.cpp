// The library that the driver loads into a user's process, since CUDA_INJECTION64_PATH names it. It prints nothing, and
// whatever goes wrong only ends the recording.

#include "gpu/recorder/kernel_clock.h"
#include "gpu/recorder/watcher.h"

#include <unistd.h>

#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <mutex>

namespace sortscope::watched {
namespace {

enum class Role : u8 {
    None,
    Launch,
    LaunchEx,
    CooperativeLaunch,
    GraphLaunch,
    Copy,
    SetBytes,
    SetWords,
    BeginCapture,
    EndCapture,
    /// No memory may go while a survey reads it.
    Free,
};

/// The variants of a function for other streams and versions have the same leading parameters.
Role roleOf(std::string_view function) {
    function = function.substr(0, function.find('_'));
    if (function.ends_with("Async"))
        function.remove_suffix(std::strlen("Async"));
    using enum Role;
    static const std::map<std::string_view, Role> roles = {{"cuLaunchKernel", Launch},
                                                           {"cuLaunchKernelEx", LaunchEx},
                                                           {"cuLaunchCooperativeKernel", CooperativeLaunch},
                                                           {"cuGraphLaunch", GraphLaunch},
                                                           {"cuMemcpy", Copy},
                                                           {"cuMemcpyHtoD", Copy},
                                                           {"cuMemcpyDtoH", Copy},
                                                           {"cuMemcpyDtoD", Copy},
                                                           {"cuMemsetD8", SetBytes},
                                                           {"cuMemsetD32", SetWords},
                                                           {"cuStreamBeginCapture", BeginCapture},
                                                           {"cuStreamBeginCaptureToGraph", BeginCapture},
                                                           {"cuStreamEndCapture", EndCapture},
                                                           {"cuMemFree", Free},
                                                           {"cuMemFreeHost", Free},
                                                           {"cuMemHostUnregister", Free},
                                                           {"cuMemUnmap", Free},
                                                           {"cuMemPoolTrimTo", Free},
                                                           {"cuIpcCloseMemHandle", Free},
                                                           {"cuModuleUnload", Free},
                                                           {"cuLibraryUnload", Free}};
    const auto found = roles.find(function);
    return found == roles.end() ? None : found->second;
}

template <class Parameters>
Parameters parametersAs(const CUpti_CallbackData& data) {
    Parameters parameters;
    std::memcpy(&parameters, data.functionParams, sizeof parameters);
    return parameters;
}

LaunchCall launchCallOf(Role role, const CUpti_CallbackData& data) {
    LaunchCall call{data.context, data.contextUid, data.correlationId};
    const auto take = [&](const auto& launch, const auto& shape) {
        call.function = launch.f;
        call.symbol = data.symbolName ? data.symbolName : "";
        call.grid = {shape.gridDimX, shape.gridDimY, shape.gridDimZ};
        call.block = {shape.blockDimX, shape.blockDimY, shape.blockDimZ};
        call.sharedBytes = shape.sharedMemBytes;
        call.stream = shape.hStream;
        call.parameters = launch.kernelParams;
        if constexpr (requires { launch.extra; })
            call.extra = launch.extra;
    };
    if (role == Role::Launch) {
        const auto launch = parametersAs<cuLaunchKernel_params>(data);
        take(launch, launch);
    } else if (role == Role::CooperativeLaunch) {
        const auto launch = parametersAs<cuLaunchCooperativeKernel_params>(data);
        take(launch, launch);
    } else if (role == Role::LaunchEx) {
        const auto launch = parametersAs<cuLaunchKernelEx_params>(data);
        take(launch, launch.config ? *launch.config : CUlaunchConfig());
    } else {
        call.stream = parametersAs<cuGraphLaunch_params>(data).hStream;
    }
    return call;
}

CopyRecord copyOf(Role role, const CUpti_CallbackData& data) {
    static_assert(offsetof(cuMemsetD8_v2_params, N) == offsetof(cuMemcpy_params, ByteCount) &&
                  offsetof(cuMemsetD32_v2_params, N) == offsetof(cuMemcpy_params, ByteCount) &&
                  offsetof(cuMemcpyHtoD_v2_params, srcHost) == offsetof(cuMemcpy_params, src) &&
                  offsetof(cuMemcpyDtoH_v2_params, srcDevice) == offsetof(cuMemcpy_params, src));
    const auto copy = parametersAs<cuMemcpy_params>(data);
    return {copy.dst, role == Role::Copy ? copy.src : 0, copy.ByteCount * (role == Role::SetWords ? 4 : 1)};
}

class Injection {
public:
    Injection(const char* folder, const char* kernel) : log_(folder), watcher_(log_, kernel ? kernel : "") {
        guarded([&] {
            CUpti_SubscriberHandle subscriber = nullptr;
            check(cuptiSubscribe(&subscriber, onCall, this));
            for (CUpti_CallbackId id = 1; id < roles_.size(); ++id) {
                const char* name = nullptr;
                if (cuptiGetCallbackName(CUPTI_CB_DOMAIN_DRIVER_API, id, &name) == CUPTI_SUCCESS && name)
                    roles_[id] = roleOf(name);
                if (roles_[id] != Role::None)
                    check(cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, id));
            }
            startKernelClock();
        });
    }

private:
    static void CUPTIAPI onCall(void* self, CUpti_CallbackDomain /*domain*/, CUpti_CallbackId id, const void* data) {
        auto& injection = *static_cast<Injection*>(self);
        // A child of fork() has no side thread.
        if (!SideThread::isCurrent() && getpid() == injection.process_ && id < injection.roles_.size())
            injection.watch(injection.roles_[id], *static_cast<const CUpti_CallbackData*>(data));
    }

    /// Launches and frees hold the lock from their entry to their exit.
    void watch(Role role, const CUpti_CallbackData& data) {
        const bool isLaunch = role >= Role::Launch && role <= Role::GraphLaunch;
        const bool holdsLock = isLaunch || role == Role::Free || role == Role::BeginCapture;
        u64& isLocked = *data.correlationData;
        if (data.callbackSite == CUPTI_API_ENTER) {
            isLocked = holdsLock && lock();
            if (isLocked && isLaunch)
                guarded([&] { watcher_.beforeLaunch(launchCallOf(role, data)); });
            return;
        }
        const bool hasWorked = *static_cast<const CUresult*>(data.functionReturnValue) == CUDA_SUCCESS;
        const bool isHeld = holdsLock ? isLocked != 0 : lock();
        if (isLaunch && hasWorked && (!isHeld || isStopped_))
            ++std::atomic_ref(log_.header().launches);
        if (!isHeld)
            return;
        guarded([&] {
            if (isLaunch)
                watcher_.afterLaunch(hasWorked);
            else if (role == Role::BeginCapture && hasWorked)
                watcher_.beginCapture(parametersAs<cuStreamBeginCapture_params>(data).hStream);
            else if (role == Role::EndCapture)
                watcher_.endCapture(parametersAs<cuStreamEndCapture_params>(data).hStream);
            else if (role >= Role::Copy && role <= Role::SetWords && hasWorked)
                watcher_.afterCopy(copyOf(role, data));
        });
        mutex_.unlock();
    }

    bool lock() {
        if (isStopped_)
            return false;
        if (mutex_.try_lock_for(std::chrono::seconds(2 * patienceSeconds)))
            return true;
        stop({Stop::Waited});
        return false;
    }

    template <class Work>
    void guarded(Work work) {
        try {
            if (!isStopped_)
                work();
        } catch (const Failure& failure) {
            stop(failure);
        } catch (const std::exception& error) {
            stop({Stop::Failed, error.what()});
        }
    }

    void stop(const Failure& failure) {
        if (isStopped_.exchange(true))
            return;
        Header& header = log_.header();
        failure.text.copy(header.failure.data(), header.failure.size() - 1);
        header.stop = failure.stop;
    }

    const pid_t process_ = getpid();
    LogFile log_;
    Watcher watcher_;
    std::array<Role, CUPTI_DRIVER_TRACE_CBID_SIZE> roles_{};
    std::recursive_timed_mutex mutex_;
    std::atomic<bool> isStopped_ = false;
};

} // namespace
} // namespace sortscope::watched

/// The driver calls it once, from cuInit().
extern "C" __attribute__((visibility("default"))) int
InitializeInjection() try { // NOLINT(readability-identifier-naming)
    using namespace sortscope::watched;
    // It is never destroyed, since the program may use CUDA until its very end.
    if (const char* folder = std::getenv(folderVariable)) [[maybe_unused]]
        static const auto* const injection = new Injection(folder, std::getenv(kernelVariable));
    return 1;
} catch (...) {
    return 1;
}
