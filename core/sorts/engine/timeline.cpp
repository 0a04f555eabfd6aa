#include "core/sorts/engine/timeline.h"

#include <algorithm>

namespace sortscope {
namespace {

// More would save less time than they take to fill.
constexpr u32 mostGridSlots = 48;
constexpr u32 mostFloatingSlots = 12;
/// Except in a run of very many passes, whose arrays are small.
constexpr u32 longestReplay = 64;

/// From `least` to twice that and, if it can be, such that the finer of the two grids holds every point of the other.
u32 nestedSpacing(u32 old, u32 least) {
    if (old == 0)
        return least;
    if (old < least)
        return divideUp(least, old) * old;
    for (u32 spacing = least; spacing < 2 * least; ++spacing)
        if (old % spacing == 0)
            return spacing;
    return least;
}

} // namespace

const std::byte* Snapshot::data(BufferId buffer) const {
    const ProgramBuffer& live = program_->buffer(buffer);
    return checkpoint_ && live.isArray() ? (*checkpoint_)[buffer].data() : live.memory.data();
}

Timeline::Timeline(Program& program, u64 memoryBudget) : program_(program) {
    for (std::size_t id = 0; id < program.buffers().size(); ++id)
        if (program.buffers()[id].isArray())
            arrays_.push_back(static_cast<BufferId>(id));
    // The CPU encodes the input again as fast as it would copy it, so there pass 0 needs no slot.
    firstOnGrid_ = program.backend().info().kind == BackendKind::Cpu ? 1 : 0;
    setBudget(memoryBudget);
}

u64 Timeline::stateBytes() const {
    u64 bytes = 0;
    for (const BufferId array : arrays_)
        bytes += program_.buffer(array).memory.size();
    return bytes;
}

bool Timeline::mayGrow() const {
    // Others may have taken memory since the budget was set. Asking is slow beside a small copy.
    const u64 state = stateBytes();
    return state < 16 << 20 || program_.backend().spareBytes() >= (checkpoints_.size() + 2) * state;
}

void Timeline::setBudget(u64 memoryBudget) {
    const u64 state = stateBytes();
    u32 slots = 0;
    if (state > 0 && memoryBudget >= state) {
        // Half of what is spare is left for other runs and programs, and one slot is the scratch copy.
        const u64 spare = program_.backend().spareBytes() + checkpoints_.size() * state;
        const u64 affordable = std::min(memoryBudget, spare / 2) / state;
        const u32 useful = std::max(mostGridSlots, program_.passCount() / longestReplay) + mostFloatingSlots;
        slots = static_cast<u32>(std::min<u64>(affordable - (affordable > 1), useful));
    }
    floatingSlots_ = std::min((slots + 2) / 3, mostFloatingSlots);
    gridSpacing_ =
        slots > floatingSlots_
            ? nestedSpacing(gridSpacing_, divideUp(program_.passCount(), slots - floatingSlots_ + firstOnGrid_))
            : 0;
    evictFloating(floatingSlots_, lastGoal_);
}

Snapshot Timeline::seek(u32 pass, const Progress& progress) {
    const u32 position = program_.position();
    const bool stepsBack = lastGoal_ > pass && lastGoal_ - pass <= 2;
    lastGoal_ = pass;
    const bool canGoOn = position != none && position <= pass;
    if (auto nearest = checkpoints_.upper_bound(pass); nearest != checkpoints_.begin()) {
        --nearest;
        // Restoring costs about a pass, so it must save more than one.
        if (!canGoOn || nearest->first > position + 1)
            restore(nearest->second, arrays_, nearest->first);
    } else if (!canGoOn) {
        program_.rewind();
    }

    const u32 start = program_.position();
    // Someone who steps back will step back again: leave checkpoints at 1, 4, 16, ... passes before the goal.
    const auto isStepping = [&](u32 remaining) {
        const u32 log = ceilLog2(remaining);
        return stepsBack && remaining == 1U << log && log % 2 == 0;
    };
    for (;; program_.advance()) {
        const u32 now = program_.position();
        if (isOnGrid(now) || isStepping(pass - now))
            checkpoint(pass);
        if (now == pass)
            return {program_, nullptr};
        progress.report(now - start, pass - start);
    }
}

Snapshot Timeline::view(u32 pass, const Progress& progress) {
    const auto held = checkpoints_.find(pass);
    if (held == checkpoints_.end())
        return seek(pass, progress);
    lastGoal_ = pass;
    return {program_, &held->second};
}

void Timeline::remember() {
    if (program_.position() != none)
        checkpoint(program_.position());
}

void Timeline::dryRun(std::span<const BufferId> changed, const std::function<void()>& work) {
    const u32 position = program_.position();
    const auto held = checkpoints_.find(position);
    if (held == checkpoints_.end())
        save(scratch_, changed);
    program_.setPosition(none);
    const Checkpoint& original = held == checkpoints_.end() ? scratch_ : held->second;
    try {
        work();
    } catch (const Cancelled&) {
        restore(original, changed, position);
        throw;
    }
    restore(original, changed, position);
}

void Timeline::checkpoint(u32 cursor) {
    const u32 pass = program_.position();
    if (checkpoints_.contains(pass) || (!isOnGrid(pass) && floatingSlots_ == 0))
        return;
    Checkpoint slot = isOnGrid(pass) ? Checkpoint() : evictFloating(floatingSlots_ - 1, cursor);
    if (slot.empty() && !mayGrow())
        return;
    save(slot, arrays_);
    checkpoints_[pass] = std::move(slot);
}

Timeline::Checkpoint Timeline::evictFloating(u32 kept, u32 cursor) {
    std::vector<u32> floating;
    for (const auto& held : checkpoints_)
        if (!isOnGrid(held.first))
            floating.push_back(held.first);
    // Going forwards is cheap, so those beyond the cursor's next pass go first, and then the farthest behind it.
    std::ranges::sort(floating, {}, [&](u32 other) { return other > cursor + 1 ? other + 1 : cursor + 1 - other; });
    Checkpoint last;
    for (; floating.size() > kept; floating.pop_back())
        last = std::move(checkpoints_.extract(floating.back()).mapped());
    return last;
}

void Timeline::save(Checkpoint& checkpoint, std::span<const BufferId> buffers) {
    checkpoint.resize(program_.buffers().size());
    for (const BufferId id : buffers) {
        if (const ProgramBuffer& buffer = program_.buffer(id); buffer.isArray()) {
            checkpoint[id].reserve(program_.backend(), buffer.memory.size());
            program_.backend().copy(checkpoint[id].data(), buffer.memory.data(), buffer.memory.size());
        }
    }
}

void Timeline::restore(const Checkpoint& checkpoint, std::span<const BufferId> buffers, u32 pass) {
    program_.setPosition(none);
    for (const BufferId id : buffers)
        if (const ProgramBuffer& buffer = program_.buffer(id); buffer.isArray())
            program_.backend().copy(buffer.memory.data(), checkpoint[id].data(), buffer.memory.size());
    program_.setPosition(pass);
}

} // namespace sortscope
