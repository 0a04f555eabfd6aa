#include "core/model/clock.h"

#include "core/base/parallel.h"
#include "core/model/request_cost.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

namespace sortscope {
namespace {

/// The accesses of some lanes in one step.
struct LaneAccesses {
    u32 fewest;
    u32 most;
    u64 sum;
};

LaneAccesses accessesOfLanes(const u32* elapsed, u32 count) {
    // Signed numbers compare faster in vectors.
    std::int32_t fewest = std::numeric_limits<std::int32_t>::max();
    std::int32_t most = 0;
    u64 sum = 0;
    for (std::size_t lane = 0; lane < count; ++lane) {
        const auto accesses = static_cast<std::int32_t>(elapsed[lane]);
        fewest = accesses < fewest ? accesses : fewest;
        most = accesses > most ? accesses : most;
        sum += elapsed[lane];
    }
    return {static_cast<u32>(fewest), static_cast<u32>(most), sum};
}

u32 countOf(const u32* numbers, u32 count, u32 sought) {
    u32 found = 0;
    for (std::size_t index = 0; index < count; ++index)
        found += numbers[index] == sought;
    return found;
}

} // namespace

ScheduleScale::ScheduleScale(const Outline& outline)
    : mostColumns(std::clamp(8192 / greater(outline.lastPass(), 1), 1U, 512U)) {
    const u64 mostRows = outline.lastPass() > 4096 ? 16 : 64;
    const u64 threads = outline.widestLaunch();
    // Single threads are worth twice the rows. Beyond that a row has whole warps.
    if (threads > 2 * mostRows)
        for (rowShift = ceilLog2(hardwareWarp); threads > mostRows << rowShift;)
            ++rowShift;
}

LaunchClock::LaunchClock(LaunchShape launch, ScheduleScale scale)
    : launch_(launch), scale_(scale),
      rows_(launch.allThreads() == 0 ? 0 : static_cast<u32>((launch.allThreads() - 1) >> scale_.rowShift) + 1),
      elapsed_(launch.threads) {}

void LaunchClock::beginBlock(u32 block) {
    block_ = block;
    stepStart_ = lastGridBarrier_;
    ownBarriers_ = barriers_.size();
}

void LaunchClock::meet(u32 warp, u32 lanes) {
    const auto forEachThread = [&](auto visit) {
        for (u32 thread = warp * hardwareWarp; thread < lesser((warp + 1) * hardwareWarp, launch_.threads); ++thread)
            if (lanes >> thread % hardwareWarp & 1)
                visit(thread);
    };
    u32 latest = 0;
    forEachThread([&](u32 thread) { latest = greater(latest, elapsed_[thread]); });
    const u64 end = stepStart_ + latest;
    makeRoomUpTo(end);
    // The barrier will take all of a thread's ticks as busy, so its wait is taken out here.
    forEachThread([&](u32 thread) {
        const u64 arrival = stepStart_ + elapsed_[thread];
        slotAt(rowOf(thread), arrival).busy.start(-1, arrival);
        slotAt(rowOf(thread), end).busy.start(1, end);
        work_ -= end - arrival;
        elapsed_[thread] = latest;
    });
}

void LaunchClock::barrier() {
    if (!std::exchange(isInStep_, false))
        return;
    step(elapsed_.data());
    std::ranges::fill(elapsed_, 0);
}

void LaunchClock::step(const u32* accesses) {
    u32 slowest = 0;
    for (u32 first = 0; first < launch_.threads; first += hardwareWarp)
        slowest = greater(slowest, addWarp({first, lesser(first + hardwareWarp, launch_.threads)}, accesses));
    if (slowest > 0 && stepStart_ > 0)
        barriers_.push_back({block_, stepStart_});
    stepStart_ += slowest;
}

u32 LaunchClock::addWarp(Range lanes, const u32* elapsed) {
    const LaneAccesses warp = accessesOfLanes(elapsed + lanes.begin, lanes.size());
    if (warp.most == 0)
        return 0;
    const u64 warpEnd = stepStart_ + warp.most;
    if (warpEnd > roomUpTo_)
        makeRoomUpTo(warpEnd);
    // Copies, which no store can be taken to change: this runs for every warp of every step.
    const u64 start = stepStart_;
    const u32 shift = columnShift_;
    const u32 rows = rows_;
    // The lanes that share a row start together.
    for (u32 first = lanes.begin, end = first; first < lanes.end; first = end) {
        const u32 row = rowOf(first);
        end = static_cast<u32>(
            std::min<u64>(lanes.end, (u64{row + 1} << scale_.rowShift) - u64{block_} * launch_.threads));
        const std::int64_t count = end - first;
        const LaneAccesses own = count == lanes.size() ? warp : accessesOfLanes(elapsed + first, end - first);
        const auto at = [&, slots = &slotAt(row, 0)](u64 tick) -> Slot& { return slots[(tick >> shift) * rows]; };
        at(start).running.start(count, start);
        at(warpEnd).running.start(-count, warpEnd);
        at(start).busy.start(count, start);
        work_ += own.sum;

        const u64 firstStop = start + own.fewest;
        const u64 lastStop = start + own.most;
        const u64 beyondFirst = own.sum - count * own.fewest;
        // A stop on the border of two columns may count in either.
        if (own.fewest == own.most || firstStop >> shift == (lastStop - 1) >> shift) {
            at(firstStop).busy.start(-count, firstStop);
            at(firstStop).busy.tickSum -= beyondFirst;
        } else if (const u32 slow = countOf(elapsed + first, end - first, own.most);
                   beyondFirst == u64{slow} * (own.most - own.fewest)) {
            // The two sides of one branch.
            at(firstStop).busy.start(slow - count, firstStop);
            at(lastStop).busy.start(-std::int64_t{slow}, lastStop);
        } else {
            for (u32 thread = first; thread < end; ++thread)
                at(start + elapsed[thread]).busy.start(-1, start + elapsed[thread]);
        }
    }
    return warp.most;
}

void LaunchClock::runBlocks(u32 firstBlock, u32 steps, std::span<const u32> accesses) {
    const std::size_t blockCells = std::size_t{steps} * launch_.threads;
    const Range blocks = {0, static_cast<u32>(accesses.size() / blockCells)};
    // Another core must be woken, and its clock's cells be added to this one's.
    const std::size_t leastCellsOfCore = (1 << 14) + std::size_t{4} * rows_ * scale_.mostColumns;
    const auto parts = std::clamp(static_cast<u32>(accesses.size() / leastCellsOfCore), 1U, coreCount());
    std::vector<LaunchClock> later(parts - 1, LaunchClock(launch_, scale_));
    parallelFor(parts, 1, [&](Range some) {
        for (u32 part = some.begin; part < some.end; ++part) {
            LaunchClock& clock = part == 0 ? *this : later[part - 1];
            const Range own = partOf(blocks, part, parts);
            for (u32 block = own.begin; block < own.end; ++block) {
                clock.beginBlock(firstBlock + block);
                for (u32 step = 0; step < steps; ++step)
                    clock.step(&accesses[block * blockCells + std::size_t{step} * launch_.threads]);
                clock.endBlock();
            }
        }
    });
    for (LaunchClock& clock : later)
        append(clock);
}

void LaunchClock::append(LaunchClock& later) {
    const u64 span = std::max(span_, later.span_);
    makeRoomUpTo(span);
    later.makeRoomUpTo(span);
    for (std::size_t index = 0; index < std::min(slots_.size(), later.slots_.size()); ++index)
        slots_[index].add(later.slots_[index]);
    if (launch_.blocks <= LaunchSchedule::mostBlocksWithBarriers)
        barriers_.insert(barriers_.end(), later.barriers_.begin(), later.barriers_.end());
    else if (later.span_ > span_)
        barriers_ = std::move(later.barriers_);
    work_ += later.work_;
    span_ = span;
}

void LaunchClock::endBlock() {
    barrier();
    if (launch_.blocks > LaunchSchedule::mostBlocksWithBarriers) {
        const auto own = barriers_.begin() + static_cast<std::ptrdiff_t>(ownBarriers_);
        if (stepStart_ > span_)
            barriers_.erase(barriers_.begin() + static_cast<std::ptrdiff_t>(slowestBarriers_), own);
        else
            barriers_.erase(own, barriers_.end());
    }
    span_ = std::max(span_, stepStart_);
}

void LaunchClock::gridBarrier() {
    lastGridBarrier_ = span_;
    slowestBarriers_ = barriers_.size();
}

void LaunchClock::makeRoomUpTo(u64 tick) {
    for (; tick > u64{scale_.mostColumns} << columnShift_; ++columnShift_) {
        std::vector<Slot> halved((slots_.size() / rows_ + 1) / 2 * rows_);
        for (std::size_t index = 0; index < slots_.size(); ++index)
            halved[index / rows_ / 2 * rows_ + index % rows_].add(slots_[index]);
        slots_ = std::move(halved);
    }
    slots_.resize(std::max<std::size_t>(slots_.size(), ((tick >> columnShift_) + 1) * rows_));
    roomUpTo_ = std::max(roomUpTo_, tick);
}

void LaunchClock::finish(PassMetrics& metrics) {
    const u64 width = u64{1} << columnShift_;
    LaunchSchedule schedule{u64{1} << scale_.rowShift, rows_, width, static_cast<u32>((span_ + width - 1) / width), {},
                            std::move(barriers_)};
    schedule.cells.resize(std::size_t{schedule.columns} * rows_);
    for (u32 row = 0; row < rows_; ++row) {
        Slot edges;
        LaunchSchedule::Cell before;
        for (u32 column = 0; column < schedule.columns; ++column) {
            const std::size_t index = std::size_t{column} * rows_ + row;
            edges.add(slots_[index]);
            const auto ticksSoFar = [&](const Edges& sum) { return sum.count * (column + 1) * width - sum.tickSum; };
            const LaunchSchedule::Cell soFar{ticksSoFar(edges.busy),
                                             ticksSoFar(edges.running) - ticksSoFar(edges.busy)};
            schedule.cells[index] = {soFar.busy - before.busy, soFar.masked - before.masked};
            before = soFar;
        }
    }
    Counts& counts = metrics.counts ? *metrics.counts : metrics.counts.emplace();
    counts.work = work_;
    counts.span = span_;
    metrics.schedule = std::make_shared<const LaunchSchedule>(std::move(schedule));
}

std::optional<double> ClockReading::utilisation() const {
    if (span == 0)
        return std::nullopt;
    return static_cast<double>(work) / static_cast<double>(span) / static_cast<double>(threads);
}

std::optional<ClockReading> readClock(const Outline& outline, std::span<const PassMetrics> metrics, Range passes) {
    ClockReading reading{.threads = outline.widestLaunch()};
    for (const PassMetrics& pass : metrics.subspan(passes.begin, passes.size())) {
        if (!pass.counts)
            return std::nullopt;
        reading.work += pass.counts->work;
        reading.span += pass.counts->span;
    }
    return reading;
}

std::string percentText(std::optional<double> share) {
    if (!share)
        return "–";
    const double percent = 100 * *share;
    if (percent > 0 && percent < 0.01)
        return "<0.01%";
    return fmt::format("{:.{}f}%", percent, percent == 0 || percent >= 9.95 ? 0 : percent >= 0.995 ? 1 : 2);
}

} // namespace sortscope
