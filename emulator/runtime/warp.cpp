#include "emulator/runtime/warp.h"

#include "emulator/runtime/fibers.h"
#include "emulator/runtime/log.h"
#include "emulator/runtime/requests.h"

namespace sortscope::emulated {
namespace {

void passWarpBarrier(Warp& warp, u32 group) {
    const u32 clock = ++machine.clock;
    const Thread& first = warp.lanes[std::countr_zero(group)];
    if (accessLog.isOn)
        logAccess({.value = group,
                   .thread = first.number,
                   .site = static_cast<u16>(first.site),
                   .kind = AccessKind::WarpBarrier});
    u32 acquired = 0;
    forEachLane(group, [&](u32 lane) { acquired = greater(acquired, warp.lanes[lane].acquired); });
    forEachLane(group, [&](u32 lane) { warp.lanes[lane].acquired = acquired; });
    if (group == warp.alive) {
        warp.metAt = clock;
        return;
    }
    // What one of them knew to be done, all of them now know.
    std::array<u32, hardwareWarp> metAt{};
    forEachLane(group, [&](u32 lane) {
        std::ranges::transform(metAt, warp.lanes[lane].metAt, metAt.begin(), std::ranges::max);
        metAt[lane] = clock;
    });
    forEachLane(group, [&](u32 lane) { warp.lanes[lane].metAt = metAt; });
}

void exchange(Warp& warp, u32 group) {
    forEachLane(group, [&](u32 lane) {
        Thread& thread = warp.lanes[lane];
        // What a lane that takes no part would give is not defined.
        if ((group >> thread.fromLane & 1) == 0)
            thread.fromLane = lane;
        thread.offeredTag = !accessLog.isOn ? 0
                                            : logAccess({.value = thread.offered,
                                                         .source = thread.offeredTag - 1,
                                                         .offset = warp.lanes[thread.fromLane].number,
                                                         .thread = thread.number,
                                                         .site = static_cast<u16>(thread.site),
                                                         .kind = AccessKind::Shuffle,
                                                         .bytes = thread.bytes});
    });
    forEachLane(group, [&](u32 lane) {
        Thread& thread = warp.lanes[lane];
        thread.received = warp.lanes[thread.fromLane].offered;
        thread.receivedTag = warp.lanes[thread.fromLane].offeredTag;
    });
}

void holdMeeting(Warp& warp, u32 group) {
    const Meeting meeting = warp.lanes[std::countr_zero(group)].meeting;
    if (meeting == Meeting::Barrier) {
        passWarpBarrier(warp, group);
    } else if (meeting == Meeting::Shuffle) {
        exchange(warp, group);
    } else {
        u32 votes = 0;
        forEachLane(group, [&](u32 lane) { votes |= u32{warp.lanes[lane].offered != 0} << lane; });
        forEachLane(group, [&](u32 lane) {
            Thread& thread = warp.lanes[lane];
            thread.received = meeting == Meeting::Ballot ? votes : group;
            if (meeting == Meeting::Gather)
                forEachLane(group, [&](u32 other) { thread.gathered[other] = warp.lanes[other].offered; });
        });
    }
    if (group == warp.alive)
        priceRequests();
    ++__sortscope_progress;
    warp.atMeeting &= ~group;
    warp.ready |= group;
}

/// The waiting lanes that this one can meet.
u32 partnersOf(const Warp& warp, const Thread& thread) {
    u32 partners = 0;
    forEachLane(warp.atMeeting & thread.mask, [&](u32 lane) {
        const Thread& other = warp.lanes[lane];
        partners |= u32{other.meeting == thread.meeting && ((other.mask ^ thread.mask) & warp.alive) == 0} << lane;
    });
    return partners;
}

void holdMeetings(Warp& warp) {
    for (u32 waiting = warp.atMeeting; waiting != 0;) {
        const Thread& first = warp.lanes[std::countr_zero(waiting)];
        const u32 partners = partnersOf(warp, first);
        waiting &= ~partners;
        if (partners == (first.mask & warp.alive))
            holdMeeting(warp, partners);
    }
}

void releaseHindmost(Warp& warp) {
    const auto place = [&](u32 lane) { return std::pair(warp.lanes[lane].frame, warp.lanes[lane].site); };
    auto hindmost = place(std::countr_zero(warp.inStep));
    forEachLane(warp.inStep, [&](u32 lane) { hindmost = std::min(hindmost, place(lane)); });
    forEachLane(warp.inStep, [&](u32 lane) { warp.ready |= u32{place(lane) == hindmost} << lane; });
    forEachLane(warp.ready, [&](u32 lane) { warp.lanes[lane].received = warp.ready; });
    warp.inStep &= ~warp.ready;
}

u64 meet(Meeting meeting, u32 mask, u64 offered) {
    Thread* const thread = machine.thread;
    if (thread == nullptr)
        return offered;
    thread->meeting = meeting;
    thread->mask = mask | thread->bit();
    thread->offered = offered;
    waitIn(&Warp::atMeeting);
    __sortscope_tag = meeting == Meeting::Shuffle ? thread->receivedTag : 0;
    return thread->received;
}

} // namespace

bool runWarp(Warp& warp) {
    if (warp.parkedAt != machine.changes)
        warp.ready |= std::exchange(warp.stuck, 0) | std::exchange(warp.polling, 0);
    if (warp.ready == 0)
        return false;
    machine.warp = &warp;
    while (warp.ready != 0) {
        runReadyLanes();
        holdMeetings(warp);
        if (warp.ready == 0 && warp.inStep != 0)
            releaseHindmost(warp);
    }
    priceRequests();
    return true;
}

bool breakMeeting(Warp& warp) {
    if (warp.atMeeting == 0)
        return false;
    const Thread& first = warp.lanes[std::countr_zero(warp.atMeeting)];
    const u32 partners = partnersOf(warp, first);
    const Thread& absent = warp.lanes[std::countr_zero(first.mask & warp.alive & ~partners)];
    const u32 block = machine.block->number;
    report({.cause = Cause::DivergentWarp,
            .party = {program.sites[first.site].record.line, block, first.number},
            .other = {program.sites[absent.site].record.line, block, absent.number},
            .amount = first.mask});
    holdMeeting(warp, partners);
    return true;
}

void park(u32 Warp::*lanes) {
    Warp& warp = *machine.warp;
    if ((warp.stuck | warp.polling) == 0)
        warp.parkedAt = machine.changes;
    waitIn(lanes);
}

extern "C" {

void __sortscope_syncWarp(unsigned mask) {
    meet(Meeting::Barrier, mask, 0);
}

__sortscope::Bits __sortscope_shuffle(__sortscope::Bits value, unsigned bytes, unsigned mask, unsigned fromLane) {
    if (Thread* const thread = machine.thread) {
        thread->offeredTag = __sortscope_argumentTags[0];
        thread->bytes = static_cast<u8>(bytes);
        thread->fromLane = fromLane % hardwareWarp;
    }
    return meet(Meeting::Shuffle, mask, value);
}

unsigned __sortscope_gather(unsigned mask, __sortscope::Bits value, __sortscope::Bits* offered) {
    machine.thread->gathered = offered;
    return static_cast<unsigned>(meet(Meeting::Gather, mask, value));
}

unsigned __sortscope_ballot(unsigned mask, bool vote) {
    return static_cast<unsigned>(meet(Meeting::Ballot, mask, vote));
}

unsigned __sortscope_activeLanes() {
    keepInStep(__sortscope_site, __builtin_frame_address(0));
    return static_cast<unsigned>(machine.thread->received);
}

unsigned __sortscope_lane() {
    return machine.thread->lane();
}
}

} // namespace sortscope::emulated
