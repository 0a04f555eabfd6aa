#pragma once

#include "core/sorts/kernels/probe.h"

namespace sortscope {

inline constexpr u32 mostBucketBits = 8;

/// The lanes of a warp that exist: a teaching block is smaller than a warp.
DEVICE u32 warpMask(u32 blockThreads) {
    return blockThreads >= lanesPerWarp ? ~0U : (1U << blockThreads) - 1;
}

#ifdef __CUDACC__
/// The lanes whose flag is 0 if this lane's is, and the others if it is not. From C++, nvcc makes twice the
/// instructions.
DEVICE u32 lanesThatAgree(u32 warp, u32 flag) {
    u32 lanes;
    asm volatile("{\n"
                 ".reg .pred isSet;\n"
                 "setp.ne.u32 isSet, %1, 0;\n"
                 "vote.sync.ballot.b32 %0, isSet, %2;\n"
                 "@!isSet xor.b32 %0, %0, -1;\n"
                 "}"
                 : "=r"(lanes)
                 : "r"(flag), "r"(warp));
    return lanes;
}
#endif

/// One thread, as a kernel sees it. The probe hears of every access that goes through it.
template <class ProbeType>
struct Thread {
    /// threadIdx.x, and its index in the whole grid.
    u32 id;
    u32 global;
    u32 block;
    u32 blockThreads;
    ProbeType& probe;
    /// Since the last barrier, if the probe listens.
    u32 accesses;

    template <class Buffer>
    DEVICE typename Buffer::Cell load(const Buffer& buffer, auto index) {
        const auto cell = readCell(buffer[index]);
        accessed(EventKind::Load, buffer, index, reported(cell));
        return cell;
    }

    /// Reports a load that all the threads of the block make. See Block::load.
    template <class Buffer>
    DEVICE void broadcast(const Buffer& buffer, u32 index) {
        accessed(EventKind::Load, buffer, index, reported(readCell(buffer[index])), true);
    }

    template <class Buffer>
    DEVICE void store(const Buffer& buffer, auto index, typename Buffer::Cell cell) {
        if constexpr (ProbeType::listens && Buffer::isGlobal) {
            if (probe.logs())
                probe.recorder->saveCell(buffer.id, index, &buffer[index]);
            count(Tally::ElementWrites, !std::is_same_v<typename Buffer::Cell, u32>);
        }
        writeCell(buffer[index], cell);
        accessed(EventKind::Store, buffer, index, reported(cell));
    }

    /// Stores `a` at `other` and `b` at `index`, if the condition holds.
    template <class Buffer, class Cell>
    DEVICE void storeSwappedIf(bool condition, const Buffer& buffer, u32 index, Cell a, u32 other, Cell b) {
#ifndef __CUDACC__
        // A CPU is quicker to write the same values back than to guess the branch.
        if constexpr (!ProbeType::mayLog) {
            swapIf(condition, a, b);
            buffer[index] = a;
            buffer[other] = b;
            accesses += 2 * condition;
            count(Tally::ElementWrites, Buffer::isGlobal * 2 * condition * !std::is_same_v<Cell, u32>);
            count(Tally::GlobalBytes, Buffer::isGlobal * 2 * condition * sizeof(Cell));
            return;
        }
#endif
        if (condition) {
            store(buffer, index, b);
            store(buffer, other, a);
        }
    }

    /// An atomic increment whose result nobody sees, so that its order cannot matter.
    DEVICE void increment(const Shared<u32>& counters, u32 index, u32 amount = 1) {
#ifdef __CUDACC__
        atomicAdd(&counters[index], amount);
#else
        counters[index] += amount;
#endif
        accessed(EventKind::Add, counters, index, amount);
    }

    /// An atomic increment that returns what it found. It belongs in Block::inAnyOrder.
    DEVICE u32 drawTicket(const Shared<u32>& counters, u32 index) {
        accessed(EventKind::Add, counters, index, 1);
#ifdef __CUDACC__
        return atomicAdd(&counters[index], 1);
#else
        return counters[index]++;
#endif
    }

