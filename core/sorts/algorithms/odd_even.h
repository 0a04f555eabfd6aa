#pragma once

#include "core/sorts/plan/planner.h"
#include "core/sorts/plan/words.h"

// Odd-even transposition sort: bubble sort with every other neighbour compared at once.

namespace sortscope {

template <class Code>
struct TranspositionPhase {
    static constexpr auto name = "transpositionPhase";
    Items<Code> items;
    u32 phase;

    DEVICE void operator()(auto& block) const {
        block.step("Compare neighbours", [&](auto& thread) {
            const WirePair pair = neighbourPair(thread.global, phase);
            compareExchangeBelow(thread, items, pair, items.length);
        });
    }
};

struct OddEven {
    template <class Code>
    using Kernels = KernelList<TranspositionPhase<Code>>;

    template <class Code>
    static void plan(Planner& planner) {
        const u32 n = planner.n();
        const Items<Code> items = planner.input<Code>(n, Chunking::unsorted(n));
        const LaunchShape grid = gridOf(n / 2);
        for (u32 phase = 0; phase < n; ++phase) {
            const u32 odd = phase % 2;
            const auto threadOf = [=](u32 index) {
                return index < odd || (index - odd) / 2 >= n / 2 ? none : (index - odd) / 2;
            };
            planner.launch(
                TranspositionPhase<Code>{items, phase}, grid,
                {.shape = PassShape::Layer,
                 .detail = odd ? "odd pairs" : "even pairs",
                 .purpose = withNumbers(n < odd + 2 ? "No pair of neighbours starts at index {}"
                                                    : "Neighbours are compared from index {} on, one pair to a thread",
                                        {odd}),
                 .uses = {items.id},
                 .chunks = phase + 1 == n ? std::optional(Chunking::runs(n, n)) : std::nullopt,
                 .blocks = blocksOfThreads(grid.threads, threadOf)});
        }
    }

    static void choose(SettingsChooser& /*settings*/) {}

    static std::vector<std::string> rulesByHand(const RunSpec& spec, const Settings& /*settings*/) {
        return {"In pass 1, 3, 5, ... thread t compares the keys at the indices 2t and 2t + 1. In pass 2, 4, 6, ... it "
                "compares those at 2t + 1 and "
                "2t + 2, if the array has both. The " +
                    spec.firstKey() + " goes to the lower index.",
                comparatorTieRule};
    }

    static AlgorithmInfo describe() {
        return {.name = "odd-even",
                .title = "Odd-even transposition",
                .summary = "Neighbours are compared, the even pairs and the odd pairs in turn. A key moves one place a "
                           "pass at most, so it takes n passes.",
                .work = "O(n²)",
                .depth = "O(n)",
                .paper = "A. N. Habermann, Parallel neighbor-sort, 1972",
                .family = Family::Transposition,
                .stable = true,
                .isNetwork = true,
                .maxN = 1 << 16,
                .exampleN = 10,
                .rulesByHand = rulesByHand,
                .rulesGivePairs = true,
                .accessRule = comparatorAccessRule};
    }
};

} // namespace sortscope
