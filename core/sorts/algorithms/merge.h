#pragma once

#include "core/base/error.h"
#include "core/sorts/kernels/merging.h"
#include "core/sorts/plan/planner.h"
#include "core/sorts/plan/words.h"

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

/// Who does a merge: one thread, or a team of them if it is longer than a thread's share.
struct Mergers {
    u32 longest;
    u32 share;

    /// "Each thread merges", or "3 threads each merge" if some others do something else.
    std::string merge(u32 count, bool areAll) const {
        const std::string noun = longest > share ? "team" : "thread";
        return count == 1 ? "One " + noun + " merges "
               : areAll   ? "Each " + noun + " merges "
                          : groupedDigits(count) + ' ' + noun + "s each merge ";
    }

    std::string sharing() const {
        return longest > share ? withNumbers(" (a thread takes up to {} keys, from its own co-rank)", {share}) : "";
    }
};

/// "Each thread merges two runs of 4", and what becomes of a short last run.
inline std::string mergeOfRuns(u32 n, u32 width, u32 share) {
    const u32 pairs = n / (2 * width);
    const u32 rest = n % (2 * width);
    const Mergers mergers{lesser(n, 2 * width), share};
    const std::string last = rest > width ? withNumbers("a run of {} with a run of {}", {width, rest - width})
                                          : withNumbers("the last run of {}, which has no partner", {rest});
    if (pairs == 0)
        return mergers.merge(1, true) + last + mergers.sharing();
    const std::string others =
        rest == 0 ? "" : (rest > width ? ", and another merges " : ", and another copies ") + last;
    return mergers.merge(pairs, rest == 0) + withNumbers("two runs of {}", {width}) + others + mergers.sharing();
}

struct BottomUpMerge {
    enum class Threads : u8 { PerChunk, Teams };

    /// An H200 takes about 0.2 s for this many keys on one thread. That leaves room for the probe within a launch's
    /// half second.
    static constexpr u32 mostKeysPerChunk = 1 << 21;

    /// The most keys that one thread merges.
    template <class Code>
    static u32 shareFor(u32 n, u32 threads) {
        if (static_cast<Threads>(threads) == Threads::PerChunk)
            return mostKeysPerChunk;
        return n <= 1024 ? 4 : longestShare<Code>(n);
    }

    template <class Code>
    using Kernels = KernelList<MergeRuns<Code, EvenRunSharing>>;

    template <class Code>
    static void plan(Planner& planner) {
        const u32 n = planner.n();
        Items<Code> from = planner.input<Code>(n, Chunking::runs(n, 1));
        Items<Code> to = planner.secondBuffer<Code>();
        for (u32 width = 1; width < n; width *= 2) {
            const u32 share = lesser(2 * width, shareFor<Code>(n, planner.setting("threads")));
            const u32 threadsPerChunk = 2 * width / share;
            const LaunchShape grid = gridOf(divideUp(n, share));
            const u32 keysOfBlock = lesser(share * grid.threads, n);
            planner.launch(MergeRuns<Code, EvenRunSharing>{from, to, {n, width, threadsPerChunk}}, grid,
                           {.shape = PassShape::Merge,
                            .detail = labelWith("chunks of {}", {2 * width}),
                            .purpose = mergeOfRuns(n, width, share),
                            .uses = {from.id, to.id},
                            .array = to.id,
                            .chunks = Chunking::runs(n, 2 * width),
                            .blocks = blocksOver(evenRanges(n, keysOfBlock)),
                            .serial = keysOfBlock > 1 << 15});
            std::swap(from, to);
        }
    }

    static void choose(SettingsChooser& settings) {
        const Threads threads = settings.choice("threads", settings.n() <= 1024 ? Threads::PerChunk : Threads::Teams);
        if (threads == Threads::PerChunk && settings.n() > mostKeysPerChunk)
            throw InputError(
                withNumbers("merge with threads=per-chunk takes at most {} keys, and there are {}: one thread "
                            "does the last merge alone, and a launch must end within half a second",
                            {mostKeysPerChunk, settings.n()}));
    }

    static Blanks listingBlanks(const RunSpec& spec, const Settings& settings) {
        const auto share = codeBytes(spec.data->type()) == 4 ? shareFor<u32> : shareFor<u64>;
        return {{"share", std::to_string(share(spec.data->size(), settings.at("threads")))}};
    }

    static std::vector<std::string> rulesByHand(const RunSpec& /*spec*/, const Settings& /*settings*/) {
        return {"Pass k merges neighbouring runs into chunks of 2^k keys, from the left. The last chunk may be short.",
                mergeTieRule};
    }

    static std::string launchRule(const Settings& /*settings*/) {
        return "The passes go on until one chunk holds all keys.";
    }

    static std::string accessRule(const Settings& settings) {
        return static_cast<Threads>(settings.at("threads")) == Threads::PerChunk
                   ? "One thread makes each chunk of a pass, even a chunk that is only copied. It loads each key of "
                     "the chunk once, and stores it once."
                   : "";
    }

    static AlgorithmInfo describe() {
        return {.name = "merge",
                .title = "Merge, bottom-up",
                .summary =
                    "Each pass merges neighbouring runs into the other buffer. One thread takes one chunk, so "
                    "the busy threads halve with every pass. Above 1,024 keys, teams share the long chunks by default.",
                .work = "O(n log n)",
                .depth = "O(n) with one thread to a chunk",
                .paper = "H. H. Goldstine and J. von Neumann, Planning and coding of problems for an electronic "
                         "computing instrument, 1948",
                .family = Family::Merge,
                .stable = true,
                .settings = {SettingInfo::choice("threads", "Who merges a chunk: one thread, or a team in equal shares",
                                                 {"per-chunk", "teams"})},
                .rulesByHand = rulesByHand,
                .launchRule = launchRule,
                .accessRule = accessRule,
                .listingBlanks = listingBlanks,
                .baseline = Baseline::ThreadPerChunkMerge};
    }
};

} // namespace sortscope
