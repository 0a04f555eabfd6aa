#include "emulator/runtime/races.h"

#include "emulator/runtime/log.h"
#include "emulator/runtime/streams.h"

#include <unordered_map>

namespace sortscope::emulated {
namespace {

struct Fence {
    /// It publishes the accesses before this time.
    u32 covers = 0;
    u32 clock = 0;
};

/// In their order: of each thread, and of each block for what came before its last barrier.
std::unordered_map<u64, std::vector<Fence>> fences;

u64 fenceKey(u32 block, u32 thread) {
    return u64{block} << 32 | thread;
}

constexpr u16 strong = Touch::Atomic | Touch::Volatile;

/// Which flag led from the one thread to the other is not checked, so that a right handover never raises an alarm.
[[gnu::noinline]] bool isHandedOver(const Touch& earlier) {
    for (const u32 thread : {earlier.thread(), none}) {
        const auto found = fences.find(fenceKey(earlier.block, thread));
        if (found == fences.end())
            continue;
        // The flag itself is written after the fence.
        const auto fence =
            std::ranges::upper_bound(found->second, earlier.is(strong) ? 0 : earlier.clock, {}, &Fence::covers);
        if (fence != found->second.end() && fence->clock <= machine.thread->acquired)
            return true;
    }
    return false;
}

inline bool isUnordered(const Touch& earlier, const Array& array) {
    if (earlier.clock < machine.orderedBefore)
        return machine.overlapsStreams && !array.isShared() && overlapsLaunch(earlier.clock);
    const Thread& thread = *machine.thread;
    if (earlier.block == machine.block->number) {
        const u32 other = earlier.thread();
        if (other == thread.number || earlier.clock < machine.block->lastBarrier)
            return false;
        if (other / hardwareWarp == thread.number / hardwareWarp &&
            earlier.clock < greater(machine.warp->metAt, thread.metAt[other % hardwareWarp]))
            return false;
    } else if (array.isShared()) {
        // The block before had this memory.
        return false;
    }
    return thread.acquired == 0 || !isHandedOver(earlier);
}

[[gnu::noinline]] void reportRace(const Array& array, u32 offset, const Touch& earlier, bool wasStore, const Touch& now,
                                  bool isStore) {
    // Threads talk through atomics and flags.
    if (earlier.is(strong) && now.is(strong) &&
        (earlier.is(Touch::Atomic | Touch::Signal) || now.is(Touch::Atomic | Touch::Signal)))
        return;
    const Cause cause = (isStore ? now : earlier).is(Touch::Unchanged) ? Cause::HarmlessRace
                        : earlier.clock < machine.orderedBefore        ? Cause::StreamRace
                                                                       : Cause::Race;
    machine.sawRace |= cause == Cause::Race;
    report({.cause = cause,
            .party = currentParty(isStore),
            .other = {program.sites[earlier.site].record.line, earlier.block, earlier.thread(), wasStore},
            .array = array.record.number,
            .offset = offset});
}

[[gnu::noinline]] void refineHistory(Storage& storage, u32 bytes, u32 shift) {
    Zeroed<CellHistory> finer((bytes >> shift) + 1);
    if (storage.history.get() != nullptr)
        for (u32 cell = 0; cell < divideUp(bytes, 1U << shift); ++cell)
            if (const CellHistory& old = storage.history[cell >> (storage.historyShift - shift)];
                old.store.clock != 0 || old.loads[0].clock != 0)
                finer[cell] = old;
    storage.history = std::move(finer);
    storage.historyShift = shift;
}

} // namespace

template <bool IsStore>
void checkRaces(Array& array, u32 offset, u32 bytes, u32 site, u16 flags) {
    Storage& storage = *array.storage;
    if (const u32 shift = std::countr_zero(offset | bytes); shift < storage.historyShift || !storage.history.get())
        refineHistory(storage, array.bytes, shift);
    Thread& thread = *machine.thread;
    const Touch now{machine.clock, machine.block->number, static_cast<u16>(site),
                    static_cast<u16>(thread.number | flags)};
    const u32 shift = storage.historyShift;
    for (u32 index = offset >> shift; index < (offset + bytes) >> shift; ++index) {
        CellHistory& cell = storage.history[index];
        const bool racesStore = isUnordered(cell.store, array);
        if (racesStore)
            reportRace(array, index << shift, cell.store, true, now, IsStore);
        if constexpr (IsStore) {
            for (const Touch& load : cell.loads)
                if (isUnordered(load, array))
                    reportRace(array, index << shift, load, false, now, true);
            // A later load would still race with the store that made the change.
            const bool hidesChange = racesStore && !cell.store.is(Touch::Unchanged);
            cell.store = now;
            if (hidesChange)
                cell.store.threadAndFlags &= ~Touch::Unchanged;
        } else {
            cell.loads[isUnordered(cell.loads[0], array)] = now;
            if (now.is(strong) && cell.store.is(strong))
                thread.acquired = greater(thread.acquired, cell.store.clock);
        }
    }
}

template void checkRaces<false>(Array&, u32, u32, u32, u16);
template void checkRaces<true>(Array&, u32, u32, u32, u16);

void noteFence() {
    const u32 clock = ++machine.clock;
    const Block& block = *machine.block;
    machine.thread->hasFenced = true;
    fences[fenceKey(block.number, machine.thread->number)].push_back({clock, clock});
    std::vector<Fence>& ofBlock = fences[fenceKey(block.number, none)];
    // A warp that has met hands over through one of its lanes, as a block does.
    const u32 covers = greater(block.lastBarrier, machine.warp->metAt);
    if (ofBlock.empty() || ofBlock.back().covers < covers)
        ofBlock.push_back({covers, clock});
}

void forgetFences() {
    if (!fences.empty())
        fences = {};
}

} // namespace sortscope::emulated
