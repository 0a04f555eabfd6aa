#include "emulator/runtime/grid.h"

#include "emulator/runtime/fibers.h"
#include "emulator/runtime/log.h"
#include "emulator/runtime/warp.h"

#include <cstring>

namespace sortscope::emulated {
namespace {

/// Up to here all blocks run side by side, from barrier to barrier, as their steps are shown.
constexpr u32 mostThreadsSideBySide = 4096;

Triple unflatten(u32 number, const std::array<u32, 3>& sides) {
    return {number % sides[0], number / sides[0] % sides[1], number / sides[0] / sides[1]};
}

bool hasEnded(const Block& block) {
    return std::ranges::all_of(block.warps, [](const Warp& warp) { return warp.alive == 0; });
}

template <class Visit>
void forEachAlive(Block& block, const Visit& visit) {
    for (Warp& warp : block.warps)
        forEachLane(warp.alive, [&](u32 lane) { visit(warp.lanes[lane]); });
}

Thread& firstAlive(Block& block) {
    const Warp& warp = *std::ranges::find_if(block.warps, &Warp::alive);
    return warp.lanes[std::countr_zero(warp.alive)];
}

Party partyOf(const Block& block, const Thread& thread) {
    return {program.sites[thread.site].record.line, block.number, thread.number};
}

int waitAtBarrier(bool vote, const void* frame) {
    Thread& thread = *machine.thread;
    thread.offered = vote;
    thread.way = hashOfCalls(frame) + std::exchange(__sortscope_rounds, 0);
    waitIn(&Warp::atBarrier);
    return static_cast<int>(thread.received);
}

} // namespace

Grid::Grid(const Launch& launch) : launch_(launch), sharedArrays_(launch.kernel->sharedArrays) {
    const LaunchRecord& shape = launch.record;
    blockCount_ = shape.grid[0] * shape.grid[1] * shape.grid[2];
    threadCount_ = shape.block[0] * shape.block[1] * shape.block[2];
    if (launch.kernel->dynamicArray != nullptr)
        sharedArrays_.push_back(launch.kernel->dynamicArray);
}

Grid::~Grid() {
    for (Array* array : sharedArrays_)
        array->storage = nullptr;
    machine.launch = nullptr;
    machine.block = nullptr;
    machine.warp = nullptr;
    machine.thread = nullptr;
}

void Grid::run(const std::function<void()>& runChildren) {
    activate();
    const bool isSideBySide =
        machine.order != Interleaving::ByBlock && u64{blockCount_} * threadCount_ <= mostThreadsSideBySide;
    std::size_t wanted = isSideBySide ? blockCount_ : 1;
    while (started_ < blockCount_ || !resident_.empty()) {
        while (started_ < blockCount_ && resident_.size() < wanted)
            startBlock();
        bool hasMoved = false;
        for (std::unique_ptr<Block>& block : resident_) {
            hasMoved |= advance(*block);
            if (hasEnded(*block))
                spare_.push_back(std::move(block));
        }
        std::erase(resident_, nullptr);
        if (hasMoved)
            continue;
        if (wake(&Warp::awaitingChildren)) {
            runChildren();
            activate();
        } else if (started_ < blockCount_ && freeFibers() >= threadCount_) {
            // The blocks under way wait for something that only a later one can do.
            wanted += std::min<std::size_t>(wanted, freeFibers() / threadCount_);
        } else if (!wake(&Warp::polling) && !breakMeetings() && !passGridBarrier()) {
            stopAsEndless();
        }
    }
}

void Grid::activate() {
    const LaunchRecord& shape = launch_.record;
    machine.launch = &launch_;
    machine.orderedBefore = ++machine.clock;
    machine.keepsInStep = machine.order == Interleaving::Lockstep;
    gridDim = {shape.grid[0], shape.grid[1], shape.grid[2]};
    blockDim = {shape.block[0], shape.block[1], shape.block[2]};
    if (launch_.kernel->dynamicArray != nullptr)
        useDynamicArray(*launch_.kernel->dynamicArray, shape.sharedBytes);
}

void Grid::startBlock() {
    if (spare_.empty()) {
        Block& block = *spare_.emplace_back(std::make_unique<Block>());
        block.threads.resize(threadCount_);
        block.warps.resize(divideUp(threadCount_, hardwareWarp));
        for (u32 number = 0; number < threadCount_; ++number) {
            block.threads[number].number = static_cast<u16>(number);
            block.threads[number].index = unflatten(number, launch_.record.block);
        }
        for (const Array* array : sharedArrays_)
            block.shared.emplace_back(array->bytes);
    }
    Block& block = *resident_.emplace_back(std::move(spare_.back()));
    spare_.pop_back();
    block.number = machine.order == Interleaving::Reverse ? blockCount_ - 1 - started_ : started_;
    ++started_;
    block.index = unflatten(block.number, launch_.record.grid);
    block.lastBarrier = ++machine.clock;
    for (u32 warp = 0; warp < block.warps.size(); ++warp) {
        const u32 lanes = ~0U >> (hardwareWarp - lesser(threadCount_ - warp * hardwareWarp, hardwareWarp));
        block.warps[warp] = {.alive = lanes, .ready = lanes, .lanes = &block.threads[warp * hardwareWarp]};
    }
    for (std::size_t array = 0; array < sharedArrays_.size(); ++array) {
        std::memset(block.shared[array].data, 0, sharedArrays_[array]->bytes);
        std::memset(block.shared[array].isWritten.get(), 0, sharedArrays_[array]->bytes);
    }
}

void Grid::enter(Block& block) {
    machine.block = &block;
    blockIdx = block.index;
    for (std::size_t array = 0; array < sharedArrays_.size(); ++array)
        sharedArrays_[array]->storage = &block.shared[array];
}

bool Grid::advance(Block& block) {
    if (block.isAtGridBarrier)
        return false;
    enter(block);
    bool hasMoved = false;
    for (std::size_t turn = 0; turn < block.warps.size(); ++turn)
        hasMoved |= runWarp(block.warps[machine.order == Interleaving::Reverse ? block.warps.size() - 1 - turn : turn]);
    if (!hasEnded(block) &&
        std::ranges::all_of(block.warps, [](const Warp& warp) { return warp.atBarrier == warp.alive; }))
        gatherAtBarrier(block);
    return hasMoved;
}

void Grid::gatherAtBarrier(Block& block) {
    const Thread& first = firstAlive(block);
    const Thread* astray = nullptr;
    u32 arrived = 0;
    forEachAlive(block, [&](const Thread& thread) {
        ++arrived;
        if (astray == nullptr && (thread.site != first.site || thread.way != first.way))
            astray = &thread;
    });
    if (astray != nullptr)
        report({.cause = Cause::DivergentBarrier, .party = partyOf(block, first), .other = partyOf(block, *astray)});
    else if (arrived < threadCount_)
        report({.cause = Cause::BarrierAfterExit, .party = partyOf(block, first), .amount = threadCount_ - arrived});
    if (std::exchange(block.wantsGridBarrier, false))
        block.isAtGridBarrier = true;
    else
        passBarrier(block, AccessKind::Barrier);
}

void Grid::passBarrier(Block& block, AccessKind kind) {
    u32 votes = 0;
    u32 acquired = 0;
    forEachAlive(block, [&](const Thread& thread) {
        votes += static_cast<u32>(thread.offered);
        acquired = greater(acquired, thread.acquired);
    });
    forEachAlive(block, [&](Thread& thread) {
        thread.received = votes;
        thread.acquired = acquired;
    });
    if (const Thread& first = firstAlive(block); accessLog.isOn)
        logAccess({.thread = first.number, .site = static_cast<u16>(first.site), .kind = kind});
    for (Warp& warp : block.warps)
        warp.ready = std::exchange(warp.atBarrier, 0);
    block.isAtGridBarrier = false;
    block.lastBarrier = ++machine.clock;
    ++__sortscope_progress;
}

bool Grid::passGridBarrier() {
    if (!std::ranges::all_of(resident_, &Block::isAtGridBarrier))
        return false;
    if (Block& first = *resident_.front(); resident_.size() < blockCount_)
        report({.cause = Cause::DivergentBarrier, .party = partyOf(first, firstAlive(first))});
    for (const std::unique_ptr<Block>& block : resident_) {
        enter(*block);
        passBarrier(*block, AccessKind::GridBarrier);
    }
    machine.orderedBefore = ++machine.clock;
    return true;
}

bool Grid::wake(u32 Warp::*lanes) {
    bool anyWoke = false;
    for (const std::unique_ptr<Block>& block : resident_) {
        for (Warp& warp : block->warps) {
            anyWoke |= warp.*lanes != 0;
            warp.ready |= std::exchange(warp.*lanes, 0);
        }
    }
    return anyWoke;
}

bool Grid::breakMeetings() {
    for (const std::unique_ptr<Block>& block : resident_) {
        enter(*block);
        for (Warp& warp : block->warps)
            if (warp.stuck == 0 && breakMeeting(warp))
                return true;
    }
    return false;
}

void Grid::stopAsEndless() {
    FaultRecord fault{.cause = Cause::EndlessLoop, .count = 0};
    for (const std::unique_ptr<Block>& block : resident_)
        for (const Warp& warp : block->warps)
            forEachLane(warp.stuck, [&](u32 lane) {
                if (fault.count++ == 0)
                    fault.party = partyOf(*block, warp.lanes[lane]);
            });
    stopWith(fault);
}

extern "C" {

int __sortscope_syncBlock(bool vote) {
    return machine.thread == nullptr ? vote : waitAtBarrier(vote, __builtin_frame_address(0));
}

void __sortscope_syncGrid() {
    if (!machine.launch->isCooperative && !machine.block->wantsGridBarrier)
        report({.cause = Cause::InvalidLaunch, .party = {machine.launch->record.launchLine}, .other = currentParty()},
               "This kernel calls grid.sync(), which fails unless it is started with cudaLaunchCooperativeKernel()");
    machine.block->wantsGridBarrier = true;
    waitAtBarrier(false, __builtin_frame_address(0));
}
}

} // namespace sortscope::emulated
