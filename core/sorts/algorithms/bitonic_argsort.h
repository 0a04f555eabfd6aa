#pragma once

#include "core/sorts/algorithms/bitonic.h"

// Bitonic sort of indices. The keys stay where they are.

namespace sortscope {

struct FillIndices {
    static constexpr auto name = "fillIndices";
    Global<u32> indices;

    DEVICE void operator()(auto& block) const {
        block.step("Each thread writes its own index",
                   [&](auto& thread) { thread.store(indices, thread.global, thread.global); });
    }
};

/// The comparators of bitonic sort, reading each key through its index.
template <class Code>
struct ArgsortLayer {
    static constexpr auto name = "argsortLayer";
    Items<Code> keys;
    Global<u32> indices;
    u32 n;
    u32 size;
    u32 stride;

    DEVICE void operator()(auto& block) const {
        block.step({"Read the keys through two indices {} apart, and compare them", stride}, [&](auto& thread) {
            const WirePair pair = bitonicPair(thread.global, size, stride);
            const u32 a = thread.load(indices, pair.first);
            const u32 b = thread.load(indices, pair.last);
            // An index from n up has no key: it is padding.
            const Code keyA = a < n ? thread.load(keys, a).key : paddingKey<Code>;
            const Code keyB = b < n ? thread.load(keys, b).key : paddingKey<Code>;
            const bool swaps =
                thread.compared(EventKind::Comparator, indices, pair.first, a, pair.last, b, keyA > keyB);
            thread.store(indices, swaps ? pair.last : pair.first, a);
            thread.store(indices, swaps ? pair.first : pair.last, b);
        });
    }
};

struct BitonicArgsort {
    template <class Code>
    using Kernels = KernelList<FillIndices, ArgsortLayer<Code>>;

    template <class Code>
    static void plan(Planner& planner) {
        const u32 length = paddedLength(planner.n());
        const Items<Code> keys = planner.input<Code>(length, Chunking::runs(length, 1));
        if (length == 0)
            return;
        const Global<u32> indices = planner.indexBuffer();
        planner.launch(FillIndices{indices}, gridOf(length),
                       {.shape = PassShape::Prepare,
                        .detail = "fill the indices",
                        .purpose = length == 1
                                       ? "The index buffer is filled with its one index, 0"
                                       : withNumbers("The index buffer is filled with 0 to {}, and only it will move",
                                                     {length - 1}),
                        .uses = {keys.id, indices.id},
                        .array = indices.id,
                        .blocks = blocksOver(evenRanges(length, gridOf(length).threads))});
        for (u32 size = 2; size <= length; size *= 2) {
            for (u32 stride = size / 2; stride > 0; stride /= 2) {
                Pass pass = bitonicLayerPass(planner.n(), length, size, stride, {keys.id, indices.id});
                pass.purpose =
                    withNumbers("Each thread reads two indices {} apart, and compares their keys", {stride}) +
                    paddingClause(planner.n(), length);
                planner.launch(ArgsortLayer<Code>{keys, indices, planner.n(), size, stride}, gridOf(length / 2), pass);
            }
        }
    }

    static void choose(SettingsChooser& /*settings*/) {}

    static std::vector<std::string> rulesByHand(const RunSpec& spec, const Settings& /*settings*/) {
        return {"The keys stay in place and the indices move. A row shows the keys as read through the indices.",
                bitonicLayerRule(spec), comparatorTieRule};
    }

    static std::string launchRule(const Settings& settings) {
        return layerLaunchRule(settings) + " One more launch, the first, fills the buffer of indices.";
    }

    static std::string accessRule(const Settings& /*settings*/) {
        return "Each comparator has one thread. It loads its two entries of the buffer of indices, and the key of each "
               "entry that is not padding. Then it stores both entries, whether or not they swap.";
    }

    static AlgorithmInfo describe() {
        return {.name = "bitonic-argsort",
                .title = "Bitonic argsort",
                .summary = "The bitonic network permutes a buffer of indices and reads each key through its index. The "
                           "keys never move, but their loads scatter. Indices from n up are the padding.",
                .work = "O(n log² n)",
                .depth = "O(log² n)",
                .paper = "K. E. Batcher, Sorting networks and their applications, 1968",
                .family = Family::Bitonic,
                .isNetwork = true,
                .exampleN = 12,
                .rulesByHand = rulesByHand,
                .rulesGivePairs = true,
                .launchRule = launchRule,
                .accessRule = accessRule,
                .baseline = Baseline::PlainBitonic};
    }
};

} // namespace sortscope
