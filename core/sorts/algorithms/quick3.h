#pragma once

#include "core/sorts/algorithms/best_networks.h"
#include "core/sorts/algorithms/quick3_leaves.h"
#include "core/sorts/algorithms/quick3_pivots.h"
#include "core/sorts/algorithms/quick_fallback.h"
#include "core/sorts/plan/words.h"

// A task-queue quicksort with three pivots, after TurtleSort. The queues stay on the device: for each depth the host
// reads back only their four lengths, to size the next launches.

namespace sortscope {

inline u32 networkLeafThreads(u32 longest) {
    return greater(2, paddedLength(longest) / 2);
}

inline u32 oddEvenLeafThreads(u32 longest) {
    return divideUp(longest, longest > 2 * lanesPerWarp ? 4 : 2);
}

template <class Code>
class Quick3Driver {
public:
    explicit Quick3Driver(Planner& planner)
        : planner_(planner), n_(planner.n()), chunks_{n_, greater(1, lesser(planner.setting("chunks"), n_))} {}

    void sort() {
        items_ = planner_.input<Code>(n_, Chunking::covering({mergedChunks(1), ChunkRole::Open}));
        if (n_ < 2)
            return;
        aside_ = planner_.secondBuffer<Code>();
        PartitionQueue queue = firstQueue();
        u32 depth = 0;
        for (; queue.tasks.length > 0 && depth < planner_.setting("max-depth"); ++depth)
            queue = partition(queue, depth);
        if (queue.tasks.length > 0) {
            const RangeList tasks = planner_.onHost(queue.tasks).ranges();
            std::vector<Range> ranges(tasks.count);
            for (u32 task = 0; task < tasks.count; ++task)
                ranges[task] = tasks.at(task);
            mergeSortRanges(planner_, items_, aside_, ranges, {.depth = depth, .queuedBy = queuedBy_});
        }
        for (u32 width = 1; width < chunks_.count; width *= 2)
            mergeByRank(width);
    }

private:
    /// The pivots are numbered in the order of the sort, so p1 is the largest when descending.
    std::vector<std::string> bucketNames() const {
        const bool descending = planner_.spec().descending;
        return {descending ? "> p1" : "< p1", "= p1", "p1…p2", "= p2", "p2…p3", "= p3", descending ? "< p3" : "> p3"};
    }

    /// Blocks shrink with the tasks, each depth leaving about a third of the length.
    u32 threadsAt(u32 depth) const {
        u32 length = chunks_.size();
        while (depth-- > 0)
            length /= 3;
        return n_ <= 128 ? 8 : length >= 1024 ? 128 : 64;
    }

    u32 tileAt(u32 depth) const { return threadsAt(depth) * (n_ <= 1024 ? 1 : PartitionQueue::keysPerThread); }

    RangeList mergedChunks(u32 width) const {
        return {divideUp(chunks_.count, width), [width, chunks = chunks_](u32 run) {
                    return Range{chunks.start(run * width), chunks.start((run + 1) * width)};
                }};
    }

    PartitionQueue firstQueue() {
        std::vector<Range> tasks;
        for (u32 chunk = 0; chunk < chunks_.count; ++chunk)
            if (const Range range = mergedChunks(1).at(chunk); range.size() >= 2)
                tasks.push_back(range);
        const Pieces tiles = piecesOf(tasks, tileAt(0));
        std::vector<u32> owners;
        for (u32 task = 0; task < tasks.size(); ++task)
            owners.insert(owners.end(), divideUp(tasks[task].size(), tileAt(0)), task);
        return {planner_.table("tasks", {"begin", "end", "first block"}, "task", rangeCells(tasks, tiles.first)),
                planner_.table("owners", {"task"}, "block", owners), tileAt(0)};
    }

