#include "core/recorded/play/steps.h"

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

} // namespace

std::vector<TimedAccess> orderByStep(const Capture& capture, const CapturedLaunch& launch,
                                     const std::vector<u32>& blocks) {
    // The step that each thread of each block is in.
    std::vector<std::vector<u32>> steps(blocks.size());
    std::vector<TimedAccess> order;
    for (u32 number = launch.accesses.begin; number < launch.accesses.end; ++number) {
        const Access& access = capture.accesses[number];
        const auto block = std::ranges::lower_bound(blocks, access.block);
        if (block == blocks.end() || *block != access.block)
            continue;
        std::vector<u32>& threads = steps[block - blocks.begin()];
        threads.resize(divideUp(launch.threads(), 32) * 32);
        const std::span lanes = std::span(threads).subspan(access.thread / 32 * 32, 32);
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
    std::ranges::stable_sort(
        order, {}, [&](TimedAccess timed) { return std::pair(timed.step, capture.accesses[timed.number].block); });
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
