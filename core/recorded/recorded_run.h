#pragma once

#include "core/model/run.h"
#include "core/recorded/rows.h"

namespace sortscope {

/// The arrays that some other program went through. Immutable, so that any number of runs can share it.
struct Recording {
    struct Pass {
        /// One element for each of the outline's `length` cells, or `none` where it is not known. None is there twice.
        std::vector<u32> cells;
        /// See Row::differences.
        std::vector<u32> differences;
    };

    std::shared_ptr<const Outline> outline;
    /// One for each of the outline's passes.
    std::vector<Pass> passes;
};

/// Plays a recording. It launches nothing, so it needs no backend and has no times.
class RecordedRun final : public Run {
public:
    explicit RecordedRun(std::shared_ptr<const Recording> recording)
        : recording_(std::move(recording)), metrics_(recording_->passes.size()), rows_(recording_->outline) {}

    const std::shared_ptr<const Outline>& outline() const override { return recording_->outline; }
    Row row(u32 pass, const Viewport& viewport = Viewport::everything(), const Progress& progress = {}) override;
    Frame frame(u32 pass, const Viewport& viewport, Logging logging = Logging::InView,
                const Progress& progress = {}) override;
    u32 locate(u32 pass, u32 origin, const Progress& progress = {}) override;
    const std::vector<PassMetrics>& metrics() const override { return metrics_; }

private:
    std::shared_ptr<const Recording> recording_;
    std::vector<PassMetrics> metrics_;
    RowMaker rows_;
};

RunOpener recordedRun(Recording recording);

} // namespace sortscope
