#pragma once

#include "core/sorts/kernels/thread.h"

namespace sortscope {

/// How the threads of a block may share out the time of a step.
enum class Turns : u8 { Any, WarpByWarp, OneByOne };

template <class T>
struct Extremes {
    T least;
    T greatest;

    static DEVICE Extremes ofNothing() { return {~T{0}, 0}; }
    DEVICE void include(Extremes other) {
        least = other.least < least ? other.least : least;
        greatest = other.greatest > greatest ? other.greatest : greatest;
    }
};

/// One block, as a kernel sees it. A kernel is a struct of its arguments with a `name` and an operator()(block).
///
/// `Machine` supplies what differs between backends: on CUDA each thread runs the kernel and a step ends in
/// __syncthreads(); on the CPU the kernel runs once and each step is a loop over the threads. docs/architecture.md
/// lists what a kernel may assume.
template <class Machine, class ProbeType>
struct Block {
    /// Its time counts, so a usual case is worth a copy of the code with constants in it.
    static constexpr bool isTuned = Machine::isGpu && !ProbeType::listens;

    u32 id;
    /// Less than a warp, or whole warps, wherever a kernel uses takeTicket, exclusiveSum or extremes.
    u32 threads;
    Machine machine;
    ProbeType probe;

    /// Every thread runs `work`, and then all wait for each other.
    template <class Work>
    DEVICE void step(StepTitle title, Work work) {
        withoutBarrier(work);
        barrier(title);
    }

    /// Every thread runs `work`, as a part of the next step.
    template <class Work>
    DEVICE void withoutBarrier(Work work) {
        runPart<Turns::Any>(work);
    }

    /// The same for work in which all the lanes of a warp act together, as in takeTicket.
    template <class Work>
    DEVICE void warpByWarp(Work work) {
        runPart<Turns::WarpByWarp>(work);
    }

    /// The same for work that calls drawTicket. The result of the pass must not depend on who gets which ticket. With
    /// the probe the threads take turns, so that the steps are always the same.
    template <class Work>
    DEVICE void inAnyOrder(Work work) {
        runPart<ProbeType::listens ? Turns::OneByOne : Turns::Any>(work);
    }

    /// Ends a step that is made of such parts.
    DEVICE void barrier([[maybe_unused]] StepTitle title) {
        machine.barrier();
        if constexpr (ProbeType::listens) {
            handInAccesses();
            announce({id, probe.step, false, false, false, {}, {title.first, title.second}, {}}, title.text);
            probe.tally.fields[Tally::Steps] = ++probe.step;
            probe.part = 0;
        }
    }

    /// A cell that every thread needs. The hardware broadcasts it, so it is reported once, as thread 0's.
    template <class Buffer>
    DEVICE typename Buffer::Cell load(const Buffer& buffer, u32 index) {
        if constexpr (ProbeType::listens) {
            if (machine.isLeader())
                asThread(0, [&](auto& thread) { thread.broadcast(buffer, index); });
            ++probe.broadcasts;
        }
        return buffer[index];
    }

    /// For the probe, after each step and when the kernel ends. Every thread has a cell of its own.
    DEVICE void handInAccesses() {
        if (probe.part == 0 && probe.broadcasts == 0)
            return;
        const Recorder& recorder = *probe.recorder;
        const u32 first = ((id - recorder.firstBlock) * recorder.stepRoom + probe.step) * threads;
        u32* cells = probe.step < recorder.stepRoom ? recorder.accesses + first : nullptr;
        if (machine.handIn(threads, probe.broadcasts, cells) && !cells)
            probe.tally.fields[Tally::StepsNeeded] = probe.step + 1;
        probe.broadcasts = 0;
    }

    /// Replaces each thread's number by the sum of those of the threads before it, and returns the sum of all.
    template <class Numbers>
    DEVICE u32 exclusiveSum(Numbers& numbers) {
        return machine.exclusiveSum(threads, numbers);
    }

