#pragma once

#include "core/model/run.h"
#include "core/sorts/engine/inspector.h"
#include "core/sorts/engine/prober.h"
#include "core/sorts/engine/recent_results.h"

#include <tuple>

namespace sortscope {

/// Gathers rows and frames, in the order that moves the timeline least.
class FrameBuilder {
public:
    FrameBuilder(Program& program, Timeline& timeline, Inspector& inspector, Prober& prober)
        : program_(program), timeline_(timeline), inspector_(inspector), prober_(prober) {}

    /// It keeps results in the host's memory, up to a small share of the budget for checkpoints.
    void setBudget(u64 memoryBudget);

    /// An array after a pass, with chunks if it is the array as it stands then.
    Row row(u32 pass, BufferId array, const Viewport& viewport, const Progress& progress);

    Frame frame(std::shared_ptr<const Outline> outline, u32 pass, const Viewport& viewport, Logging logging,
                const Progress& progress);

private:
    std::vector<u32> blocksToRecord(u32 pass, const Viewport& viewport, Logging logging) const;
    void fillTables(Frame& frame, const std::vector<BufferId>& ids);
    ProbeLog record(u32 pass, const std::vector<u32>& blocks, Range window, const Progress& progress);

    Program& program_;
    Timeline& timeline_;
    Inspector& inspector_;
    Prober& prober_;
    /// With these, a pass that has been shown comes back without a seek.
    RecentResults<std::tuple<u32, BufferId, Viewport>, Row> rows_;
    RecentResults<std::tuple<u32, std::vector<u32>, Range>, ProbeLog> logs_;
};

} // namespace sortscope
