#pragma once

#include "emulator/include/sortscope/calls.h"
#include "emulator/runtime/memory.h"

// The threads that are under way, and which of them runs.

namespace sortscope::emulated {

using __sortscope::Triple;

struct Fiber;

/// Why the lanes of a warp wait for each other.
enum class Meeting : u8 { Barrier, Shuffle, Ballot, Gather };

struct Thread {
    /// Null before it starts and after it ends.
    Fiber* fiber = nullptr;
    Triple index{};
    u16 number = 0;
    /// Where it waits. The deepest frame and then the earliest site goes first, which brings divergent lanes together.
    u32 site = 0;
    std::int32_t frame = 0;

    /// A hash of the calls and the rounds that led it to its block's barrier.
    u64 way = 0;

    Meeting meeting = Meeting::Barrier;
    u8 bytes = 0;
    u32 mask = 0;
    u32 fromLane = 0;
    u64 offered = 0;
    u32 offeredTag = 0;
    u64 received = 0;
    u32 receivedTag = 0;
    __sortscope::Bits* gathered = nullptr;

    /// What other threads did before a fence up to this time, it has learnt of through a flag.
    u32 acquired = 0;
    bool hasFenced = false;
    /// How long it has been reading flags while memory did not change.
    u32 polls = 0;
    u32 pollsSince = 0;
    const void* lastPolled = nullptr;
    /// When it last passed a __syncwarp() of only some lanes, with each of them.
    std::array<u32, hardwareWarp> metAt{};

    u32 lane() const { return number % hardwareWarp; }
    u32 bit() const { return 1U << lane(); }
};

/// Each member but the last few is a set of lanes. A lane that is alive and not running is in one of them.
struct Warp {
    u32 alive = 0;
    u32 ready = 0;
    /// It lets lanes that are behind it catch up.
    u32 inStep = 0;
    u32 atMeeting = 0;
    u32 atBarrier = 0;
    u32 awaitingChildren = 0;
    /// It will do nothing new until memory changes: for certain if stuck, and probably if polling.
    u32 stuck = 0;
    u32 polling = 0;

    u32 parkedAt = 0;
    /// When all of its lanes last passed a __syncwarp().
    u32 metAt = 0;
    Thread* lanes = nullptr;
};

struct Block {
    u32 number = 0;
    Triple index{};
    std::vector<Thread> threads;
    std::vector<Warp> warps;
    /// In the order of Kernel::sharedArrays, and then the dynamic array.
    std::vector<Storage> shared;
    u32 lastBarrier = 0;
    bool wantsGridBarrier = false;
    bool isAtGridBarrier = false;
};

struct Launch {
    Kernel* kernel = nullptr;
    /// Its packed arguments, aligned for any of them.
    std::vector<std::max_align_t> pack;
    LaunchRecord record;
    bool isCooperative = false;
    bool isTail = false;
};

struct Machine {
    /// All null while the host runs.
    const Launch* launch = nullptr;
    Block* block = nullptr;
    Warp* warp = nullptr;
    Thread* thread = nullptr;

    Interleaving order = Interleaving::Forward;
    /// It goes up with every barrier, fence and launch. Accesses carry it.
    u32 clock = 1;
    /// The start of the launch, or its last grid-wide barrier.
    u32 orderedBefore = 0;
    /// A launch in another stream may be running.
    bool overlapsStreams = false;
    /// How many stores have changed global or shared memory.
    u32 changes = 0;
    bool isInAtomic = false;
    /// The launch has used volatile memory, as code does that counts on lockstep.
    bool keepsInStep = false;
    bool sawRace = false;
    u64 hostLaunches = 0;
};

inline Machine machine;

extern "C" {
inline Triple threadIdx, blockIdx, blockDim, gridDim;
}

template <class Visit>
void forEachLane(u32 lanes, const Visit& visit) {
    for (; lanes != 0; lanes &= lanes - 1)
        visit(static_cast<u32>(std::countr_zero(lanes)));
}

} // namespace sortscope::emulated
