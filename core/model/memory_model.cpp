#include "core/model/memory_model.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace sortscope {
namespace {

template <class T>
void keepDistinct(std::vector<T>& values) {
    std::ranges::sort(values);
    values.erase(std::unique(values.begin(), values.end()), values.end());
}

/// Indices into Frame::events. Those of some threads are one stretch in each part of the step.
std::vector<u32> eventsOfThreads(const Frame& frame, Range step, u32 block, Range threads) {
    const auto first = frame.events.begin();
    const auto order = [](const Event& event) {
        return std::tuple<u32, u32, u32>(event.block, event.part, event.thread);
    };
    const auto startOf = [&](u32 part, u32 thread) {
        return static_cast<u32>(
            std::ranges::lower_bound(first + step.begin, first + step.end, std::tuple(block, part, thread), {}, order) -
            first);
    };
    std::vector<u32> numbers;
    if (!frame.isInThreadOrder) {
        const auto blockStart = [&](u32 number) {
            return std::ranges::lower_bound(first + step.begin, first + step.end, number, {}, &Event::block);
        };
        for (auto event = blockStart(block), end = blockStart(block + 1); event != end; ++event)
            if (threads.contains(event->thread))
                numbers.push_back(static_cast<u32>(event - first));
        const auto threadOf = [&](u32 number) { return frame.events[number].thread; };
        if (!std::ranges::is_sorted(numbers, {}, threadOf))
            std::ranges::stable_sort(numbers, {}, threadOf);
        return numbers;
    }
    for (u32 part = 0, blockEnd = startOf(none, 0); startOf(part, 0) < blockEnd; ++part)
        for (u32 number = startOf(part, threads.begin), end = startOf(part, threads.end); number < end; ++number)
            numbers.push_back(number);
    return numbers;
}

} // namespace

void priceRequest(MemoryRequest& request, MemorySpace space) {
    if (space == MemorySpace::Global) {
        request.cost = countSectors(request.addresses, request.bytes);
        request.leastCost = leastSectors(request.addresses, request.bytes);
        return;
    }
    const Wavefronts wavefronts = countWavefronts(request.toShared());
    request.cost = wavefronts.count;
    request.leastCost = wavefronts.least;
    request.ways = wavefronts.ways;
}

WarpActivity analyseWarp(const Frame& frame, std::optional<u32> onlyStep, u32 block, u32 warp, u32 warpSize) {
    const Range threads{warp * warpSize, lesser((warp + 1) * warpSize, frame.info().launch.threads)};
    WarpActivity activity{block, warp, std::vector<std::vector<u32>>(threads.size()), {}};
    std::vector<std::vector<u32>> tableCells(threads.size());
    for (u32 step = 0; step < frame.steps.size(); ++step) {
        if (onlyStep && step != *onlyStep)
            continue;
        struct Instruction {
            /// Indices into activity.requests, and how many of them the latest lane has joined.
            std::vector<u32> requests;
            u32 lane = none;
            u32 joined = 0;
        };
        std::map<std::tuple<u8, u16, EventKind, u16>, Instruction> instructions;
        for (const u32 number : eventsOfThreads(frame, frame.steps[step].events, block, threads)) {
            const Event& event = frame.events[number];
            const bool isAccess =
                event.kind == EventKind::Load || event.kind == EventKind::Store || event.kind == EventKind::Add;
            if (!isAccess)
                continue;
            const BufferInfo& buffer = frame.buffers[event.buffer].info;
            const u32 lane = event.thread - threads.begin;
            std::vector<u32>& touched = buffer.content == Content::Table ? tableCells[lane] : activity.touched[lane];
            // A thread mostly comes back to what it has just used.
            if (const u32 index = (buffer.content == Content::Table ? 0 : buffer.anchor) + event.index;
                std::find(touched.end() - std::min<std::ptrdiff_t>(std::ssize(touched), 4), touched.end(), index) ==
                touched.end())
                touched.push_back(index);

            if (buffer.isRegisters || event.outcome)
                continue;
            Instruction& instruction = instructions[{event.part, event.buffer, event.kind, event.site}];
            if (instruction.lane != lane)
                instruction = {std::move(instruction.requests), lane, 0};
            if (instruction.joined == instruction.requests.size()) {
                if (activity.requests.size() == mostWarpRequests)
                    continue;
                instruction.requests.push_back(static_cast<u32>(activity.requests.size()));
                activity.requests.push_back(
                    {event.buffer, event.kind, event.bytes > 0 ? event.bytes : buffer.cellBytes});
            }
            MemoryRequest& request = activity.requests[instruction.requests[instruction.joined++]];
            request.lanes.push_back(lane);
            request.events.push_back(number);
            request.addresses.push_back(buffer.address(event.index));
        }
    }
    for (u32 lane = 0; lane < threads.size(); ++lane) {
        if (activity.touched[lane].empty())
            activity.touched[lane] = std::move(tableCells[lane]);
        keepDistinct(activity.touched[lane]);
    }
    for (MemoryRequest& request : activity.requests)
        priceRequest(request, frame.buffers[request.buffer].info.space);
    return activity;
}

} // namespace sortscope
