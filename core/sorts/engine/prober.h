#pragma once

#include "core/model/clock.h"
#include "core/sorts/engine/timeline.h"

#include <typeindex>
#include <unordered_map>

namespace sortscope {

/// What some blocks of a launch logged. Buffers are still named by their BufferId.
struct ProbeLog {
    /// By step, block, part and thread: the same order on every backend.
    std::vector<Event> events;
    std::vector<MergeSplit> splits;
    /// By block, then steps before buffers, then in order.
    std::vector<Announcement> announcements;
};

/// Runs passes again with the probe listening. Each call leaves the program just before the pass, as it found it.
class Prober {
public:
    Prober(Program& program, Timeline& timeline) : program_(program), timeline_(timeline) {}

    /// Runs only these blocks, and undoes their stores.
    ProbeLog record(u32 pass, const std::vector<u32>& blocks, Range window, const Progress& progress);

    /// The comparators of all blocks, with indices into the array.
    std::vector<Event> comparators(u32 pass, const Progress& progress);

    /// Adds up what all blocks do, and tells the clock of it.
    Tally count(u32 pass, LaunchClock& clock, const Progress& progress);

private:
    enum LogIndex : u32 { Events, Splits, Announcements, Overwrites, LogCount };

    /// Returns nothing, having made more room, if a log overflowed.
    std::optional<ProbeLog> tryLogging(u32 pass, const std::vector<u32>& blocks, Recorder recorder);
    /// Stops early, with Tally::StepsNeeded set, where a block has more steps than that.
    Tally tryCounting(const Launch& launch, u32 stepRoom, LaunchClock& clock, const Progress& progress);
    template <class T>
    Log<T> openLog(LogIndex index);
    /// For a launch that stores too much to be undone cell by cell.
    ProbeLog logInDryRun(u32 pass, const std::vector<u32>& blocks, Recorder recorder, const Progress& progress);
    void undo(std::vector<Overwrite> overwrites);

    Program& program_;
    Timeline& timeline_;
    Allocation logs_[LogCount];
    u32 capacities_[LogCount] = {};
    Allocation counts_;
    Allocation blocks_;
    Allocation counted_;
    /// By kernel: the most steps that a block has needed.
    std::unordered_map<std::type_index, u32> stepRooms_;
    /// By kernel: the blocks that are counted at a time.
    std::unordered_map<std::type_index, u32> slices_;
};

} // namespace sortscope
