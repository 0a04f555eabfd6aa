#pragma once

#include "core/sorts/algorithms/merge_path_four_way.h"
#include "core/sorts/plan/planner.h"
#include "core/sorts/plan/words.h"

// Merge sort in which every block, and every thread in it, produces an equal share of each merge.

namespace sortscope {

/// Each block sorts one tile in shared memory.
template <class Code>
struct SortTile {
    static constexpr auto name = "sortTile";
    static constexpr u32 maxThreads = 512;
    static constexpr u32 minResidentBlocks = sizeof(Code) == 4 ? 2 : 1;
    Items<Code> keys;
    u32 items;

    DEVICE void operator()(auto& block) const {
        const u32 offset = block.id * block.threads * items;
        const u32 count = lesser(block.threads * items, keys.length - offset);
        const auto tile = sharedTile<Code>(block, "tile", count, offset);
        block.step("Load the tile into shared memory",
                   [&](auto& thread) { copyCells<16>(thread, keys, offset, tile, 0, count); });
        withTileCut(block, items, count, [&](auto cut) {
            sortInSharedMemory<HeldItems<Code>::capacity>(block, tile, cut, block.threads * cut.items);
        });
        block.step("Store the sorted tile", [&](auto& thread) { copyCells<8>(thread, tile, 0, keys, offset, count); });
    }
};

/// Where an output tile lies in the merge of two runs of `width`.
struct TileLayout {
    u32 n;
    u32 tile;
    u32 width;

    HOST_DEVICE MergeShare shareOfTile(u32 index) const {
        const u32 part = index % (2 * width / tile);
        return shareOf(runsAt((index - part) * tile, width, n), part, tile);
    }
};

/// One thread for each output tile finds where the merge path crosses that tile's diagonal.
template <class Code>
struct PartitionRuns {
    static constexpr auto name = "partitionRuns";
    Items<Code> keys;
    Table splits;
    TileLayout layout;

    DEVICE void operator()(auto& block) const {
        block.step("Search along each tile's cross-diagonal", [&](auto& thread) {
            if (thread.global >= splits.length)
                return;
            const MergeShare share = layout.shareOfTile(thread.global);
            thread.store(splits, thread.global, coRank(thread, keys, share.runs, share.diagonal));
        });
    }
};

/// The same with a block for each tile. Its threads all look at once, so the search waits for memory less often.
template <class Code>
struct PartitionRunsTogether : PartitionRuns<Code> {
    DEVICE void operator()(auto& block) const {
        const MergeShare share = this->layout.shareOfTile(block.id);
        const RunPair runs = share.runs;
        Range open = coRankBounds(runs, share.diagonal);
        auto takesLeft = registers<u32>(block);
        while (!open.empty()) {
            const u32 stride = divideUp(open.size(), block.threads);
            block.step({"Search along each tile's cross-diagonal, at points {} apart", stride}, [&](auto& thread) {
                const u32 point = open.begin + (thread.id + 1) * stride - 1;
                takesLeft[thread] = point < open.end && coRankExceeds(thread, this->keys, runs, share.diagonal, point);
            });
            open.begin += block.exclusiveSum(takesLeft) * stride;
            open.end = lesser(open.begin + stride - 1, open.end);
        }
        block.withoutBarrier([&](auto& thread) {
            if (thread.id == 0)
                thread.store(this->splits, block.id, open.begin);
        });
        block.barrier("Write where the path crosses");
    }
};

/// Each block merges the two pieces that make up its output tile.
template <class Code>
struct MergeTile {
    static constexpr auto name = "mergeTile";
    static constexpr u32 maxThreads = 512;
    static constexpr u32 minResidentBlocks = sizeof(Code) == 4 ? 2 : 1;
    Items<Code> from;
    Items<Code> to;
    Table splits;
    TileLayout layout;
    u32 items;

