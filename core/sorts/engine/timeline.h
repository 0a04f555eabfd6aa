#pragma once

#include "core/sorts/plan/program.h"

#include <span>

namespace sortscope {

/// The program's buffers as they stood after one pass. Valid until the timeline next moves.
class Snapshot {
public:
    Snapshot(const Program& program, const std::vector<Allocation>* checkpoint)
        : program_(&program), checkpoint_(checkpoint) {}

    /// In the backend's memory.
    const std::byte* data(BufferId buffer) const;

private:
    const Program* program_;
    const std::vector<Allocation>* checkpoint_;
};

/// Reaches any pass, by replay from the nearest checkpoint. Most checkpoints lie on an even grid, which bounds a long
/// seek. The rest follow the cursor, which makes stepping backwards cheap.
class Timeline {
public:
    Timeline(Program& program, u64 memoryBudget);

    /// Keeps as many of the checkpoints as the new budget holds.
    void setBudget(u64 memoryBudget);

    /// Brings the program's own buffers to a pass.
    Snapshot seek(u32 pass, const Progress& progress);
    /// The same, unless a checkpoint already holds that pass.
    Snapshot view(u32 pass, const Progress& progress);

    /// Checkpoints the current pass, if there is room, because it will be wanted again.
    void remember();

    /// Lets `work` change these buffers, and then puts those that are arrays back.
    void dryRun(std::span<const BufferId> changed, const std::function<void()>& work);

private:
    /// A copy of each array, indexed by BufferId.
    using Checkpoint = std::vector<Allocation>;

    bool isOnGrid(u32 pass) const { return gridSpacing_ > 0 && pass >= firstOnGrid_ && pass % gridSpacing_ == 0; }
    u64 stateBytes() const;
    /// Whether one more checkpoint leaves as much memory spare as they all take.
    bool mayGrow() const;
    void checkpoint(u32 cursor);
    /// Takes out checkpoints off the grid until at most `kept` are left. Returns the memory of the last, if any.
    Checkpoint evictFloating(u32 kept, u32 cursor);
    void save(Checkpoint& checkpoint, std::span<const BufferId> buffers);
    void restore(const Checkpoint& checkpoint, std::span<const BufferId> buffers, u32 pass);

    Program& program_;
    std::vector<BufferId> arrays_;
    std::map<u32, Checkpoint> checkpoints_;
    Checkpoint scratch_;
    u32 lastGoal_ = 0;
    u32 firstOnGrid_ = 0;
    u32 gridSpacing_ = 0;
    u32 floatingSlots_ = 0;
};

} // namespace sortscope
