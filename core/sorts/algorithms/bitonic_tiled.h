#pragma once

#include "core/sorts/algorithms/bitonic.h"
#include "core/sorts/kernels/copy.h"

// Bitonic sort that keeps the short strides in shared memory, and fuses several layers in registers.

namespace sortscope {

/// Which way the run of `size` around an index is sorted.
struct BitonicArrows {
    /// The last size, at which every run rises.
    u32 finalSize;
    /// The first pass over several tiles points its arrows the other way.
    bool opposite;

    DEVICE bool falls(u32 index, u32 size) const { return size != finalSize && ((index & size) != 0) != opposite; }
};

/// Loads 2^Layers elements that lie 2^low apart, runs that many layers on them in registers, and stores them. No other
/// thread touches them in these layers, so no barrier is needed in between. `offset` is the array index of items[0].
template <u32 Layers, class Buffer>
DEVICE void fusedLayers(auto& thread, const Buffer& items, u32 group, u32 low, u32 offset, u32 size,
                        BitonicArrows arrows) {
    constexpr u32 count = 1 << Layers;
    const u32 first = (group >> low << (low + Layers)) | (group & ((1U << low) - 1));
    const auto indexOf = [&](u32 k) { return SplitIndex{first, k << low}; };
    typename Buffer::Cell held[count];
    // Inverting the keys of a falling run lets every comparator point the same way.
    const bool falls = arrows.falls(offset + first, size);
    const auto inversion = -static_cast<decltype(held[0].key)>(falls);
    UNROLL
    for (u32 k = 0; k < count; ++k) {
        held[k] = thread.load(items, indexOf(k));
        held[k].key ^= inversion;
    }
    UNROLL
    for (u32 layer = 1; layer <= Layers; ++layer) {
        UNROLL
        for (u32 t = 0; t < count / 2; ++t) {
            const u32 a = lowerWire(t, count >> layer);
            const u32 b = a + (count >> layer);
            const bool swaps = held[a].key > held[b].key;
            thread.compared(EventKind::Comparator, items, indexOf(falls ? b : a), falls ? held[b] : held[a],
                            indexOf(falls ? a : b), falls ? held[a] : held[b], swaps);
            swapIf(swaps, held[a], held[b]);
        }
    }
    UNROLL
    for (u32 k = 0; k < count; ++k) {
        held[k].key ^= inversion;
        thread.store(items, indexOf(k), held[k]);
    }
}

/// Strides that are too long for a tile, straight on global memory.
template <class Code, u32 Layers>
struct BitonicGlobal {
    static constexpr auto name = "bitonicGlobal";
    Items<Code> items;
    u32 size;
    /// The log of the shortest stride.
    u32 low;
    BitonicArrows arrows;

    DEVICE void operator()(auto& block) const {
        const u32 longest = 1U << (low + Layers - 1);
        block.step(Layers == 1 ? StepTitle("Compare keys {} apart in global memory", longest)
                               : StepTitle("Run the strides from {} to {} in registers", longest, 1U << low),
                   [&](auto& thread) {
                       if (thread.global < items.length >> Layers)
                           fusedLayers<Layers>(thread, items, thread.global, low, 0, size, arrows);
                   });
    }
};

/// For each size in a range, all the strides that fit in a tile.
template <class Code, bool Swizzled>
struct BitonicTile {
    static constexpr auto name = "bitonicTile";
    static constexpr u32 maxThreads = 256;
    static constexpr u32 minResidentBlocks = sizeof(Code) == 4 ? 3 : 2;
    Items<Code> items;
    u32 logTile;
    u32 firstLogSize;
    u32 lastLogSize;
    u32 fuse;
    BitonicArrows arrows;
    bool isPadded;

    DEVICE auto allocateTile(auto& block, u32 offset) const {
        if constexpr (Swizzled)
            return sharedTile<Code, true>(block, "tile", 1U << logTile, offset);
        else
            return paddableTile<Code>(block, "tile", 1U << logTile, offset, isPadded);
    }