    DEVICE void operator()(auto& block) const {
        const MergeShare share = layout.shareOfTile(block.id);
        const RunPair runs = share.runs;
        const u32 offset = runs.begin + share.diagonal;
        const u32 leftBefore = block.load(splits, block.id);
        const u32 leftAfter = offset + share.count == runs.end ? runs.left().size() : block.load(splits, block.id + 1);
        const RunPair pieces = {0, leftAfter - leftBefore, share.count};
        const auto sourceIndex = [&](u32 i) {
            return i < pieces.middle ? runs.begin + leftBefore + i
                                     : runs.middle + (share.diagonal - leftBefore) + (i - pieces.middle);
        };
        const auto tile = sharedTile<Code>(block, "tile", share.count, offset);
        auto held = registers<HeldItems<Code>>(block);

        block.step("Load the tile's piece of each run into shared memory",
                   [&](auto& thread) { gatherCells<16>(thread, from, sourceIndex, tile, 0, share.count); });
        withTileCut(block, items, share.count, [&](auto cut) {
            block.step({"Each thread finds its own diagonal and merges up to {} key{s}", items},
                       [&](auto& thread) { held[thread].merge(thread, tile, cut.share(pieces, thread.id)); });
            block.step("Write the merged keys back to the tile",
                       [&](auto& thread) { held[thread].store(thread, tile, cut.cellsOf(thread)); });
        });
        block.step("Store the tile in the other buffer",
                   [&](auto& thread) { copyCells<8>(thread, tile, 0, to, offset, share.count); });
    }
};

struct MergePath {
    /// Between these two, a whole block searches for a tile's share of four runs. It reads more, which tells once there
    /// are many.
    static constexpr u32 longestSearchedAlone = 8192;
    static constexpr u32 mostTilesSearchedTogether = 2400;

    template <class Code>
    using Kernels = KernelList<SortTile<Code>, PartitionRuns<Code>, PartitionRunsTogether<Code>, MergeTile<Code>,
                               PartitionFourRuns<Code>, PartitionFourRunsTogether<Code>, MergeFourPieces<Code>>;

    template <class Code>
    static void plan(Planner& planner) {
        const u32 n = planner.n();
        Items<Code> from = planner.input<Code>(n, Chunking::runs(n, 1));
        if (n < 2)
            return;
        const u32 tile = planner.setting("tile");
        const u32 items = planner.setting("items");
        const RangeList tiles = evenRanges(n, tile);
        const LaunchShape grid = {tiles.count, tile / items, tile * u32{sizeof(Item<Code>)}};
        planner.launch(SortTile<Code>{from, items}, grid,
                       {.shape = PassShape::Merge,
                        .detail = "sort the tiles",
                        .purpose = blocksOnTiles("sorts", n, tile) + " in shared memory",
                        .uses = {from.id},
                        .chunks = Chunking::runs(n, tile),
                        .blocks = blocksOver(tiles)});
        if (n <= tile)
            return;

        Items<Code> to = planner.secondBuffer<Code>();
        for (u32 width = tile; width < n; std::swap(from, to)) {
            const bool fourWays = planner.setting("ways") == 4 && n > 2 * width;
            const u32 merged = (fourWays ? 4 : 2) * width;
            const Table splits = fourWays
                                     ? planner.table("splits", {"from run 1", "from run 2", "from run 3", "from run 4"},
                                                     "tile", tiles.count)
                                     : planner.table("splits", {"from the left run"}, "tile", tiles.count);
            const bool searchesTogether =
                planner.setting("ways") == 4 && n > longestSearchedAlone && tiles.count <= mostTilesSearchedTogether;
            const LaunchShape searchGrid = searchesTogether && fourWays
                                               ? PartitionFourRunsTogether<Code>::gridFor(tiles.count)
                                           : searchesTogether ? LaunchShape{tiles.count, lanesPerWarp, 0}
                                                              : gridOf(tiles.count, lanesPerWarp);
            const std::string loneRun = loneRunClause(divideUp(n, width), merged / width);
            const Pass partition = {
                .shape = PassShape::Split,
                .group = labelWith("runs of {}", {merged}),
                .detail = "partition",
                .purpose =
                    (fourWays           ? "One search for each tile finds where its share of up to four runs begins"
                     : searchesTogether ? "A warp for each tile searches for where its share of two runs begins"
                                        : "One binary search for each tile finds where its share of two runs begins") +
                    loneRun,
                .uses = {from.id, splits.id},
                .blocks = blocksOver(searchesTogether ? tiles : evenRanges(n, tile * searchGrid.threads))};
            const Pass merge = {.shape = PassShape::Merge,
                                .group = partition.group,
                                .detail = "merge",
                                .purpose = blocksOnTiles("fills", n, tile) +
                                           withNumbers(" by merging up to {} to a thread", {items}) + loneRun,
                                .uses = {from.id, to.id, splits.id},
                                .array = to.id,
                                .chunks = Chunking::runs(n, merged),
                                .blocks = blocksOver(tiles)};
            if (fourWays) {
                const PartitionFourRuns<Code> search = {from, splits, {n, tile, width}};
                if (searchesTogether)
                    planner.launch(PartitionFourRunsTogether<Code>{search}, searchGrid, partition);
                else
                    planner.launch(search, searchGrid, partition);
                planner.launch(MergeFourPieces<Code>{from, to, splits, {n, tile, width}, items}, grid, merge);
            } else {
                const PartitionRuns<Code> search = {from, splits, {n, tile, width}};
                if (searchesTogether)
                    planner.launch(PartitionRunsTogether<Code>{search}, searchGrid, partition);
                else
                    planner.launch(search, searchGrid, partition);
                planner.launch(MergeTile<Code>{from, to, splits, {n, tile, width}, items}, grid, merge);
            }
            width = merged;
        }
    }

