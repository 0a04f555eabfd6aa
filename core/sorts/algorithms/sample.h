#pragma once

#include "core/sorts/algorithms/bucket_sort.h"

// Sample sort: a task's buckets lie between splitters from a sorted sample, so they come out about equal for any keys.
// Origins break ties, so that even equal keys are shared out.

namespace sortscope {

/// Finds a key's bucket among the count - 1 splitters of its task.
template <class Code>
struct SplitterSearch {
    static constexpr bool searches = true;
    static constexpr u32 fewestTunedBits = 6;
    u32 count;
    u32 bits;
    u32 comparisons;
    Items<Code> splitters;
    u32 firstSplitter;
    /// Of many splitters, the leading 32 bits, which nearly always decide. Node i has the children 2i and 2i + 1.
    Shared<u32> tree;

    static DEVICE u32 leadingBits(Item<Code> item) { return static_cast<u32>(item.key >> (8 * sizeof(Code) - 32)); }

    DEVICE void prepare(auto& thread) const {
        if (bits < fewestTunedBits || thread.id == 0 || thread.id >= count)
            return;
        const u32 depth = bitWidth(thread.id) - 1;
        const u32 rank = (2 * (thread.id - (1U << depth)) + 1) << (bits - 1 - depth);
        thread.store(tree, thread.id, leadingBits(thread.load(splitters, firstSplitter + rank - 1)));
    }

    template <u32 PerThread>
    DEVICE void search(auto& thread, u32 depths, auto holds, const Item<Code> (&items)[PerThread],
                       u32 (&found)[PerThread]) const {
        // First all the walks down the tree, which have no branches and so overlap.
        bool isOpen[PerThread];
        UNROLL
        for (u32 k = 0; k < PerThread; ++k) {
            isOpen[k] = holds(k) && depths < fewestTunedBits;
            found[k] = holds(k) && !isOpen[k] ? descend(thread, depths, items[k], isOpen[k]) : 0;
        }
        UNROLL
        for (u32 k = 0; k < PerThread; ++k)
            if (isOpen[k])
                found[k] = settle(thread, items[k], found[k]);
    }

    /// The first bucket that the leading bits allow. They may tie.
    DEVICE u32 descend(auto& thread, u32 depths, Item<Code> item, bool& ties) const {
        u32 node = 1;
        UNROLL
        for (u32 depth = 0; depth < mostBucketBits; ++depth) {
            if (depth < depths) {
                const u32 splitter = thread.load(tree, node);
                ties |= leadingBits(item) == splitter;
                node = 2 * node + (leadingBits(item) > splitter);
            }
        }
        return node - (1U << depths);
    }

    /// A binary search among the splitters themselves. A tie is mostly with one of them, so it starts there.
    DEVICE u32 settle(auto& thread, Item<Code> item, u32 low) const {
        u32 high = count - 1;
        u32 middle = bits < fewestTunedBits ? high / 2 : lesser(low + 1, high - 1);
        DO_NOT_UNROLL
        for (; low < high; middle = (low + high) / 2) {
            if (sortsBefore(item, thread.load(splitters, firstSplitter + middle)))
                high = middle;
            else
                low = middle + 1;
        }
        return low;
    }
};

template <class Code>
struct SplitterRule {
    using Buckets = SplitterSearch<Code>;
    u32 count;
    /// count - 1 for each task, in order.
    Items<Code> splitters;

    DEVICE Buckets bucketsOf(auto& block, SplitQueue::Tile tile) const {
        const u32 bits = bitWidth(count - 1);
        const auto tree =
            sharedCounters(block, "search tree", bits < Buckets::fewestTunedBits ? 0 : count, tile.range.begin);
        return {count, bits, bits, splitters, tile.task * (count - 1), tree};
    }
    static DEVICE bool leavesKeysThatDiffer(auto& /*block*/, u32 /*task*/) { return true; }
};

/// A block for each task sorts a sample of its keys, and keeps evenly spaced ones.
template <class Code>
struct ChooseSplitters {
    static constexpr auto name = "chooseSplitters";
    static constexpr u32 maxThreads = 512;
    static constexpr u32 perThread = 7;
    static constexpr u32 capacity = maxThreads * perThread;
    Items<Code> keys;
    RangeTable tasks;
    SplitterRule<Code> rule;
    u32 samplesPerBucket;
    /// The keys that a bucket should get. A short task leaves its last buckets empty.
    u32 aim;

    /// One from each of `samples` equal stretches. A long one gives a scrambled place, to miss any pattern in the keys.
    static DEVICE u32 placeOfSample(Range task, u32 sample, u32 samples) {
        const u32 stretch = task.size() / samples;
        const u32 scrambled = (sample + 1) * (sample + 1) * 2654435761U >> 8;
        return task.begin + sample * stretch + sample * (task.size() % samples) / samples +
               (stretch < 32 ? 0 : scrambled % stretch);
    }