    /// Takes a queue's tasks one depth further, sorts the leaves among their buckets, and returns the next queue.
    PartitionQueue partition(const PartitionQueue& queue, u32 depth) {
        const std::string group = labelWith("depth {}", {depth});
        const Dispatch dispatch = {planner_.setting("network"), planner_.setting("brute"), tileAt(depth + 1)};
        const u32 firstPass = planner_.nextPass();
        const u32 taskCount = queue.tasks.length;
        const u32 threads = threadsAt(depth);
        const HostTable tasks = planner_.onHost(queue.tasks);
        const auto tileRange = [tasks, owners = planner_.onHost(queue.owners), tile = queue.tile](u32 block) {
            const u32 task = owners(0, block);
            const u32 begin =
                tasks(PartitionQueue::Begin, task) + (block - tasks(PartitionQueue::FirstBlock, task)) * tile;
            return Range{begin, lesser(begin + tile, tasks(PartitionQueue::End, task))};
        };
        const RangeList tiles = {queue.owners.length, tileRange};

        const Table counts = planner_.table("bucket counts", bucketNames(), "block", tiles.count);
        planner_.launch(
            CountPivotBuckets<Code>{items_, aside_, queue, counts}, {tiles.count, threads, 7 * 4},
            {.shape = PassShape::Count,
             .group = group,
             .detail = "count",
             .purpose = withNumbers(
                 "For {} task{s}, blocks count the seven buckets around the first, middle and last keys", {taskCount}),
             .uses = {items_.id, aside_.id, counts.id, queue.tasks.id},
             .consults = {queue.owners.id},
             .blocks = blocksOver(tiles),
             .bucketNames = bucketNames()});
        const ScannedTable scanned =
            planner_.scan(counts, "block offsets", "totals",
                          {.group = group,
                           .detail = "scan",
                           .purpose = "A prefix sum tells each block where its part of each bucket goes"});

        const Table starts = planner_.table("bucket starts", bucketNames(), "task", taskCount);
        const Table demand =
            planner_.table("queue demand", {"network", "odd-even", "partition", "blocks"}, "task", taskCount);
        planner_.launch(ScatterPivotBuckets<Code>{aside_, items_, queue, scanned, starts, demand, dispatch},
                        {tiles.count, threads, scatterSharedBytes<Code>(queue.tile, threads, 7) + 7 * 4},
                        {.shape = PassShape::Scatter,
                         .group = group,
                         .detail = "scatter",
                         .purpose = "Each key goes to its bucket, and those that equal a pivot need no further split",
                         .uses = {items_.id, aside_.id, starts.id, scanned.offsets.id, scanned.totals.id, demand.id},
                         .consults = {queue.tasks.id, queue.owners.id},
                         .chunks = Chunking::among(n_, {bucketChunks(tasks, planner_.onHost(starts), taskCount)}),
                         .blocks = blocksOver(tiles),
                         .bucketNames = bucketNames()});
        planner_.queue(
            {.depth = depth, .sorter = "partition", .queuedBy = queuedBy_, .passes = {firstPass, planner_.nextPass()}},
            tasks.ranges());
        return enqueue(queue, starts, demand, dispatch, depth);
    }

    ChunkSet bucketChunks(HostTable tasks, HostTable starts, u32 taskCount) const {
        const auto bucketRange = [=](u32 j) {
            return Range{starts(j % 7, j / 7),
                         j % 7 < 6 ? starts(j % 7 + 1, j / 7) : tasks(PartitionQueue::End, j / 7)};
        };
        return {{7 * taskCount, bucketRange}, [names = bucketNames()](u32 j, Chunk& chunk) {
                    chunk.role = j % 7 % 2 == 0 && chunk.range.size() >= 2 ? ChunkRole::Open : ChunkRole::Settled;
                    chunk.label = names[j % 7];
                }};
    }

