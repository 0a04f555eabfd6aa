#pragma once

#include "core/base/ints.h"
#include "core/model/backend.h"

#include <memory>
#include <optional>
#include <vector>

namespace sortscope {

/// What the probe counted over all the blocks of a pass. The same on every backend.
struct Counts {
    u64 comparisons = 0;
    u64 swaps = 0;
    /// Two for each swap, or, for a pass that merges or scatters, the elements that it writes to global memory.
    u64 moves = 0;
    /// Loaded from and stored to global memory.
    u64 globalBytes = 0;
    /// Threads that touched an element or a table.
    u64 activeThreads = 0;
    /// The most barriers that any block passed.
    u64 steps = 0;
    /// The disorder that remains: neighbours that are out of order after the pass.
    u64 descents = 0;
    /// On the modelled clock of clock.h: the busy ticks of all threads, and the ticks from the start to the end.
    u64 work = 0;
    u64 span = 0;

    bool operator==(const Counts&) const = default;
};

struct LaunchSchedule;

/// Each is absent until it has been measured.
struct PassMetrics {
    /// The launch alone, with no probe and no copy, on the run's backend.
    std::optional<double> kernelMs;
    /// Copying the whole array back from a GPU. The CPU backend copies nothing back.
    std::optional<double> copyMs;
    std::optional<Counts> counts;
    /// Every pass that has counts has one.
    std::shared_ptr<const LaunchSchedule> schedule;
};

struct RecordedPass {
    std::optional<double> kernelMs;
    std::optional<double> copyMs;
    /// Of the origins after the pass.
    u64 checksum = 0;

    bool operator==(const RecordedPass&) const = default;
};

/// What a run did on the machine where its lesson was made. Its times must be shown as recorded, with their device.
struct RecordedTimes {
    BackendInfo backend;
    /// One for each pass, from pass 0.
    std::vector<RecordedPass> passes;
};

} // namespace sortscope
