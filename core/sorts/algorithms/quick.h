#pragma once

#include "core/sorts/algorithms/quick_fallback.h"

// Quicksort with one thread for each range. The host launches one depth of the recursion at a time.

namespace sortscope {

/// Takes the first minimum of what is left, again and again.
DEVICE void selectionSort(auto& thread, const auto& items, Range range) {
    for (u32 i = range.begin; i + 1 < range.end; ++i) {
        const auto first = thread.load(items, i);
        auto least = first;
        u32 leastAt = i;
        for (u32 j = i + 1; j < range.end; ++j) {
            const auto item = thread.load(items, j);
            if (thread.compared(EventKind::Minimum, items, j, item, leastAt, least, item.key < least.key)) {
                least = item;
                leastAt = j;
            }
        }
        if (leastAt != i)
            thread.swap(items, i, first, leastAt, least);
    }
}

/// Hoare's partition round the middle key. Returns the gap between the two children.
DEVICE Range hoarePartition(auto& thread, const auto& items, Range range) {
    // Signed, as j may step to the left of index 0.
    int i = static_cast<int>(range.begin);
    int j = static_cast<int>(range.end) - 1;
    const auto pivot = thread.load(items, (i + j) / 2);
    thread.chosePivot(items, (i + j) / 2, pivot);
    while (i <= j) {
        auto left = thread.load(items, i);
        while (thread.compared(EventKind::ScanUp, items, i, left, j, pivot, left.key < pivot.key))
            left = thread.load(items, ++i);
        auto right = thread.load(items, j);
        while (thread.compared(EventKind::ScanDown, items, j, right, i, pivot, right.key > pivot.key))
            right = thread.load(items, --j);
        if (i > j)
            break;
        if (i < j)
            thread.swap(items, i, left, j, right);
        ++i;
        --j;
    }
    return {static_cast<u32>(j + 1), static_cast<u32>(i)};
}

template <class Code>
struct QuickDepth {
    static constexpr auto name = "quickDepth";
    Items<Code> items;
    Table ranges;
    /// Where each range's left child ends and its right child begins.
    Table children;
    u32 leaf;

    DEVICE void operator()(auto& block) const {
        block.step("Each thread partitions its range, or sorts it if it is short", [&](auto& thread) {
            const u32 task = thread.global;
            if (task >= ranges.length)
                return;
            const Range range = {thread.load(ranges, ranges.at(0, task)), thread.load(ranges, ranges.at(1, task))};
            Range finished = range;
            if (range.size() <= leaf)
                selectionSort(thread, items, range);
            else
                finished = hoarePartition(thread, items, range);
            thread.store(children, children.at(0, task), finished.begin);
            thread.store(children, children.at(1, task), finished.end);
        });
    }
};

struct Quick {
    template <class Code>
    using Kernels = KernelList<QuickDepth<Code>, CopyArray<Code>, MergeRuns<Code, RangeSharing>>;

    template <class Code>
    static void plan(Planner& planner) {
        const u32 n = planner.n();
        const u32 leaf = planner.setting("leaf");
        Items<Code> items = planner.input<Code>(n, Chunking::unsorted(n));
        std::vector<Range> tasks;
        if (n >= 2)
            tasks.push_back({0, n});

        for (u32 depth = 0; !tasks.empty(); ++depth) {
            std::vector<Range> shortOnes;
            std::vector<Range> longOnes;
            for (const Range task : tasks)
                (task.size() <= leaf ? shortOnes : longOnes).push_back(task);
            TaskQueue queue = {.depth = depth,
                               .sorter = "selection sort",
                               .queuedBy = planner.nextPass() - 1,
                               .passes = {planner.nextPass(), planner.nextPass() + 1}};
            planner.queue(queue, listedRanges(shortOnes));

            if (depth < planner.setting("max-depth")) {
                queue.sorter = "partition";
                planner.queue(queue, listedRanges(longOnes));
                tasks = runDepth(planner, items, depth, tasks, longOnes.size(), {});
                continue;
            }
            if (!shortOnes.empty())
                runDepth(planner, items, depth, shortOnes, 0, longOnes);
            if (!longOnes.empty()) {
                Items<Code> other = planner.secondBuffer<Code>();
                mergeSortRanges(planner, items, other, longOnes, queue);
            }
            return;
        }
    }

