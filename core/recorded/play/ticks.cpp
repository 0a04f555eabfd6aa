#include "core/recorded/play/ticks.h"

#include "core/model/replay.h"
#include "core/model/request_cost.h"

#include <algorithm>
#include <unordered_map>

namespace sortscope {
namespace {

/// The lanes of one shuffle are logged side by side, from the lowest up. Returns where they end.
u32 playShuffle(std::span<const Access> accesses, u32 first, LaunchClock& clock) {
    const u32 warp = accesses[first].thread / hardwareWarp;
    u32 lanes = 0;
    u32 end = first;
    for (; end < accesses.size() && accesses[end].kind == AccessKind::Shuffle &&
           accesses[end].block == accesses[first].block && accesses[end].thread / hardwareWarp == warp &&
           (end == first || accesses[end].thread > accesses[end - 1].thread);
         ++end)
        lanes |= 1U << accesses[end].thread % hardwareWarp;
    clock.meet(warp, lanes);
    for (u32 number = first; number < end; ++number)
        clock.access(accesses[number].thread);
    return end;
}

/// The uses of one cell so far in a step.
struct CellUses {
    u32 lastRead = 0;
    u32 lastWrite = 0;
    std::optional<u64> writer;
};

void addTicksOfStep(Frame& frame, Step& step, std::span<const EventTiming> timings) {
    std::unordered_map<u64, u32> ticksTaken;
    std::unordered_map<u64, CellUses> cells;
    for (u32 number = step.events.begin; number < step.events.end; ++number) {
        Event& event = frame.events[number];
        const EventTiming timing = timings[number];
        const u64 thread = u64{event.block} << 32 | event.thread;
        u32& taken = ticksTaken[thread];
        const u32 own = timing.takesTick ? taken : greater(taken, 1) - 1;
        const bool writes = event.kind == EventKind::Store || exchanges(event) || timing.isAtomic;
        const auto forEachCell = [&](auto visit) {
            if (writes || event.kind == EventKind::Load)
                visit(cells[u64{event.buffer} << 32 | event.index]);
            if (exchanges(event))
                visit(cells[u64{event.buffer} << 32 | event.other]);
        };
        event.tick = own;
        forEachCell([&](const CellUses& cell) {
            // Atomics on one cell may share a tick, within which events keep their order.
            const bool followsAnother = cell.writer && *cell.writer != thread && !timing.isAtomic;
            event.tick = std::max({event.tick, cell.lastWrite + followsAnother, writes ? cell.lastRead : 0});
        });
        forEachCell([&](CellUses& cell) {
            if (writes)
                cell = {event.tick, event.tick, thread};
            cell.lastRead = greater(cell.lastRead, event.tick);
        });
        step.holdsThreadsBack |= event.tick > own;
        if (timing.takesTick || event.tick > own)
            taken = event.tick + 1;
    }
}

} // namespace

void playOnClock(const Capture& capture, const CapturedLaunch& launch, LaunchClock& clock) {
    const std::span accesses = std::span(capture.accesses).subspan(launch.accesses.begin, launch.accesses.size());
    // Blocks take turns in the log. Here each stretch of it is put with the others of its block.
    struct Turn {
        u32 gridBarriers;
        u32 block;
        Range accesses;
    };
    std::vector<Turn> turns;
    std::unordered_map<u32, u32> gridBarriers;
    for (u32 number = 0; number < accesses.size(); ++number) {
        const u32 block = accesses[number].block;
        if (turns.empty() || turns.back().block != block || accesses[number - 1].kind == AccessKind::GridBarrier)
            turns.push_back({gridBarriers[block], block, {number, number}});
        ++turns.back().accesses.end;
        if (accesses[number].kind == AccessKind::GridBarrier)
            ++gridBarriers[block];
    }
    const auto place = [](const Turn& turn) { return std::pair(turn.gridBarriers, turn.block); };
    std::ranges::stable_sort(turns, {}, place);

    for (auto turn = turns.begin(); turn != turns.end(); ++turn) {
        if (turn != turns.begin() && turn->gridBarriers != turn[-1].gridBarriers)
            clock.gridBarrier();
        if (turn == turns.begin() || place(*turn) != place(turn[-1]))
            clock.beginBlock(turn->block);
        for (u32 number = turn->accesses.begin; number < turn->accesses.end; ++number) {
            const Access& access = accesses[number];
            if (access.kind == AccessKind::Shuffle)
                number = playShuffle(accesses, number, clock) - 1;
            else if (takesTick(access))
                clock.access(access.thread);
            else if (access.kind == AccessKind::WarpBarrier)
                clock.meet(access.thread / hardwareWarp, static_cast<u32>(access.value));
            else if (access.kind == AccessKind::Barrier)
                clock.barrier();
        }
        if (turn + 1 == turns.end() || place(*turn) != place(turn[1]))
            clock.endBlock();
    }
}

void addTicks(Frame& frame, std::span<const EventTiming> timings) {
    for (Step& step : frame.steps)
        addTicksOfStep(frame, step, timings);
    listTicks(frame);
}

} // namespace sortscope