    PartitionQueue enqueue(const PartitionQueue& queue, const Table& starts, const Table& demand, Dispatch dispatch,
                           u32 depth) {
        const std::string group = labelWith("depth {}", {depth});
        const ScannedTable queueSlots =
            planner_.scan(demand, "queue slots", "queue lengths",
                          {.group = group,
                           .detail = "count the queue slots",
                           .purpose = "A prefix sum gives each task its slots in the queues"});
        const HostTable lengths = planner_.onHost(queueSlots.totals);
        const Table network = planner_.table("network queue", {"begin", "end"}, "leaf", lengths(Dispatch::Network, 0));
        const Table brute = planner_.table("odd-even queue", {"begin", "end"}, "leaf", lengths(Dispatch::Brute, 0));
        const PartitionQueue next = {
            planner_.table("next tasks", {"begin", "end", "first block"}, "task", lengths(Dispatch::Partition, 0)),
            planner_.table("owners", {"task"}, "block", lengths(Dispatch::Blocks, 0)), dispatch.nextTile};

        // What is still open after each of the next launches.
        std::vector<ChunkSet> open;
        for (const Table& table : {next.tasks, brute, network})
            open.emplace_back(planner_.onHost(table).ranges(), ChunkRole::Open);
        const auto openAfterLeaves = [&](std::size_t queues) {
            return Chunking::among(n_, {open.begin(), open.begin() + queues});
        };

        const u32 team = lesser(divideUp(queue.owners.length, 16 * queue.tasks.length), 256);
        queuedBy_ = planner_.nextPass();
        planner_.launch(EnqueueBuckets{queue.tasks, starts, queueSlots.offsets, dispatch, network, brute, next, team},
                        gridOf(queue.tasks.length * team),
                        {.shape = PassShape::Prepare,
                         .group = group,
                         .detail = "enqueue",
                         .purpose = withNumbers(
                             "Buckets are queued by length: {} for a network, {} for odd-even and {} to be split again",
                             {network.length, brute.length, next.tasks.length}),
                         .uses = {network.id, brute.id, next.tasks.id, next.owners.id, starts.id, queueSlots.offsets.id,
                                  queue.tasks.id},
                         .chunks = openAfterLeaves(3)});

        if (network.length > 0) {
            NetworkLeaves<Code> kernel = {items_, network, {}};
            for (u32 i = 0; i < 4; ++i)
                kernel.networks[i] = planner_.wire(builtInNetworks()[i]);
            sortLeaves(kernel, networkLeafThreads(dispatch.network), depth, "network", "a fixed network",
                       openAfterLeaves(2));
        }
        if (brute.length > 0)
            sortLeaves(OddEvenLeaves<Code>{items_, brute}, oddEvenLeafThreads(dispatch.brute), depth, "odd-even",
                       "odd-even transposition", openAfterLeaves(1));
        return next;
    }

    template <class Kernel>
    void sortLeaves(const Kernel& kernel, u32 threads, u32 depth, const std::string& sorter, const std::string& method,
                    const Chunking& after) {
        const RangeList leaves = planner_.onHost(kernel.leaves).ranges();
        planner_.queue({.depth = depth + 1,
                        .sorter = sorter,
                        .queuedBy = queuedBy_,
                        .passes = {planner_.nextPass(), planner_.nextPass() + 1}},
                       leaves);
        planner_.launch(kernel, {leaves.count, threads, divideUp(4 * threads, 16) * 16 * u32{sizeof(Item<Code>)}},
                        {.shape = PassShape::Layers,
                         .group = labelWith("depth {}", {depth}),
                         .detail = sorter + " leaves",
                         .purpose = withNumbers("One block to a leaf sorts {} short bucket{s} in shared memory by ",
                                                {leaves.count}) +
                                    method,
                         .uses = {items_.id, kernel.leaves.id},
                         .chunks = after,
                         .blocks = blocksOver(leaves)});
    }

    void mergeByRank(u32 width) {
        const RangeList merged = mergedChunks(2 * width);
        planner_.launch(
            RankMerge<Code>{items_, aside_, chunks_, width}, gridOf(n_),
            {.shape = PassShape::Merge,
             .group = "rank merge",
             .detail = labelWith("into {} run{s}", {merged.count}),
             .purpose =
                 "A key's new place is its rank in its own run plus its rank in the other, found by one binary search" +
                 loneRunClause(mergedChunks(width).count, 2),
             .uses = {items_.id, aside_.id},
             .array = aside_.id,
             .chunks = Chunking::covering({merged, ChunkRole::Forward}),
             .blocks = blocksOver(evenRanges(n_, gridOf(n_).threads))});
        std::swap(items_, aside_);
    }

    Planner& planner_;
    u32 n_;
    FirstChunks chunks_;
    Items<Code> items_;
    Items<Code> aside_;
    /// The pass that filled the latest queues.
    u32 queuedBy_ = 0;
};

struct Quick3 {
    template <class Code>
    using Kernels =
        KernelList<CountPivotBuckets<Code>, ScatterPivotBuckets<Code>, ScanRows, EnqueueBuckets, NetworkLeaves<Code>,
                   OddEvenLeaves<Code>, RankMerge<Code>, CopyArray<Code>, MergeRuns<Code, RangeSharing>>;

    template <class Code>
    static void plan(Planner& planner) {
        Quick3Driver<Code>(planner).sort();
    }

