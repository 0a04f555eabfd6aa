#include "core/recorded/play/steps.h"

#include "core/keys/dice.h"

#include <fmt/format.h>

#include <algorithm>

namespace sortscope {
namespace {

/// Later steps are shown as one.
constexpr u32 lastStep = 0xFFFF;

std::string workOf(const Frame& frame, std::span<const Event> events) {
    const auto name = [&](const Event& event) { return frame.buffers[event.buffer].info.name; };
    const auto first = [&](auto test) {
        const auto found = std::ranges::find_if(events, test);
        return found == events.end() ? nullptr : &*found;
    };
    const auto ofKind = [&](EventKind kind, bool ofElements) {
        return first([&](const Event& event) {
            return event.kind == kind && (!ofElements || frame.buffers[event.buffer].info.content != Content::Table);
        });
    };
    if (const Event* pair = ofKind(EventKind::Comparator, true))
        return "Compare and swap in " + name(*pair);
    if (const Event* swap = ofKind(EventKind::Swap, true))
        return "Swap keys in " + name(*swap);
    if (ofKind(EventKind::Shuffle, false))
        return ofKind(EventKind::Shuffle, true) ? "The lanes shuffle their keys" : "The lanes shuffle numbers";
    const Event* const load = ofKind(EventKind::Load, true);
    if (const Event* store = ofKind(EventKind::Store, true))
        return !load                         ? "Store keys to " + name(*store)
               : name(*load) == name(*store) ? "Move keys within " + name(*store)
                                             : fmt::format("Move keys from {} to {}", name(*load), name(*store));
    if (const Event* store = ofKind(EventKind::Store, false))
        return "Write " + name(*store);
    return events.empty() ? "Go on to the next barrier" : "Read " + name(events.front());
}

/// Whether sorting by step and block would reverse two accesses to one cell, of which one is a store.
bool reversesAccesses(const Capture& capture, std::span<const TimedAccess> order, bool hasWarpSteps) {
    struct Latest {
        u64 load = 0;
        u64 store = 0;
    };
    std::unordered_map<u64, Latest> cells;
    for (const auto [number, step] : order) {
        const Access& access = capture.accesses[number];
        const bool isShared = access.touchesMemory() && capture.arrays[access.array].space == ArraySpace::Shared;
        if (!access.touchesMemory() || (isShared && !hasWarpSteps))
            continue;
        Latest& latest = cells[(u64{access.array} << 32 | access.offset) ^ (isShared ? scramble(access.block + 1) : 0)];
        const u64 place = u64{step} << 32 | access.block;
        if (place < latest.store || (access.kind == AccessKind::Store && place < latest.load))
            return true;
        u64& own = access.kind == AccessKind::Store ? latest.store : latest.load;
        own = std::max(own, place);
    }
    return false;
}

} // namespace

std::vector<TimedAccess> orderByStep(const Capture& capture, const CapturedLaunch& launch,
                                     const std::vector<u32>& blocks) {
    // The step that each thread of each block is in.
    std::vector<std::vector<u32>> steps(blocks.size());
    std::vector<TimedAccess> order;
    bool hasWarpSteps = false;
    for (u32 number = launch.accesses.begin; number < launch.accesses.end && !blocks.empty(); ++number) {
        const Access& access = capture.accesses[number];
        const auto block = std::ranges::lower_bound(blocks, access.block);
        if (block == blocks.end() || *block != access.block)
            continue;
        std::vector<u32>& threads = steps[block - blocks.begin()];
        threads.resize(divideUp(launch.threads(), 32) * 32);
        const std::span lanes = std::span(threads).subspan(access.thread / 32 * 32, 32);
        hasWarpSteps |= access.kind == AccessKind::Shuffle || access.kind == AccessKind::WarpBarrier;
        threads[access.thread] += access.kind == AccessKind::Shuffle;
        order.push_back({number, lesser(threads[access.thread], lastStep)});
        if (access.kind >= AccessKind::Barrier) {
            order.back().step = lesser(std::ranges::max(threads), lastStep);
            std::ranges::fill(threads, order.back().step + 1);
        } else if (access.kind == AccessKind::WarpBarrier) {
            const u32 next = std::ranges::max(lanes) + 1;
            for (u32 lane = 0; lane < 32; ++lane)
                lanes[lane] = access.value >> lane & 1 ? next : lanes[lane];
        }
    }
    const auto place = [&](TimedAccess timed) { return u64{timed.step} << 32 | capture.accesses[timed.number].block; };
    if (std::ranges::is_sorted(order, {}, place))
        return order;
    if (!reversesAccesses(capture, order, hasWarpSteps)) {
        std::ranges::stable_sort(order, {}, place);
        return order;
    }
    u64 latest = place(order.front());
    u32 step = order.front().step;
    for (TimedAccess& timed : order) {
        step += std::exchange(latest, place(timed)) != place(timed);
        timed.step = lesser(step, lastStep);
    }
    return order;
}

std::vector<Step> describeSteps(const Playback& playback, const Frame& frame, const std::vector<TimedAccess>& order) {
    std::vector<Step> steps(order.empty() ? 0 : order.back().step + 1);
    const PassInfo::Origin& kernel = *frame.info().origin;
    // Where the kernel has lines of its own in a step, those of its helpers would stretch over all that lies between.
    std::vector<bool> isInKernel(steps.size());
    for (const auto [number, index] : order) {
        const SourceLine line = playback.capture.report.sites[playback.capture.accesses[number].site];
        const bool isOwn = line.file == kernel.firstLine.file && line.number >= kernel.firstLine.number &&
                           line.number <= kernel.lastLineNumber;
        const bool isBarrier = playback.capture.accesses[number].kind >= AccessKind::WarpBarrier;
        Step& step = steps[index];
        if (!line.isKnown() || (isInKernel[index] && !isOwn) ||
            (isBarrier && step.firstLine.isKnown() && !isInKernel[index]))
            continue;
        if (!step.firstLine.isKnown() || (isOwn && !isInKernel[index]))
            step = {.firstLine = line, .lastLineNumber = line.number};
        if (line.file == step.firstLine.file)
            step = {.firstLine = std::min(step.firstLine, line),
                    .lastLineNumber = greater(step.lastLineNumber, line.number)};
        isInKernel[index] = isOwn;
    }
    for (u32 index = 0; index < steps.size(); ++index) {
        Step& step = steps[index];
        const auto first = std::ranges::lower_bound(frame.events, index, {}, &Event::step);
        const auto last = std::ranges::upper_bound(frame.events, index, {}, &Event::step);
        step.events = {static_cast<u32>(first - frame.events.begin()), static_cast<u32>(last - frame.events.begin())};
        step.title = workOf(frame, {first, last});
        if (step.firstLine.isKnown())
            step.title += step.lastLineNumber == step.firstLine.number
                              ? fmt::format(" (line {})", step.lastLineNumber)
                              : fmt::format(" (lines {} to {})", step.firstLine.number, step.lastLineNumber);
    }
    return steps;
}

} // namespace sortscope