    DEVICE void operator()(auto& block) const {
        const u32 offset = block.id << logTile;
        const u32 count = lesser(1U << logTile, items.length - offset);
        const auto tile = allocateTile(block, offset);

        block.step("Load the tile from global into shared memory",
                   [&](auto& thread) { copyCells<256 / sizeof(Item<Code>)>(thread, items, offset, tile, 0, count); });

        for (u32 logSize = firstLogSize; logSize <= lastLogSize; ++logSize) {
            const u32 size = 1U << logSize;
            for (u32 low = lesser(logSize, logTile); low > 0;) {
                const u32 layers = (low - 1) % fuse + 1;
                low -= layers;
                block.step(layers == 1 ? StepTitle("Size {}: compare keys {} apart in shared memory", size, 1U << low)
                                       : StepTitle("Size {}: run {} layers in registers", size, layers),
                           [&](auto& thread) {
                               for (u32 group = thread.id; group < count >> layers; group += block.threads) {
                                   switch (layers) {
                                   case 1: fusedLayers<1>(thread, tile, group, low, offset, size, arrows); break;
                                   case 2: fusedLayers<2>(thread, tile, group, low, offset, size, arrows); break;
                                   case 3: fusedLayers<3>(thread, tile, group, low, offset, size, arrows); break;
                                   default: fusedLayers<4>(thread, tile, group, low, offset, size, arrows);
                                   }
                               }
                           });
            }
        }

        block.step("Store the tile back to global memory",
                   [&](auto& thread) { copyCells<8>(thread, tile, 0, items, offset, count); });
    }
};

struct BitonicTiled {
    static constexpr u32 maxFuse = 5;
    static constexpr u32 maxFuseInTile = 4;

    template <class Code>
    using Kernels =
        KernelList<BitonicTile<Code, true>, BitonicTile<Code, false>, BitonicGlobal<Code, 1>, BitonicGlobal<Code, 2>,
                   BitonicGlobal<Code, 3>, BitonicGlobal<Code, 4>, BitonicGlobal<Code, 5>>;

    template <class Code>
    static void plan(Planner& planner) {
        const u32 whole = paddedLength(planner.n());
        const u32 segment = planner.setting("segment") == 0 ? whole : lesser(planner.setting("segment"), whole);
        const u32 length = whole == 0 ? 0 : divideUp(planner.n(), segment) * segment;
        const Items<Code> items = planner.input<Code>(length, Chunking::runs(length, 1));
        if (segment < 2)
            return;

        const u32 tile = lesser(planner.setting("tile"), whole);
        const u32 logTile = ceilLog2(tile);
        const u32 fuse = planner.setting("fuse");
        const u32 tileFuse = lesser(fuse, maxFuseInTile);
        const auto layout = static_cast<CellLayout>(planner.setting("layout"));
        const bool isPadded = layout == CellLayout::Padded;
        constexpr u32 cellBytes = sizeof(Item<Code>);
        const LaunchShape tileGrid = {divideUp(length, tile), threadsOnTile(tile, fuse),
                                      (isPadded ? padded(tile, cellBytes) : tile) * cellBytes};
        const auto launchTiles = [&](u32 firstLogSize, u32 lastLogSize, BitonicArrows arrows, const Pass& pass) {
            if (layout == CellLayout::Swizzled)
                planner.launch(
                    BitonicTile<Code, true>{items, logTile, firstLogSize, lastLogSize, tileFuse, arrows, false},
                    tileGrid, pass);
            else
                planner.launch(
                    BitonicTile<Code, false>{items, logTile, firstLogSize, lastLogSize, tileFuse, arrows, isPadded},
                    tileGrid, pass);
        };
        const std::string inShared = layout == CellLayout::Plain ? " in shared memory"
                                     : isPadded                  ? " in padded shared memory"
                                                                 : " in swizzled shared memory";
        const auto runsOf = [&](u32 size, ChunkRole first) {
            return size == segment ? Chunking::runs(length, size) : Chunking::alternatingRuns(length, size, first);
        };

        const u32 firstSize = lesser(tile, segment);
        launchTiles(1, ceilLog2(firstSize), {segment, segment > tile},
                    {.shape = PassShape::Layers,
                     .detail = "sort the tiles",
                     .purpose = blocksOnTiles(firstSize == tile ? "sorts"
                                                                : withNumbers("sorts the segments of {} in", {segment}),
                                              length, tile) +
                                inShared + paddingClause(planner.n(), length),
                     .uses = {items.id},
                     .chunks = runsOf(firstSize, ChunkRole::Reverse),
                     .blocks = blocksOver(evenRanges(length, tile))});

        for (u32 logSize = logTile + 1; (1U << logSize) <= segment; ++logSize) {
            const u32 size = 1U << logSize;
            const Chunking chunks = runsOf(size, ChunkRole::Forward);
            for (u32 low = logSize; low > logTile;) {
                const u32 layers = lesser(fuse, low - logTile);
                low -= layers;
                launchGlobal<Code>(planner, layers, {items, size, low, {segment, false}}, chunks);
            }
            launchTiles(logSize, logSize, {segment, false},
                        {.shape = tile == 2 ? PassShape::Layer : PassShape::Layers,
                         .group = labelWith("size {}", {size}),
                         .detail = labelWith(tile == 2 ? "tile stride {}" : "tile strides {} to 1", {tile / 2}),
                         .purpose = withNumbers(tile == 2 ? "Each block runs stride {}"
                                                          : "Each block runs the strides from {} to 1",
                                                {tile / 2}) +
                                    inShared,
                         .uses = {items.id},
                         .chunks = chunks,
                         .blocks = blocksOver(evenRanges(length, tile))});
        }
    }