    /// Increments counters[row + bucket] as if the warp's lanes took turns, and returns the value that this lane found.
    /// The whole warp must call it, in Block::warpByWarp, and no other warp may share the row.
    DEVICE u32 takeTicket(const Shared<u32>& counters, u32 row, u32 bucket, [[maybe_unused]] u32 bucketBits,
                          bool wanted) {
        u32 ticket = 0;
#ifdef __CUDACC__
        const u32 warp = warpMask(blockThreads);
        const u32 lane = id % lanesPerWarp;
        u32 peers = __ballot_sync(warp, wanted);
        UNROLL
        for (u32 bit = 0; bit < mostBucketBits; ++bit)
            if (bit < bucketBits)
                peers &= lanesThatAgree(warp, bucket & (1U << bit));
        if (wanted)
            ticket = counters[row + bucket] + __popc(peers & ((1U << lane) - 1));
        __syncwarp(warp);
        if (wanted && peers >> lane == 1)
            counters[row + bucket] = ticket + 1;
        __syncwarp(warp);
#else
        if (wanted)
            ticket = counters[row + bucket]++;
#endif
        if (wanted)
            accessed(EventKind::Add, counters, row + bucket, 1);
        return ticket;
    }

    /// Reports that `a`, at `index`, was compared with `b`, at `other`, and passes the outcome on.
    template <class Buffer, class Cell>
    DEVICE bool compared(EventKind kind, const Buffer& buffer, u32 index, Cell a, u32 other, Cell b, bool outcome) {
        count(Tally::Comparisons, 1);
        count(Tally::Swaps, kind == EventKind::Comparator && outcome);
        report(kind, buffer.id, index, other, reported(a), reported(b), outcome);
        return outcome;
    }

    /// Exchanges two cells that it has already loaded.
    template <class Buffer, class Cell>
    DEVICE void swap(const Buffer& buffer, u32 index, Cell a, u32 other, Cell b) {
        count(Tally::Swaps, 1);
        report(EventKind::Swap, buffer.id, index, other, reported(a), reported(b), true);
        store(buffer, index, b);
        store(buffer, other, a);
    }

    template <class Buffer, class Cell>
    DEVICE void chosePivot(const Buffer& buffer, u32 index, Cell pivot) {
        report(EventKind::Pivot, buffer.id, index, none, reported(pivot), none, false);
    }

    template <class Buffer, class Cell>
    DEVICE void classified(const Buffer& buffer, u32 index, Cell cell, u32 bucket, u32 comparisons) {
        count(Tally::Comparisons, comparisons);
        report(EventKind::Classify, buffer.id, index, bucket, reported(cell), none, false);
    }

    template <class Buffer>
    DEVICE void foundSplit(const Buffer& buffer, Range left, Range right, u32 fromLeft, u32 fromRight) {
        if constexpr (ProbeType::listens)
            if (probe.logs())
                probe.recorder->splits.append(
                    {block, static_cast<u16>(id), probe.step, buffer.id, left, right, fromLeft, fromRight});
    }

private:
    DEVICE void count([[maybe_unused]] Tally::Field field, [[maybe_unused]] u32 amount) {
        if constexpr (ProbeType::listens)
            probe.tally.fields[field] += amount;
    }

    template <class Buffer>
    DEVICE void accessed(EventKind kind, const Buffer& buffer, u32 index, u32 value, bool isBroadcast = false) {
        ++accesses;
        count(Tally::GlobalBytes, Buffer::isGlobal ? sizeof(typename Buffer::Cell) : 0);
        report(kind, buffer.id, index, none, value, none, false, isBroadcast);
    }

    DEVICE void report(EventKind kind, BufferId buffer, u32 index, u32 other, u32 value, u32 otherValue, bool outcome,
                       bool isBroadcast = false) {
        if constexpr (ProbeType::listens)
            if (probe.logs())
                probe.recorder->log({block, static_cast<u16>(id), probe.step, buffer, probe.part, kind, outcome,
                                     isBroadcast, 0, 0, index, other, value, otherValue,
                                     greater(accesses + (id > 0 ? probe.broadcasts : 0), 1) - 1});
    }
};

} // namespace sortscope