    DEVICE void operator()(auto& block) const {
        const Range task = tasks.rangeAt(block, block.id);
        const u32 wanted = lesser(greater(divideUp(task.size(), aim), 2), rule.count);
        const u32 samples = lesser(lesser(samplesPerBucket * wanted, capacity), task.size());
        const auto sample = sharedSamples<Code>(block, "sample", samples, task.begin);
        block.step({"Load a sample of {} key{s}", samples}, [&](auto& thread) {
            gatherCells<perThread>(
                thread, keys, [&](u32 i) { return placeOfSample(task, i, samples); }, sample, 0, samples);
        });
        sortInSharedMemory<perThread>(block, sample, TileCut{divideUp(samples, block.threads) | 1, samples}, samples);
        const u32 buckets = lesser(wanted, samples);
        block.step("Keep evenly spaced keys of the sample as the splitters", [&](auto& thread) {
            for (u32 i = thread.id + 1; i < rule.count; i += block.threads)
                thread.store(rule.splitters, block.id * (rule.count - 1) + i - 1,
                             i < buckets ? thread.load(sample, i * samples / buckets)
                                         : Item<Code>{paddingKey<Code>, none});
        });
    }
};

template <class Code>
class SplitBySplitters {
public:
    using Rule = SplitterRule<Code>;
    /// Uneven buckets need more room.
    using Finish = FinishBuckets<Code, sizeof(Code) == 4 ? 9 : 13>;
    using Choose = ChooseSplitters<Code>;

    explicit SplitBySplitters(Planner& planner) : planner_(planner) {}

    /// A sample gives uneven buckets, and those of one level after another more so.
    static u32 aim(u32 longest) { return longest / 3; }
    /// For a task whose length is known, and whose buckets are to be finished.
    static u32 lastAim(u32 longest) { return divideUp(2 * longest, 5); }

    SplitChoice<Rule> choose(const SplitLevel<Code>& level) {
        const Rule rule = {level.buckets,
                           planner_.shortArray<Code>("splitters", level.tasks.count * (level.buckets - 1))};
        const u32 samples = lesser(planner_.setting("samples") * level.buckets, Choose::capacity);
        const u32 aim = level.isFollowed ? 1 : lastAim(planner_.setting("tile"));
        planner_.launch(
            Choose{level.keys, level.queue.tasks, rule, planner_.setting("samples"), aim},
            {level.tasks.count, lesser(paddedLength(samples), Choose::maxThreads), samples * u32{sizeof(Item<Code>)}},
            {.shape = PassShape::Prepare,
             .group = level.group,
             .detail = "sample",
             .purpose = withNumbers("Each task sorts a sample of up to {} keys, and keeps up to {} of them "
                                    "as splitters",
                                    {samples, level.buckets - 1}),
             .uses = {level.keys.id, rule.splitters.id, level.queue.tasks.id},
             .blocks = blocksOver(level.tasks)});
        return {rule, rule.splitters.id, level.buckets * 4, "by a search among the splitters"};
    }

private:
    Planner& planner_;
};

struct Sample {
    template <class Code>
    using Kernels = KernelList<BucketSortKernels<Code, SplitBySplitters<Code>>, ChooseSplitters<Code>>;

    template <class Code>
    static void plan(Planner& planner) {
        BucketSort<Code, SplitBySplitters<Code>>(planner).sort();
    }

    static void choose(SettingsChooser& settings) {
        chooseBucketSortSettings<SplitBySplitters>(settings);
        settings.between("samples", settings.n() <= smallBucketSort ? 2 : 32, 1, 64);
    }

    static std::vector<std::string> rulesByHand(const RunSpec& /*spec*/, const Settings& settings) {
        return {withNumbers("A range of L keys gets B buckets: L / {} rounded up, but from 2 to {}. Its sample has S = "
                            "{} B keys, or L if that is less: those at the indices i L / S of the range, rounded down.",
                            {SplitBySplitters<u32>::lastAim(settings.at("tile")), settings.at("buckets"),
                             settings.at("samples")}),
                "The splitters are the keys at the indices b S / B of the sorted sample, for b from 1 to B - 1. Each "
                "is the first of its bucket. Of two equal keys, the one that came first in the input counts as less.",
                bucketFinishRule(settings)};
    }

    static Blanks listingBlanks(const RunSpec& spec, const Settings& settings) {
        Blanks blanks = bucketSortBlanks<SplitBySplitters>(spec, settings);
        blanks["most-samples"] =
            std::to_string(lesser(settings.at("samples") * settings.at("buckets"), ChooseSplitters<u32>::capacity));
        return blanks;
    }

    static AlgorithmInfo describe() {
        std::vector<SettingInfo> settings = bucketSortSettings<SplitBySplitters>();
        settings.push_back({"samples", "Keys in the sample for each bucket", "1 to 64", {1, 2, 3, 4, 8, 16, 32}});
        return {.name = "sample",
                .title = "Sample sort",
                .summary =
                    "A sorted sample gives splitters, which cut any keys into buckets of about equal length. Once "
                    "a bucket fits a tile, one block sorts it in shared memory.",
                .work = "O(n log n)",
                .depth = "O(log² n)",
                .paper = "N. Leischner, V. Osipov and P. Sanders, GPU sample sort, 2010",
                .family = Family::BucketSort,
                .stable = true,
                .exampleN = 32,
                .settings = settings,
                .rulesByHand = rulesByHand,
                .listingBlanks = listingBlanks,
                .baseline = Baseline::CubMerge};
    }
};

} // namespace sortscope
