#pragma once

#include "core/sorts/plan/planner.h"
#include "core/sorts/plan/words.h"

// Batcher's odd-even merge sort, one launch for each layer of the network.

namespace sortscope {

template <class Code>
struct OddEvenMergeLayer {
    static constexpr auto name = "oddEvenMergeLayer";
    Items<Code> items;
    u32 size;
    u32 stride;

    DEVICE void operator()(auto& block) const {
        block.step({"Compare keys {} apart, all the same way", stride}, [&](auto& thread) {
            const u32 p = lowerWire(thread.global, stride);
            // The first layer compares the two runs. Each later one reaches back, and leaves the chunk's ends alone.
            if (stride == size / 2)
                compareExchange(thread, items, {p, p + stride});
            else if ((p & (size - 1)) >= stride)
                compareExchange(thread, items, {p - stride, p});
        });
    }
};

struct OddEvenMerge {
    template <class Code>
    using Kernels = KernelList<OddEvenMergeLayer<Code>>;

    template <class Code>
    static void plan(Planner& planner) {
        const u32 length = paddedLength(planner.n());
        const Items<Code> items = planner.input<Code>(length, Chunking::runs(length, 1));
        const LaunchShape grid = gridOf(length / 2);
        for (u32 size = 2; size <= length; size *= 2) {
            for (u32 stride = size / 2; stride > 0; stride /= 2) {
                const auto threadOf = [=](u32 index) {
                    const u32 shifted = stride == size / 2 ? index : index + stride;
                    return shifted < length ? shifted / (2 * stride) * stride + shifted % stride : none;
                };
                planner.launch(
                    OddEvenMergeLayer<Code>{items, size, stride}, grid,
                    {.shape = PassShape::Layer,
                     .group = labelWith("size {}", {size}),
                     .detail = labelWith("stride {}", {stride}),
                     .purpose =
                         withNumbers(stride == size / 2
                                         ? "Each thread compares two keys {} apart, one from each run"
                                         : "Threads compare keys {} apart, but not the keys at the ends of each chunk",
                                     {stride}) +
                         paddingClause(planner.n(), length),
                     .uses = {items.id},
                     .chunks = Chunking::runs(length, size),
                     .blocks = blocksOfThreads(grid.threads, threadOf)});
            }
        }
    }

    static void choose(SettingsChooser& /*settings*/) {}

    static std::vector<std::string> rulesByHand(const RunSpec& spec, const Settings& /*settings*/) {
        return {comparatorNotationRule(spec), comparatorTieRule};
    }

    static AlgorithmInfo describe() {
        return {.name = "odd-even-merge",
                .title = "Odd-even merge",
                .summary = "Two runs are merged by merging their even and their odd positions, and then comparing "
                           "neighbours. It has bitonic sort's depth with fewer comparators, so some threads are idle.",
                .work = "O(n log² n)",
                .depth = "O(log² n)",
                .paper = "K. E. Batcher, Sorting networks and their applications, 1968",
                .isNetwork = true,
                .rulesByHand = rulesByHand,
                .launchRule = layerLaunchRule,
                .accessRule = comparatorAccessRule,
                .baseline = Baseline::PlainBitonic};
    }
};

} // namespace sortscope
