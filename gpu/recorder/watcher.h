#pragma once

#include "gpu/recorder/side_thread.h"
#include "gpu/recorder/surveyor.h"

namespace sortscope::watched {

/// A call of the driver that launches a kernel or a graph.
struct LaunchCall {
    CUcontext context = nullptr;
    u32 contextNumber = 0;
    u32 correlation = 0;
    /// Null for a graph.
    CUfunction function = nullptr;
    const char* symbol = "";
    std::array<u32, 3> grid = {1, 1, 1};
    std::array<u32, 3> block = {1, 1, 1};
    u32 sharedBytes = 0;
    CUstream stream = nullptr;
    void** parameters = nullptr;
    void** extra = nullptr;
};

/// Chooses which launches to follow, and logs device memory on both sides of them. One thread calls it at a time.
/// Every call may throw Failure.
class Watcher {
public:
    /// With a `kernel`, only launches whose symbols contain it are followed.
    Watcher(LogFile& log, std::string kernel) : log_(log), surveyor_(log), kernel_(std::move(kernel)) {}

    void beforeLaunch(const LaunchCall& call);
    void afterLaunch(bool hasStarted);
    void afterCopy(const CopyRecord& copy);
    /// While a stream is captured into a graph its launches do not run, and waiting for the GPU would spoil the
    /// capture.
    void beginCapture(CUstream stream) { captured_.push_back(stream); }
    void endCapture(CUstream stream);

private:
    enum class Plan : u8 { Skip, Captured, OtherDevice, Follow };

    Plan planFor(const LaunchCall& call);
    bool isOnOwnDevice(const LaunchCall& call);
    void waitForDevice(const char* doing);

    LogFile& log_;
    Surveyor surveyor_;
    SideThread side_;
    std::string kernel_;
    std::map<u32, CUdevice> devices_;
    std::optional<CUdevice> ownDevice_;
    std::vector<CUstream> captured_;

    LaunchCall call_;
    Plan plan_ = Plan::Skip;
    bool isNamed_ = false;
    std::string parameters_;
    u64 bytesBefore_ = 0;

    u64 skipped_ = 0;
    u32 followed_ = 0;
    u32 copies_ = 0;
    u32 others_ = 0;
    u64 otherBytes_ = 0;
    u32 sinceNamed_ = none;
};

} // namespace sortscope::watched