    /// Launches one thread for each task, reads back where they split, and returns their children.
    template <class Code>
    static std::vector<Range> runDepth(Planner& planner, const Items<Code>& items, u32 depth,
                                       const std::vector<Range>& tasks, std::size_t partitioned,
                                       const std::vector<Range>& waiting) {
        const auto count = static_cast<u32>(tasks.size());
        const u32 leaf = planner.setting("leaf");
        const Table ranges = planner.table("ranges", {"begin", "end"}, "thread", rangeCells(tasks));
        const Table children = planner.table("children", {"left ends", "right begins"}, "thread", count);
        const RangeList parents = planner.onHost(ranges).ranges();
        const auto childRange = [parents, gaps = planner.onHost(children).ranges()](u32 child) {
            const Range parent = parents.at(child / 2);
            const Range gap = gaps.at(child / 2);
            const Range range = child % 2 == 0 ? Range{parent.begin, gap.begin} : Range{gap.end, parent.end};
            return range.size() >= 2 ? range : Range{range.begin, range.begin};
        };
        // The lanes of a warp would take turns, so ranges get a warp each while there are few.
        const LaunchShape grid =
            gridOf(count, planner.n() <= 1024 ? lanesPerWarp : lesser(divideUp(count, 2048), lanesPerWarp));
        const std::size_t sorted = count - partitioned;
        const std::string partitions = withNumbers("{} range{s} split around the middle key", {partitioned});
        const std::string sorts = withNumbers("{} short range{s} finished by selection sort", {sorted});
        planner.launch(QuickDepth<Code>{items, ranges, children, leaf}, grid,
                       {.shape = PassShape::Partition,
                        .detail = labelWith("depth {}", {depth}),
                        .purpose = "One thread to a range: " + (sorted == 0        ? partitions
                                                                : partitioned == 0 ? sorts
                                                                                   : partitions + ", " + sorts),
                        .uses = {items.id, ranges.id, children.id},
                        .chunks = Chunking::among(items.length, {{{2 * count, childRange}, ChunkRole::Open},
                                                                 {listedRanges(waiting), ChunkRole::Open}}),
                        .blocks = blocksOfThreads(grid.threads, parents),
                        .serial = true});

        std::vector<Range> next;
        for (u32 child = 0; child < 2 * count; ++child)
            if (const Range range = childRange(child); !range.empty())
                next.push_back(range);
        return next;
    }

    static void choose(SettingsChooser& settings) {
        const u32 n = settings.n();
        const u32 leaf = settings.between("leaf", n <= 64 ? 3 : n <= 1024 ? 8 : 33, 1, 1024);
        // Random keys need about twice the depth of perfect splits. In a large array the few ranges that get that far
        // are quicker merged, and an input that defeats the pivot gives up sooner.
        const u32 perfectDepth = ceilLog2(divideUp(n, leaf));
        settings.between("max-depth", n <= 1024 ? 2 * perfectDepth + 4 : perfectDepth + 4, 0, 256);
    }

    static std::vector<std::string> rulesByHand(const RunSpec& /*spec*/, const Settings& settings) {
        return {
            withNumbers("A pass handles every open range [l, r] of indices once; both ends belong to it. A range "
                        "of up to {} keys is sorted completely.",
                        {settings.at("leaf")}),
            "Otherwise the pivot is the key at index (l + r) / 2. With i = l and j = r, while i <= j: move i past the "
            "keys that come before the pivot, move j past those that come after it, and if i <= j, swap the keys at i "
            "and j and move both indices inward. The ranges [l, j] and [i, r] stay open if they hold two keys or more.",
            mergeFallbackRule(settings)};
    }

    static AlgorithmInfo describe() {
        return {.name = "quick",
                .title = "Quicksort",
                .summary = "Each range is partitioned by one thread, and its two children are launched at the next "
                           "depth. The first pass has a single thread, and every pass waits for its longest range.",
                .work = "O(n log n)",
                .depth = "O(n) on average",
                .paper = "C. A. R. Hoare, Quicksort, 1962",
                .family = Family::Quicksort,
                .hasTasks = true,
                .maxN = 1 << 20,
                .settings =
                    {{"leaf", "The longest range that gets a selection sort", "1 to 1024", {1, 2, 3, 4, 8, 16, 33}},
                     {"max-depth", "The depth at which merge sort takes over", "0 to 256", {0, 1, 2, 3, 4, 8, 16, 32}}},
                .rulesByHand = rulesByHand,
                .sameGridsUpTo = 1024};
    }
};

} // namespace sortscope