    static void choose(SettingsChooser& settings) {
        constexpr u32 capacity = HeldItems<u32>::capacity;
        const auto tilesFor = [&](u32 items) {
            return doublings(2 * items,
                             lesser(SortTile<u32>::maxThreads * items, maxSharedBytes / settings.itemBytes()));
        };
        const bool isSmall = settings.n() <= 1024;
        u32 automaticItems = isSmall ? 2 : settings.n() <= 1 << 20 ? fewItems : manyItems;
        if (const std::optional<u32> tile = settings.given("tile")) {
            u32 best = isSmall ? 2 : capacity;
            automaticItems = 0;
            for (u32 items = 1; items <= capacity; ++items)
                for (const u32 allowed : tilesFor(items))
                    if (allowed == *tile && (automaticItems == 0 || items <= best))
                        automaticItems = items;
            if (automaticItems == 0 && !settings.given("items"))
                settings.refuse("tile", *tile,
                                withNumbers("items (1 to 16) times a power of two from 2 to 512, up to {}, "
                                            "since a tile must fit in 64 KiB of shared memory",
                                            {maxSharedBytes / settings.itemBytes()}));
        }
        const u32 items = settings.between("items", automaticItems, 1, capacity);
        const u32 threads = isSmall                   ? greater(2, paddedLength(divideUp(settings.n(), 4 * items)))
                            : settings.n() <= 1 << 23 ? 256
                                                      : 2048 / settings.itemBytes();
        settings.oneOf("tile", threads * items, tilesFor(items),
                       "items times a power of two, within 64 KiB of shared memory");
        // Four ways halve the launches and the trips through memory. Two are easier to follow.
        settings.oneOf("ways", settings.n() > longestSearchedAlone ? 4 : 2, {2, 4});
    }

    static std::vector<std::string> rulesByHand(const RunSpec& /*spec*/, const Settings& settings) {
        return {withNumbers("The first pass sorts each tile of {} keys. Each level then finds where its merges split, "
                            "and merges neighbouring runs, {} at a time.",
                            {settings.at("tile"), settings.at("ways")}),
                mergeTieRule};
    }

    static Blanks listingBlanks(const RunSpec& /*spec*/, const Settings& settings) {
        return settings.at("ways") == 4 ? Blanks{{"four-ways", ""}} : Blanks();
    }

    static std::string launchRule(const Settings& settings) {
        return withNumbers(
            "One launch sorts all tiles of {} keys, of which the last may be short. Each level takes two "
            "launches, and merges each group of up to {} neighbouring runs into one. The levels go on "
            "until one run is left.",
            {settings.at("tile"), settings.at("ways")});
    }

    static AlgorithmInfo describe() {
        return {
            .name = "merge-path",
            .title = "Merge path",
            .summary = "A merge is a path through the grid of its two runs. Binary searches along the cross-diagonals "
                       "cut it into equal shares, so all threads stay busy right up to the last merge.",
            .work = "O(n log n)",
            .depth = "O(log² n)",
            .paper = "O. Green, R. McColl and D. A. Bader, GPU merge path: a GPU merging algorithm, 2012",
            .family = Family::Merge,
            .stable = true,
            .exampleN = 32,
            .settings = {{"tile",
                          "Keys that one block sorts or merges in shared memory",
                          "items times a power of two from 2 to 512, up to 8192 (4096 for 64-bit keys)",
                          {4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 2816, 3840, 7680}},
                         {"items", "Keys that one thread holds in registers", "1 to 16", {1, 2, 3, 4, 7, 8, 11, 15}},
                         {"ways", "Runs that one pass merges", "2 or 4", {2, 4}}},
            .rulesByHand = rulesByHand,
            .launchRule = launchRule,
            .listingBlanks = listingBlanks,
            .sameGridsUpTo = longestSearchedAlone,
            .baseline = Baseline::CubMerge};
    }
};

} // namespace sortscope
