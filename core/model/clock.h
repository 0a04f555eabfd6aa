#pragma once

#include "core/model/metrics.h"
#include "core/model/outline.h"

#include <span>

// The modelled clock. It is no measurement: it shows how well an algorithm shares out its work.
//
// - Each access of a thread takes one tick. Nothing else takes any time.
// - The lanes of a warp run in lockstep. A lane with no access left is masked while another of its warp has one.
// - A barrier makes the threads of a block wait for the slowest.
// - All the blocks of a launch run side by side, and the next launch starts when the slowest has ended.

namespace sortscope {

/// What the threads of one launch did, folded into rows of threads and columns of ticks. Nothing is sampled.
struct LaunchSchedule {
    /// The ticks of all its threads, added up.
    struct Cell {
        u64 busy = 0;
        u64 masked = 0;

        bool operator==(const Cell&) const = default;
    };
    struct Barrier {
        u32 block = 0;
        u64 tick = 0;

        bool operator==(const Barrier&) const = default;
    };
    /// A launch with more blocks keeps only the barriers of its slowest.
    static constexpr u32 mostBlocksWithBarriers = 64;

    /// Threads are counted through the grid. All the launches of a run have the same number in a row.
    u64 threadsPerRow = 1;
    u32 rows = 0;
    u64 ticksPerColumn = 1;
    u32 columns = 0;
    std::vector<Cell> cells;
    /// Those that have accesses on both sides.
    std::vector<Barrier> barriers;

    const Cell& at(u32 row, u32 column) const { return cells[std::size_t{column} * rows + row]; }
    bool operator==(const LaunchSchedule&) const = default;
};

/// How finely a run keeps its schedules. One of many passes keeps less of each.
struct ScheduleScale {
    ScheduleScale() = default;
    explicit ScheduleScale(const Outline& outline);

    u32 rowShift = 0;
    u32 mostColumns = 1;
};

/// Runs the clock through one launch. It is told of one block after the other.
class LaunchClock {
public:
    LaunchClock(LaunchShape launch, ScheduleScale scale);

    void beginBlock(u32 block);
    void access(u32 thread) {
        ++elapsed_[thread];
        isInStep_ = true;
    }
    /// The lanes in the mask wait for each other, as at __syncwarp() or a shuffle.
    void meet(u32 warp, u32 lanes);
    void barrier();
    void endBlock();
    /// Whole blocks at once, on all cores: the number of accesses by block, step and thread. A step ends in a barrier.
    void runBlocks(u32 firstBlock, u32 steps, std::span<const u32> accesses);
    /// All blocks wait for each other. Each then begins again.
    void gridBarrier();

    /// Sets the work and the span in the metrics' counts, and their schedule.
    void finish(PassMetrics& metrics);

private:
    /// The ticks at which threads start, less those at which they stop. They give the exact sum over any whole
    /// columns, and two columns become one by addition, so the span need not be known beforehand.
    struct Edges {
        u64 count = 0;
        u64 tickSum = 0;

        /// A negative number stops threads. The sums wrap around, and come back.
        void start(std::int64_t threads, u64 tick) {
            count += static_cast<u64>(threads);
            tickSum += static_cast<u64>(threads) * tick;
        }
        void add(const Edges& other) { *this = {count + other.count, tickSum + other.tickSum}; }
    };
    struct Slot {
        Edges busy;
        /// The lanes of warps that run, whether busy or masked.
        Edges running;

        void add(const Slot& other) {
            busy.add(other.busy);
            running.add(other.running);
        }
    };

    u32 rowOf(u32 thread) const {
        return static_cast<u32>((u64{block_} * launch_.threads + thread) >> scale_.rowShift);
    }
    Slot& slotAt(u32 row, u64 tick) { return slots_[(tick >> columnShift_) * rows_ + row]; }
    void makeRoomUpTo(u64 tick);
    void step(const u32* accesses);
    /// Returns the accesses of the warp's slowest lane.
    u32 addWarp(Range lanes, const u32* elapsed);
    /// Takes over what a clock has seen of the blocks after this one's.
    void append(LaunchClock& later);

    LaunchShape launch_;
    ScheduleScale scale_;
    u32 rows_;
    u32 columnShift_ = 0;
    std::vector<Slot> slots_;
    u64 roomUpTo_ = 0;
    std::vector<LaunchSchedule::Barrier> barriers_;
    u64 work_ = 0;
    u64 span_ = 0;
    u64 lastGridBarrier_ = 0;
    /// Where in `barriers_` those of the slowest block since then begin, and those of this block.
    std::size_t slowestBarriers_ = 0;
    std::size_t ownBarriers_ = 0;

    u32 block_ = 0;
    u64 stepStart_ = 0;
    /// For each thread, the ticks since the step began.
    std::vector<u32> elapsed_;
    bool isInStep_ = false;
};

/// What the clock says of some passes.
struct ClockReading {
    u64 work = 0;
    u64 span = 0;
    /// Those of the run's widest launch: the machine that the run asks for.
    u64 threads = 0;

    /// The share of the machine that was busy, from 0 to 1. There is none without a tick.
    std::optional<double> utilisation() const;
};

/// Empty unless all those passes have been counted.
std::optional<ClockReading> readClock(const Outline& outline, std::span<const PassMetrics> metrics, Range passes);

/// "75%", "6.2%", "<0.01%", or a dash.
std::string percentText(std::optional<double> share);

} // namespace sortscope