    /// The least and the greatest of all the threads' Extremes. A step may ask only once.
    template <class Values>
    DEVICE auto extremes(Values& values) {
        return machine.extremes(threads, values);
    }

    template <class T, bool Swizzled>
    DEVICE Shared<T, Swizzled> allocate([[maybe_unused]] const char* name, u32 length, [[maybe_unused]] u32 anchor,
                                        u32 rows, bool isPadded = false, [[maybe_unused]] bool isAside = false) {
        const u32 offset = sharedBytes = divideUp(sharedBytes, alignof(T)) * alignof(T);
        // A swizzle moves cells about within groups of 16.
        const u32 cells = Swizzled && length > 16 ? divideUp(length, 16) * 16 : rows * length;
        sharedBytes += (isPadded ? padded(cells, sizeof(T)) : cells) * sizeof(T);
        const auto buffer = static_cast<BufferId>(firstSharedId + sharedBuffers);
        if constexpr (ProbeType::listens)
            if (length > 0) {
                ++sharedBuffers;
                const CellLayout layout = Swizzled   ? CellLayout::Swizzled
                                          : isPadded ? CellLayout::Padded
                                                     : CellLayout::Plain;
                announce(
                    {id, buffer, true, !std::is_same_v<T, u32>, isAside, layout, {length, anchor, offset, rows}, {}},
                    name);
            }
        return {reinterpret_cast<T*>(machine.sharedMemory(sharedBytes) + offset), buffer};
    }

    u32 sharedBytes = 0;
    u32 sharedBuffers = 0;

private:
    template <Turns HowToTakeTurns, class Work>
    DEVICE void runPart(Work& work) {
        machine.template forEachThread<HowToTakeTurns>(threads, [&](u32 index) { asThread(index, work); });
        if constexpr (ProbeType::listens)
            ++probe.part;
    }

    template <class Work>
    DEVICE void asThread(u32 index, Work&& work) {
        Thread<ProbeType> thread{index, id * threads + index, id, threads, probe, 0};
        if constexpr (ProbeType::listens)
            thread.accesses = machine.accessesOf(index);
        work(thread);
        if constexpr (ProbeType::listens)
            machine.accessesOf(index) = thread.accesses;
    }

    DEVICE void announce(const Announcement& announcement, const char* text) {
        if (probe.logs() && machine.isLeader())
            probe.recorder->announce(announcement, text);
    }
};

/// Elements in shared memory that stand for those of the array from `anchor` on.
template <class Code, bool Swizzled = false, class BlockType>
DEVICE auto sharedTile(BlockType& block, const char* name, u32 length, u32 anchor) {
    return block.template allocate<Item<Code>, Swizzled>(name, length, anchor, 1);
}

/// Elements in shared memory that stand for no indices of the array.
template <class Code, class BlockType>
DEVICE auto sharedSamples(BlockType& block, const char* name, u32 length, u32 anchor) {
    return block.template allocate<Item<Code>, false>(name, length, anchor, 1, false, true);
}

template <class Code, class BlockType>
DEVICE PaddableTile<Item<Code>> paddableTile(BlockType& block, const char* name, u32 length, u32 anchor,
                                             bool isPadded) {
    return {block.template allocate<Item<Code>, false>(name, length, anchor, 1, isPadded), isPadded};
}

template <class BlockType>
DEVICE Shared<u32> sharedCounters(BlockType& block, const char* name, u32 length, u32 anchor, u32 rows = 1) {
    return block.template allocate<u32, false>(name, length, anchor, rows);
}

/// A T for each thread, which lasts from one step to the next. Index it with the thread.
template <class T, class BlockType>
DEVICE auto registers(BlockType& block) {
    return block.machine.template registers<T>(block.threads);
}

template <class... Kernels>
struct KernelList {
    static constexpr bool isList = true;
};

} // namespace sortscope
