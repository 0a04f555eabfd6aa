#pragma once

#include "core/model/run.h"
#include "core/sorts/engine/inspector.h"
#include "core/sorts/engine/prober.h"

#include <deque>

namespace sortscope {

/// Gathers rows and frames, in the order that moves the timeline least.
class FrameBuilder {
public:
    FrameBuilder(Program& program, Timeline& timeline, Inspector& inspector, Prober& prober)
        : program_(program), timeline_(timeline), inspector_(inspector), prober_(prober) {}

    /// An array after a pass, with chunks if it is the array as it stands then.
    Row row(u32 pass, BufferId array, const Viewport& viewport, const Progress& progress);

    Frame frame(std::shared_ptr<const Outline> outline, u32 pass, const Viewport& viewport, Logging logging,
                const Progress& progress);

private:
    std::vector<u32> blocksToRecord(u32 pass, const Viewport& viewport, Logging logging) const;
    void fillTables(Frame& frame, const std::vector<BufferId>& ids);

    /// A summary reads the whole range, and one pass's result is the next one's input, so the last few are kept.
    struct CachedSummary {
        u32 pass;
        BufferId array;
        Viewport viewport;
        Row row;
    };

    Program& program_;
    Timeline& timeline_;
    Inspector& inspector_;
    Prober& prober_;
    std::deque<CachedSummary> summaries_;
};

} // namespace sortscope
