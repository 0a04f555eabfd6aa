#pragma once

#include "core/base/error.h"
#include "core/sorts/algorithms/best_networks.h"
#include "core/sorts/plan/planner.h"
#include "core/sorts/plan/words.h"

// A fixed sorting network, built in or the user's own, one launch for each layer.

namespace sortscope {

template <class Code>
struct NetworkLayer {
    static constexpr auto name = "networkLayer";
    Items<Code> items;
    WiredNetwork network;
    u32 layer;

    DEVICE void operator()(auto& block) const {
        block.step("Run the layer's comparators that join two keys", [&](auto& thread) {
            const WirePair pair = network.pair(layer, thread.id);
            compareExchangeBelow(thread, items, pair, items.length);
        });
    }
};

struct FixedNetwork {
    template <class Code>
    using Kernels = KernelList<NetworkLayer<Code>>;

    template <class Code>
    static void plan(Planner& planner) {
        const u32 n = planner.n();
        const Items<Code> items = planner.input<Code>(n, Chunking::unsorted(n));
        if (n < 2)
            return;
        const std::optional<Network>& own = planner.spec().network;
        const Network& network = own ? *own : smallestBuiltIn(n);
        const WiredNetwork wired = planner.wire(network);
        for (u32 layer = 0; layer < wired.layers; ++layer) {
            // The user's network may not sort, so its result is never drawn as a sorted run.
            const bool isSorted = layer + 1 == wired.layers && !own;
            planner.launch(
                NetworkLayer<Code>{items, wired, layer}, gridOf(static_cast<u32>(network.layers[layer].size())),
                {.shape = PassShape::Layer,
                 .detail = labelWith("layer {}", {layer + 1}),
                 .purpose = withNumbers("Each thread runs one comparator of the {}-wire network", {network.wires}) +
                            (network.wires > n ? ", unless it reaches past the last key" : ""),
                 .uses = {items.id},
                 .chunks = isSorted ? Chunking::runs(n, n) : Chunking::unsorted(n)});
        }
    }

    static const Network& smallestBuiltIn(u32 n) {
        const Network* network = builtInNetworks().data();
        while (network->wires < n)
            ++network;
        return *network;
    }

    static void choose(SettingsChooser& settings) {
        const std::optional<Network>& own = settings.spec().network;
        if (!own || own->wires == settings.n())
            return;
        // Spare wires can be skipped only if no comparator would carry their padding down.
        bool pointsOneWay = true;
        for (const auto& layer : own->layers)
            for (const WirePair pair : layer)
                pointsOneWay &= pair.first < pair.last;
        if (own->wires < settings.n() || !pointsOneWay)
            throw InputError(
                withNumbers("the network has {} wire{s}, but there are {} keys", {own->wires, settings.n()}));
    }

    static std::vector<std::string> rulesByHand(const RunSpec& spec, const Settings& /*settings*/) {
        return {comparatorNotationRule(spec), comparatorTieRule};
    }

    static Blanks listingBlanks(const RunSpec& spec, const Settings& /*settings*/) {
        const Network& network = spec.network ? *spec.network : smallestBuiltIn(spec.data->size());
        std::string comparators;
        std::string sizes;
        for (const auto& layer : network.layers) {
            comparators += pairsAsCode(layer) + ",\n";
            sizes += std::to_string(layer.size()) + ",\t";
        }
        // C has no empty arrays.
        return {{"wires", std::to_string(network.wires)},
                {"layers", std::to_string(network.depth())},
                {"comparators", sizes.empty() ? "{0, 0}" : comparators},
                {"layer-sizes", sizes.empty() ? "0" : sizes}};
    }

    static AlgorithmInfo describe() {
        return {.name = "network",
                .title = "Best-known network",
                .summary = "The smallest known network for 4, 8, 16 or 32 wires, or your own. Comparators that reach "
                           "past the last key are skipped.",
                .work = "5, 19, 60 or 185 comparators",
                .depth = "3, 6, 10 or 14 layers",
                .paper = "B. Dobbelaere, Smallest and fastest sorting networks for a given number of inputs",
                .isNetwork = true,
                .takesNetwork = true,
                .maxN = 32,
                .exampleN = 8,
                .rulesByHand = rulesByHand,
                .accessRule = comparatorAccessRule,
                .listingBlanks = listingBlanks};
    }
};

} // namespace sortscope
