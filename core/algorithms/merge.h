#pragma once

#include "core/kernels/merging.h"
#include "core/plan/planner.h"
#include "core/plan/words.h"

// Bottom-up merge sort between two buffers.

namespace sortscope {

/// Chunk c is made of the runs 2c and 2c + 1. `threadsPerChunk` threads share it.
struct EvenRunSharing {
    u32 n;
    u32 width;
    u32 threadsPerChunk;

    DEVICE MergeShare shareFor(auto& thread) const {
        const u32 chunk = thread.global / threadsPerChunk;
        const RunPair runs = runsAt(chunk * 2 * width, width, n);
        return shareOf(runs, thread.global % threadsPerChunk, 2 * width / threadsPerChunk);
    }
};

struct BottomUpMerge {
    template <class Code>
    using Kernels = KernelList<MergeRuns<Code, EvenRunSharing>>;

    template <class Code>
    static void plan(Planner& planner) {
        const u32 n = planner.n();
        Items<Code> from = planner.input<Code>(n, Chunking::runs(n, 1));
        Items<Code> to = planner.secondBuffer<Code>();
        for (u32 width = 1; width < n; width *= 2) {
            const u32 share = lesser(2 * width, longestShare<Code>(n));
            const u32 threadsPerChunk = 2 * width / share;
            const LaunchShape grid = gridOf(divideUp(n, share));
            planner.launch(MergeRuns<Code, EvenRunSharing>{from, to, {n, width, threadsPerChunk}}, grid,
                           {.shape = PassShape::Merge,
                            .detail = labelWith("chunks of {}", {2 * width}),
                            .purpose = mergeOfRuns(n, width, share),
                            .uses = {from.id, to.id},
                            .array = to.id,
                            .chunks = Chunking::runs(n, 2 * width),
                            .blocks = blocksOver(evenRanges(n, share * grid.threads))});
            std::swap(from, to);
        }
    }

    static void choose(SettingsChooser& /*settings*/) {}

    static AlgorithmInfo describe() {
        return {.name = "merge",
                .title = "Merge, bottom-up",
                .summary = "Each pass merges neighbouring runs into the other buffer. One thread takes one chunk, so "
                           "the busy threads halve with every pass. Above 1,024 keys, threads share the long chunks.",
                .work = "O(n log n)",
                .depth = "O(n) with one thread to a chunk",
                .paper = "H. H. Goldstine and J. von Neumann, Planning and coding of problems for an electronic "
                         "computing instrument, 1948",
                .stable = true,
                .baseline = Baseline::ThreadPerChunkMerge};
    }
};

} // namespace sortscope