    static u32 threadsOnTile(u32 tile, u32 fuse) {
        return lesser(greater(tile >> lesser(fuse, maxFuseInTile), 1), BitonicTile<u32, true>::maxThreads);
    }

    /// Picks the kernel that has registers for `layers`.
    template <class Code, u32 Layers = 1>
    static void launchGlobal(Planner& planner, u32 layers, BitonicGlobal<Code, Layers> kernel, const Chunking& chunks) {
        if constexpr (Layers < maxFuse)
            if (layers > Layers)
                return launchGlobal<Code, Layers + 1>(planner, layers,
                                                      {kernel.items, kernel.size, kernel.low, kernel.arrows}, chunks);
        const u32 stride = 1U << kernel.low;
        const LaunchShape grid = gridOf(kernel.items.length >> Layers, Layers < 4 ? 256 : 128);
        Pass pass = bitonicLayerPass(planner.n(), kernel.items.length, kernel.size, stride, {kernel.items.id});
        if (Layers > 1) {
            pass.shape = PassShape::Layers;
            pass.detail = labelWith("strides {} to {}", {stride << (Layers - 1), stride});
            pass.purpose =
                withNumbers("Each thread runs {} layers on {} keys in its registers", {Layers, 1U << Layers}) +
                paddingClause(planner.n(), kernel.items.length);
        }
        pass.chunks = chunks;
        pass.blocks = blocksOfButterflies(grid, stride, Layers);
        planner.launch(kernel, grid, pass);
    }

    static void choose(SettingsChooser& settings) {
        const bool isSmall = settings.n() <= 1024;
        const bool isPadded =
            settings.choice("layout", isSmall ? CellLayout::Plain : CellLayout::Swizzled) == CellLayout::Padded;
        const u32 largestTile = maxSharedBytes / settings.itemBytes() / (isPadded ? 2 : 1);
        const u32 tile = isSmall ? greater(paddedLength(settings.n()) / 4, 4) : largestTile;
        settings.oneOf("tile", tile, doublings(2, largestTile),
                       isPadded ? "a tile and its spare cells must fit in 64 KiB of shared memory"
                                : "a tile must fit in 64 KiB of shared memory");
        settings.between("fuse", isSmall ? 1 : maxFuse, 1, maxFuse);
        std::vector<u32> segments = doublings(1, maxElements);
        segments.insert(segments.begin(), 0);
        settings.oneOf("segment", 0, segments, "0 is the whole array");
    }

