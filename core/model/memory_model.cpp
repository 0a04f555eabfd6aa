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

std::vector<u64> unitsTouched(std::span<const u64> addresses, u32 bytes, u32 unitBytes) {
    std::vector<u64> units;
    for (const u64 address : addresses)
        for (u64 unit = address / unitBytes; unit <= (address + bytes - 1) / unitBytes; ++unit)
            units.push_back(unit);
    keepDistinct(units);
    return units;
}

/// Whether no lane needs another cell than the lane whose number differs from its own in this bit.
bool pairsShareCells(const MemoryRequest& request, u32 laneBit) {
    for (std::size_t part = 0; part < request.lanes.size(); ++part) {
        const auto partner = std::ranges::find(request.lanes, request.lanes[part] ^ laneBit);
        if (partner != request.lanes.end() &&
            request.addresses[partner - request.lanes.begin()] != request.addresses[part])
            return false;
    }
    return true;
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
    for (u32 part = 0, blockEnd = startOf(none, 0); startOf(part, 0) < blockEnd; ++part)
        for (u32 number = startOf(part, threads.begin), end = startOf(part, threads.end); number < end; ++number)
            numbers.push_back(number);
    return numbers;
}

} // namespace

std::vector<u64> sectorsTouched(std::span<const u64> addresses, u32 bytes) {
    return unitsTouched(addresses, bytes, sectorBytes);
}

std::vector<LaneGroup> laneGroups(const MemoryRequest& request, u32 cellBytes) {
    const bool paired = request.kind == EventKind::Load && cellBytes > bankBytes &&
                        (pairsShareCells(request, 1) || pairsShareCells(request, 2));
    const u32 size = lesser(hardwareWarp, (paired ? 2 : 1) * bankCount * bankBytes / cellBytes);
    std::vector<LaneGroup> groups;
    for (u32 first = 0; first < hardwareWarp; first += size) {
        LaneGroup group{{first, first + size}};
        const std::span addresses(request.addresses.begin() +
                                      (std::ranges::lower_bound(request.lanes, first) - request.lanes.begin()),
                                  request.addresses.begin() +
                                      (std::ranges::lower_bound(request.lanes, first + size) - request.lanes.begin()));
        for (const u64 word : unitsTouched(addresses, cellBytes, bankBytes))
            ++group.words[word % bankCount];
        groups.push_back(group);
    }
    return groups;
}

void priceRequest(MemoryRequest& request, MemorySpace space, u32 cellBytes) {
    if (space == MemorySpace::Global) {
        const auto words = static_cast<u32>(unitsTouched(request.addresses, cellBytes, bankBytes).size());
        request.cost = static_cast<u32>(sectorsTouched(request.addresses, cellBytes).size());
        request.leastCost = divideUp(words * bankBytes, sectorBytes);
        return;
    }
    for (const LaneGroup& group : laneGroups(request, cellBytes)) {
        request.cost += group.wavefronts();
        request.leastCost += group.wavefronts() > 0;
        request.ways = greater(request.ways, group.wavefronts());
    }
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
        std::map<std::tuple<u8, u16, EventKind>, Instruction> instructions;
        for (const u32 number : eventsOfThreads(frame, frame.steps[step].events, block, threads)) {
            const Event& event = frame.events[number];
            const bool isAccess =
                event.kind == EventKind::Load || event.kind == EventKind::Store || event.kind == EventKind::Add;
            if (!isAccess)
                continue;
            const BufferInfo& buffer = frame.buffers[event.buffer].info;
            const u32 lane = event.thread - threads.begin;
            if (buffer.content == Content::Table)
                tableCells[lane].push_back(event.index);
            else
                activity.touched[lane].push_back(buffer.anchor + event.index);

            Instruction& instruction = instructions[{event.part, event.buffer, event.kind}];
            if (instruction.lane != lane)
                instruction = {std::move(instruction.requests), lane, 0};
            if (instruction.joined == instruction.requests.size()) {
                instruction.requests.push_back(static_cast<u32>(activity.requests.size()));
                activity.requests.push_back({event.buffer, event.kind});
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
    for (MemoryRequest& request : activity.requests) {
        const BufferInfo& buffer = frame.buffers[request.buffer].info;
        priceRequest(request, buffer.space, buffer.cellBytes);
    }
    return activity;
}

} // namespace sortscope
