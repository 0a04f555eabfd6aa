#pragma once

#include "core/sorts/algorithms/merge.h"

// Top-down merge sort. The recursion is unrolled: one launch merges all the nodes of one depth.

namespace sortscope {

/// Walks down from the root. The bits of `node` say, from the top, whether to go left or right.
HOST_DEVICE RunPair recursionNode(u32 n, u32 depth, u32 node) {
    u32 begin = 0;
    u32 end = n;
    for (u32 bit = depth; bit-- > 0;) {
        const u32 middle = (begin + end) / 2;
        const bool goesRight = (node >> bit) & 1;
        begin = goesRight ? middle : begin;
        end = goesRight ? end : middle;
    }
    return {begin, (begin + end) / 2, end};
}

struct RecursionSharing {
    u32 n;
    u32 depth;
    u32 threadsPerNode;
    u32 share;

    DEVICE MergeShare shareFor(auto& thread) const {
        const u32 node = thread.global / threadsPerNode;
        if (node >= 1U << depth)
            return {};
        return shareOf(recursionNode(n, depth, node), thread.global % threadsPerNode, share);
    }
};

inline std::string mergeOfNodes(u32 n, u32 depth, u32 share) {
    const u32 nodes = 1U << depth;
    const u32 singles = n < 2 * nodes ? 2 * nodes - n : 0;
    const Mergers mergers{divideUp(n, nodes), share};
    const char* copies = singles == 0   ? ""
                         : singles == 1 ? ", and another copies a node of one key"
                                        : ", and {} others each copy a node of one key";
    return mergers.merge(nodes - singles, singles == 0) + withNumbers("the two halves of a node at depth {}", {depth}) +
           withNumbers(copies, {singles}) + mergers.sharing();
}

struct TopDownMerge {
    template <class Code>
    using Kernels = KernelList<MergeRuns<Code, RecursionSharing>>;

    template <class Code>
    static void plan(Planner& planner) {
        const u32 n = planner.n();
        Items<Code> from = planner.input<Code>(n, Chunking::runs(n, 1));
        Items<Code> to = planner.secondBuffer<Code>();
        for (u32 depth = ceilLog2(n); depth-- > 0;) {
            const auto nodeRange = [=](u32 node) {
                const RunPair runs = recursionNode(n, depth, node);
                return Range{runs.begin, runs.end};
            };
            const RangeList nodes = {1U << depth, nodeRange, divideUp(n, 1U << depth)};
            const u32 share = lesser(nodes.longest, longestShare<Code>(n));
            const u32 threadsPerNode = divideUp(nodes.longest, share);
            const LaunchShape grid = gridOf(nodes.count * threadsPerNode);
            const auto threadOf = [=](u32 index) {
                const u32 node = nodes.overlapping({index, index + 1}).begin;
                return node * threadsPerNode + (index - nodes.at(node).begin) / share;
            };
            planner.queue({.depth = depth, .sorter = "merge", .passes = {planner.nextPass(), planner.nextPass() + 1}},
                          nodes);
            planner.launch(MergeRuns<Code, RecursionSharing>{from, to, {n, depth, threadsPerNode, share}}, grid,
                           {.shape = PassShape::Merge,
                            .detail = labelWith("depth {}", {depth}),
                            .purpose = mergeOfNodes(n, depth, share),
                            .uses = {from.id, to.id},
                            .array = to.id,
                            .chunks = Chunking::covering({nodes, ChunkRole::Forward}),
                            .blocks = blocksOfThreads(grid.threads, threadOf)});
            std::swap(from, to);
        }
    }

    static void choose(SettingsChooser& /*settings*/) {}

    static std::vector<std::string> rulesByHand(const RunSpec& /*spec*/, const Settings& /*settings*/) {
        return {
            "The range of the indices b to e - 1 splits into two, of which the right one starts at index (b + e) / 2. "
            "The whole array has depth 0. A pass merges the two halves of each range of one depth, the deepest first.",
            mergeTieRule};
    }

    static std::string launchRule(const Settings& /*settings*/) {
        return "There is one launch for each depth that has a range of two keys or more.";
    }

    static std::string accessRule(const Settings& /*settings*/) {
        return "One thread makes each range of a depth, even a range of one key. It loads each key of the range once, "
               "and stores it once.";
    }

    static AlgorithmInfo describe() {
        return {.name = "merge-topdown",
                .title = "Merge, top-down",
                .summary = "Every range splits in the middle, and each pass merges all the nodes of one depth, deepest "
                           "first. The two runs of a merge never differ by more than one key.",
                .work = "O(n log n)",
                .depth = "O(n) with one thread to a node",
                .paper = "D. E. Knuth, The Art of Computer Programming, volume 3, section 5.2.4",
                .family = Family::Merge,
                .stable = true,
                .hasTasks = true,
                .exampleN = 11,
                .rulesByHand = rulesByHand,
                .launchRule = launchRule,
                .accessRule = accessRule,
                .baseline = Baseline::ThreadPerChunkMerge};
    }
};

} // namespace sortscope
