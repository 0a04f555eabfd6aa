#include "core/model/clock.h"

#include "core/model/request_cost.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

namespace sortscope {
namespace {

u32 greatestOf(const u32* numbers, Range range) {
    u32 greatest = 0;
    for (u32 index = range.begin; index < range.end; ++index)
        greatest = greater(greatest, numbers[index]);
    return greatest;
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
    : launch_(launch), rowShift_(scale.rowShift), mostColumns_(scale.mostColumns),
      rows_(launch.allThreads() == 0 ? 0 : static_cast<u32>((launch.allThreads() - 1) >> rowShift_) + 1),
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
    step(elapsed_);
    std::ranges::fill(elapsed_, 0);
}

void LaunchClock::step(std::span<const u32> accesses) {
    const u32 slowest = greatestOf(accesses.data(), {0, launch_.threads});
    if (slowest == 0)
        return;
    if (stepStart_ > 0)
        barriers_.push_back({block_, stepStart_});
    makeRoomUpTo(stepStart_ + slowest);
    for (u32 first = 0; first < launch_.threads; first += hardwareWarp)
        addWarp({first, lesser(first + hardwareWarp, launch_.threads)}, accesses.data());
    stepStart_ += slowest;
}

void LaunchClock::addWarp(Range lanes, const u32* elapsed) {
    const u64 warpEnd = stepStart_ + greatestOf(elapsed, lanes);
    // A stop on the border of two columns may count in either.
    const bool isInOneColumn = stepStart_ >> columnShift_ == (warpEnd - 1) >> columnShift_;
    // The lanes that share a row start together.
    for (u32 first = lanes.begin, end = first; first < lanes.end && warpEnd > stepStart_; first = end) {
        const u32 row = rowOf(first);
        end = static_cast<u32>(std::min<u64>(lanes.end, (u64{row + 1} << rowShift_) - u64{block_} * launch_.threads));
        slotAt(row, stepStart_).running.start(end - first, stepStart_);
        slotAt(row, warpEnd).running.start(-std::int64_t{end - first}, warpEnd);
        slotAt(row, stepStart_).busy.start(end - first, stepStart_);
        if (isInOneColumn) {
            const u64 work = std::accumulate(elapsed + first, elapsed + end, u64{0});
            slotAt(row, stepStart_).busy.start(-std::int64_t{end - first}, stepStart_);
            slotAt(row, stepStart_).busy.tickSum -= work;
            work_ += work;
            continue;
        }
        // Copies, which no store can be taken to change: this loop runs for every thread of every step.
        Slot* const slots = &slotAt(row, 0);
        const auto [start, shift, rows] = std::tuple(stepStart_, columnShift_, rows_);
        u64 work = 0;
        for (u32 thread = first; thread < end; ++thread) {
            const u64 stop = start + elapsed[thread];
            slots[(stop >> shift) * rows].busy.start(-1, stop);
            work += stop - start;
        }
        work_ += work;
    }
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
    for (; tick > u64{mostColumns_} << columnShift_; ++columnShift_) {
        std::vector<Slot> halved((slots_.size() / rows_ + 1) / 2 * rows_);
        for (std::size_t index = 0; index < slots_.size(); ++index) {
            Slot& slot = halved[index / rows_ / 2 * rows_ + index % rows_];
            slot.busy.add(slots_[index].busy);
            slot.running.add(slots_[index].running);
        }
        slots_ = std::move(halved);
    }
    slots_.resize(std::max<std::size_t>(slots_.size(), ((tick >> columnShift_) + 1) * rows_));
}

void LaunchClock::finish(PassMetrics& metrics) {
    const u64 width = u64{1} << columnShift_;
    LaunchSchedule schedule{u64{1} << rowShift_, rows_, width, static_cast<u32>((span_ + width - 1) / width), {},
                            std::move(barriers_)};
    schedule.cells.resize(std::size_t{schedule.columns} * rows_);
    for (u32 row = 0; row < rows_; ++row) {
        Slot edges;
        LaunchSchedule::Cell before;
        for (u32 column = 0; column < schedule.columns; ++column) {
            const std::size_t index = std::size_t{column} * rows_ + row;
            edges.busy.add(slots_[index].busy);
            edges.running.add(slots_[index].running);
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