    static void choose(SettingsChooser& settings) {
        const u32 n = settings.n();
        // Each round of rank merges costs more than a depth of partitions, so a large array has none.
        const u32 chunks = settings.between("chunks", n <= 1024 ? 2 : n <= 1 << 21 ? 8 : 1, 1, 1024);
        const u32 network = settings.between("network", n <= 128 ? 4 : n <= 1024 ? 8 : 32, 1, 32);
        const u32 brute = settings.between("brute", n <= 128 ? 12 : n <= 1024 ? 24 : 128, 1, 1024);
        // Ordered input is only halved at each depth, and random input's longest branch is about as deep. In a large
        // array the few tasks that get so far are quicker merged than given seven launches a depth.
        const u32 halvings = ceilLog2(divideUp(n, chunks * greater(network, brute)));
        settings.between("max-depth", n <= 1 << 21 ? halvings + 3 : greater(halvings, 3) - 2, 0, 256);
    }

    static std::vector<std::string> rulesByHand(const RunSpec& /*spec*/, const Settings& settings) {
        return {withNumbers(
                    "The first tasks are {} chunks of equal length, of which the last takes the remainder. The first, "
                    "middle (at index start + length / 2) and last keys of a task, put in the order of the sort, are "
                    "its pivots p1, p2 and p3.",
                    {settings.at("chunks")}),
                "Its keys go to seven buckets, in which they keep their order: before p1, equal to p1, between, equal "
                "to p2, between, equal to p3, after p3. A repeated pivot leaves its later bucket empty.",
                withNumbers("The equal buckets are final. Of the others, one pass sorts those of up to {} keys "
                            "(network), another those of up to {} (odd-even), and longer ones become tasks. At the end "
                            "the chunks are merged in pairs.",
                            {settings.at("network"), settings.at("brute")}),
                mergeFallbackRule(settings)};
    }

    /// The listing keeps one block size for all depths.
    static Blanks listingBlanks(const RunSpec& spec, const Settings& settings) {
        const u32 n = spec.data->size();
        const u32 threads = n <= 128 ? 8 : 64;
        const u32 networkThreads = networkLeafThreads(settings.at("network"));
        Blanks blanks = {{"threads", std::to_string(threads)},
                         {"tile", std::to_string(n <= 1024 ? threads : threads * PartitionQueue::keysPerThread)},
                         {"network-threads", std::to_string(networkThreads)},
                         {"brute-threads", std::to_string(oddEvenLeafThreads(settings.at("brute")))},
                         {"first-layers", "0"}};
        u32 layers = 0;
        for (const Network& network : builtInNetworks()) {
            if (network.wires > 2 * networkThreads)
                break;
            for (const auto& layer : network.layers)
                blanks["layers"] += '{' + pairsAsCode(layer) + "},\n";
            layers += network.depth();
            blanks["first-layers"] += ", " + std::to_string(layers);
        }
        return blanks;
    }

    static AlgorithmInfo describe() {
        return {.name = "quick3",
                .title = "Quicksort, three pivots",
                .summary =
                    "Three pivots split each task into seven buckets, with many blocks on a long task. Buckets are "
                    "queued by length for a network, odd-even transposition or another split. The sorted chunks "
                    "are merged by rank.",
                .work = "O(n log n)",
                .depth = "O(log² n)",
                .paper =
                    "After TurtleSort; D. Cederman and P. Tsigas, GPU-Quicksort, 2009, for the count, scan and scatter",
                .family = Family::BucketSort,
                .hasTasks = true,
                .exampleN = 40,
                .settings =
                    {{"chunks", "First tasks, which are merged at the end", "1 to 1024", {1, 2, 4, 8, 16}},
                     {"network", "The longest bucket that goes to a fixed network", "1 to 32", {2, 4, 8, 16, 32}},
                     {"brute",
                      "The longest bucket that goes to odd-even transposition",
                      "1 to 1024",
                      {4, 8, 12, 16, 32, 64, 128}},
                     {"max-depth", "The depth at which merge sort takes over", "0 to 256", {0, 1, 2, 3, 4, 8, 16, 32}}},
                .rulesByHand = rulesByHand,
                .listingBlanks = listingBlanks,
                .sameGridsUpTo = 1023};
    }
};

} // namespace sortscope