    static std::vector<std::string> rulesByHand(const RunSpec& spec, const Settings& settings) {
        std::vector<std::string> rules = {
            withNumbers(
                "The first pass sorts each tile of {} cells. If there are several, tiles 0, 2, 4, ... are sorted "
                "against the direction of the sort, and tiles 1, 3, 5, ... with it. Each later pass does the "
                "layers that it names, from the longest stride to the shortest.",
                {settings.at("tile")}),
            bitonicLayerRule(spec), comparatorTieRule};
        if (const u32 segment = settings.at("segment"); segment > 0)
            rules.push_back(withNumbers("Each run of {} cells is sorted on its own, and at that size every comparator "
                                        "sends to p the key that sorts first.",
                                        {segment}));
        return rules;
    }

    static Blanks listingBlanks(const RunSpec& spec, const Settings& settings) {
        const u32 whole = paddedLength(greater(spec.data->size(), 2));
        const u32 tile = lesser(settings.at("tile"), whole);
        const u32 fuse = settings.at("fuse");
        Blanks blanks = {{"tile", std::to_string(tile)}, {"threads", std::to_string(threadsOnTile(tile, fuse))}};
        if (fuse > 1)
            blanks["fused"] = std::to_string(1U << fuse);
        if (const u32 segment = settings.at("segment"); segment > 0 && segment < whole)
            blanks["segmented"] = std::to_string(segment);
        if (const u32 layout = settings.at("layout"); static_cast<CellLayout>(layout) != CellLayout::Plain)
            blanks[cellLayoutNames[layout]] = blanks["spread"];
        return blanks;
    }

    static std::string launchRule(const Settings& settings) {
        if (settings.at("segment") > 0)
            return "";
        const u32 tile = settings.at("tile");
        return withNumbers(
            "The array is padded to a power of two. One launch sorts all tiles of {} cells. Then come the "
            "sizes {}, {} and so on, up to the array's length. For each size, the strides size / 2, "
            "size / 4 and so on, down to {}, run in global memory, up to {} stride{s} in a launch. One "
            "more launch runs all the shorter strides of that size.",
            {tile, 2 * tile, 4 * tile, tile, settings.at("fuse")});
    }

    static std::string accessRule(const Settings& settings) {
        if (settings.at("segment") > 0 || settings.at("fuse") > 1)
            return "";
        return "There is one thread for every two cells. In each layer it loads both its cells and stores both, "
               "whether or not they swap. In a pass on tiles, each thread first copies two cells to shared memory, and "
               "at the "
               "end two cells back; copying a cell is a load and a store. Sorting a tile takes one layer for each size "
               "2, 4 and so on, up to the tile's length, and each stride size / 2, size / 4 and so on, down to 1.";
    }

    static AlgorithmInfo describe() {
        return {.name = "bitonic-tiled",
                .title = "Bitonic, tiled",
                .summary = "The bitonic network with far fewer launches. All the strides that fit in a tile run in "
                           "shared memory, and a thread can fuse several long strides in its registers.",
                .work = "O(n log² n)",
                .depth = "O(log² n)",
                .paper =
                    "H. Peters, O. Schulz-Hildebrandt and N. Luttenberger, Fast in-place, comparison-based sorting "
                    "with CUDA: a study with bitonic sort, 2011",
                .family = Family::Bitonic,
                .isNetwork = true,
                .settings = {{"tile", "Keys that one block holds in shared memory",
                              "a power of two from 2 to 8192 (4096 for 64-bit keys; half that if padded)",
                              doublings(2, 8192)},
                             {"fuse", "Layers that a thread runs in registers at a time", "1 to 5", {1, 2, 3, 4, 5}},
                             {"segment",
                              "Sorts each run of this many keys on its own",
                              "a power of two, or 0 for the whole array",
                              {0, 4, 8, 16, 32, 64, 256, 1024},
                              "all",
                              true},
                             SettingInfo::choice("layout", "How a tile lies over the banks of shared memory",
                                                 {std::begin(cellLayoutNames), std::end(cellLayoutNames)})},
                .rulesByHand = rulesByHand,
                .rulesGivePairs = true,
                .launchRule = launchRule,
                .accessRule = accessRule,
                .listingBlanks = listingBlanks,
                .baseline = Baseline::PlainTiledBitonic};
    }
};

} // namespace sortscope
