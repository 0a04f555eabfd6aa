#include "core/model/network.h"

#include "core/base/error.h"

#include <fmt/format.h>

#include <algorithm>

namespace sortscope {

u32 Network::size() const {
    std::size_t total = 0;
    for (const auto& layer : layers)
        total += layer.size();
    return static_cast<u32>(total);
}

std::vector<WirePair> Network::comparators() const {
    std::vector<WirePair> sequence;
    for (const auto& layer : layers)
        sequence.insert(sequence.end(), layer.begin(), layer.end());
    return sequence;
}

Network scheduleNetwork(u32 wires, std::span<const WirePair> sequence) {
    if (wires == 0 || wires > Network::maxWires)
        throw InputError(fmt::format("a network has 1 to {} wires, not {}", Network::maxWires, wires));
    if (sequence.size() > Network::maxComparators)
        throw InputError(fmt::format("a network has at most {} comparators", Network::maxComparators));

    Network network{wires, {}};
    std::vector<u32> freeFrom(wires, 0);
    for (const WirePair pair : sequence) {
        if (pair.first == pair.last || greater(pair.first, pair.last) >= wires)
            throw InputError(
                fmt::format("comparator {}:{} does not join two of the {} wires", pair.first, pair.last, wires));
        const u32 layer = greater(freeFrom[pair.first], freeFrom[pair.last]);
        if (layer == network.depth())
            network.layers.emplace_back();
        network.layers[layer].push_back(pair);
        freeFrom[pair.first] = freeFrom[pair.last] = layer + 1;
    }
    for (auto& layer : network.layers)
        std::sort(layer.begin(), layer.end(),
                  [](WirePair a, WirePair b) { return lesser(a.first, a.last) < lesser(b.first, b.last); });
    return network;
}

std::vector<u32> applyNetwork(const Network& network, std::vector<u32> keys) {
    for (const auto& layer : network.layers)
        for (const WirePair pair : layer)
            if (keys[pair.last] < keys[pair.first])
                std::swap(keys[pair.first], keys[pair.last]);
    return keys;
}

} // namespace sortscope
