#pragma once

#include "core/sorts/plan/planner.h"
#include "core/sorts/plan/words.h"

// Bitonic sort, one launch for each layer of the network.

namespace sortscope {

/// Thread t owns one comparator. Which two keys it compares does not depend on the data.
template <class Code>
struct BitonicLayer {
    static constexpr auto name = "bitonicLayer";
    Items<Code> items;
    u32 size;
    u32 stride;

    DEVICE void operator()(auto& block) const {
        block.step({"Compare keys {} apart", stride}, [&](auto& thread) {
            const WirePair pair = bitonicPair(thread.global, size, stride);
            compareExchange(thread, items, pair);
        });
    }
};

/// How the launch of one bitonic layer is shown.
inline Pass bitonicLayerPass(u32 n, u32 length, u32 size, u32 stride, std::vector<BufferId> uses) {
    return {.shape = PassShape::Layer,
            .group = labelWith("size {}", {size}),
            .detail = labelWith("stride {}", {stride}),
            .purpose = withNumbers("Each thread compares two keys {} apart", {stride}) + paddingClause(n, length),
            .uses = std::move(uses),
            .chunks = Chunking::alternatingRuns(length, size),
            .blocks = blocksOfButterflies(gridOf(length / 2), stride)};
}

inline std::string bitonicLayerRule(const RunSpec& spec) {
    return "In the layer with a given size and stride, thread t compares the keys at the indices p = 2t - (t mod "
           "stride) and p + stride. The " +
           spec.firstKey() + " goes to index p if p / size is even, and to index p + stride if it is odd.";
}

struct Bitonic {
    template <class Code>
    using Kernels = KernelList<BitonicLayer<Code>>;

    template <class Code>
    static void plan(Planner& planner) {
        const u32 length = paddedLength(planner.n());
        const Items<Code> items = planner.input<Code>(length, Chunking::runs(length, 1));
        for (u32 size = 2; size <= length; size *= 2)
            for (u32 stride = size / 2; stride > 0; stride /= 2)
                planner.launch(BitonicLayer<Code>{items, size, stride}, gridOf(length / 2),
                               bitonicLayerPass(planner.n(), length, size, stride, {items.id}));
    }

    static void choose(SettingsChooser& /*settings*/) {}

    static std::vector<std::string> rulesByHand(const RunSpec& spec, const Settings& /*settings*/) {
        return {bitonicLayerRule(spec), comparatorTieRule};
    }

    static AlgorithmInfo describe() {
        return {.name = "bitonic",
                .title = "Bitonic",
                .summary = "A rising run next to a falling one is bitonic. Comparing its halves, then its quarters and "
                           "so on sorts it. The comparisons are fixed in advance, so every thread has the same work.",
                .work = "O(n log² n)",
                .depth = "O(log² n)",
                .paper = "K. E. Batcher, Sorting networks and their applications, 1968",
                .family = Family::Bitonic,
                .isNetwork = true,
                .rulesByHand = rulesByHand,
                .rulesGivePairs = true,
                .launchRule = layerLaunchRule,
                .accessRule = comparatorAccessRule,
                .baseline = Baseline::PlainBitonic};
    }
};

} // namespace sortscope
