#include "ui/views/network/launch_layers.h"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace sortscope {
namespace {

std::vector<Range> blocksIfApart(const std::map<u32, Range>& spans) {
    std::vector<Range> blocks;
    for (const auto& [block, span] : spans) {
        if (!blocks.empty() && blocks.back().end > span.begin)
            return {};
        blocks.push_back(span);
    }
    return blocks;
}

} // namespace

LaunchLayers launchLayers(const Frame& frame) {
    const Range wires = frame.after().range;
    LaunchLayers launch{frame.before().values};
    // Indices that are about to be filled in stand for the keys in their first order.
    if (launch.origins.size() != wires.size() || frame.info().shape == PassShape::Prepare)
        launch.origins = frame.after().values;
    std::map<u32, Range> blockSpans;
    std::vector<std::vector<const Event*>> events;

    for (u32 step = 0; step < frame.steps.size(); ++step) {
        // A thread may run several layers in its registers between two barriers.
        const std::size_t firstLayer = events.size();
        std::unordered_map<u32, u32> depths;
        for (u32 number = frame.steps[step].events.begin; number < frame.steps[step].events.end; ++number) {
            const Event& event = frame.events[number];
            if (event.kind != EventKind::Comparator)
                continue;
            const BufferInfo& buffer = frame.buffers[event.buffer].info;
            const WirePair pair{buffer.anchor + event.index, buffer.anchor + event.other};
            const u32 depth = greater(depths[pair.first], depths[pair.last]);
            depths[pair.first] = depths[pair.last] = depth + 1;
            if (firstLayer + depth >= events.size()) {
                events.emplace_back();
                launch.layers.push_back({step});
            }
            if (!wires.contains(pair.first) && !wires.contains(pair.last))
                continue;
            events[firstLayer + depth].push_back(&event);
            launch.layers[firstLayer + depth].pairs.push_back(pair);
            launch.inSharedMemory |= buffer.space == MemorySpace::Shared;
            const Range touched{lesser(pair.first, pair.last), greater(pair.first, pair.last) + 1};
            Range& span = blockSpans.try_emplace(event.block, touched).first->second;
            span = {lesser(span.begin, touched.begin), greater(span.end, touched.end)};
        }
    }
    events.resize(std::max<std::size_t>(events.size(), 1));
    launch.layers.resize(events.size());
    launch.blocks = blocksIfApart(blockSpans);

    for (std::size_t index = 0; index < events.size(); ++index) {
        LaunchLayers::Layer& layer = launch.layers[index];
        layer.columns = packColumns(layer.pairs);
        layer.origins = index == 0 ? launch.origins : launch.layers[index - 1].origins;
        for (std::size_t each = 0; each < layer.pairs.size(); ++each) {
            const Event& event = *events[index][each];
            const WirePair pair = layer.pairs[each];
            layer.swapped.push_back(event.outcome);
            if (event.outcome && wires.contains(pair.first))
                layer.origins[pair.first - wires.begin] = event.otherValue;
            if (event.outcome && wires.contains(pair.last))
                layer.origins[pair.last - wires.begin] = event.value;
        }
    }
    return launch;
}

} // namespace sortscope
