// Where the numbers come from in the lessons on the built-in sorts. A literal here only says where to look.

#include "tests/ui/course/scene_facts.h"

#include <algorithm>
#include <bit>
#include <map>

namespace sortscope::test {
namespace {

Numbers activeThreadsOf(const SceneFacts& s) {
    return s.counts().activeThreads;
}

double keysPerThread(const SceneFacts& s) {
    return quotient(s.counts().moves, s.counts().activeThreads);
}

Numbers mergeSortNote(u32 scene, const SceneFacts& s) {
    switch (scene) {
    case 1: return s.chunkSizes().size();
    case 2: return activeThreadsOf(s);
    case 3: return {activeThreadsOf(s), s.firstEventOn(0).thread, s.at(1).keys({0, 4})};
    case 4: return {quotient(s.chunkSizes()[0], s.at(3).chunkSizes()[0]), s.n(), s.passes()};
    case 5:
        return {s.sumOfPasses(&Counts::moves) / s.passes(), activeThreadsOf(s.at(1)), activeThreadsOf(s),
                keysPerThread(s.at(1)), keysPerThread(s)};
    case 6: {
        const SceneFacts last = s.at(s.passes());
        return {s.n(), last.launch().allThreads(), last.milliseconds() / s.at(1).milliseconds()};
    }
    default: return {};
    }
}

Numbers mergePathNote(u32 scene, const SceneFacts& s) {
    switch (scene) {
    case 1: return {s.n(), s.eachPass(activeThreadsOf), s.counts().moves};
    case 2: return {s.launch().blocks, s.chunkSizes()[0]};
    case 3: {
        const MergeSplit split = s.frame().splits.at(1);
        const u32 diagonal = split.fromLeft + split.fromRight;
        return {diagonal,
                s.keys({split.left.begin, split.left.begin + split.fromLeft}),
                s.keys({split.right.begin, split.right.begin + split.fromRight}),
                {split.fromLeft, split.fromRight},
                {diagonal, diagonal / s.setting("tile")}};
    }
    case 4: return {s.launch().threads, keysPerThread(s)};
    case 5: return {s.at(5).chunkSizes().size(), s.frame().splits.size(), s.table("splits")};
    case 6: return {activeThreadsOf(s), keysPerThread(s), s.pass() - 1, holds(s.at(4).counts().moves == 0)};
    case 7:
        return {s.n(), holds(s.rival().sumOfPasses(&Counts::work) > s.sumOfPasses(&Counts::work)),
                s.rival().sumOfPasses(&Counts::span), s.sumOfPasses(&Counts::span)};
    case 8: return {s.n(), timesAsLong(s, s.rival())};
    default: return {};
    }
}

Numbers bitonicNote(u32 scene, const SceneFacts& s) {
    switch (scene) {
    case 2: return {s.at(2).chunkSizes()[0], s.keys({0, 4})};
    case 3: return {s.chunkSizes()[0], s.at(4).chunkSizes()[0], s.keys({0, 8})};
    case 4: {
        const u32 stride = s.strides().at(0);
        const Event later = s.events(EventKind::Comparator).at(5);
        const u32 factor = (lesser(later.index, later.other) + later.thread % stride) / later.thread;
        return {s.keys({0, 8}), factor, stride, stride};
    }
    case 5: return s.chunkSizes();
    case 6: {
        const u32 half = s.strides().at(0);
        return {half, holds(std::ranges::is_permutation(s.keys({0, half}), s.at(s.passes()).keys({0, half}))),
                s.at(8).strides(), s.at(9).strides(), s.at(10).strides()};
    }
    case 7: {
        std::map<u32, u32> layersOfSize;
        for (u32 pass = 1; pass <= s.passes(); ++pass)
            ++layersOfSize[s.at(pass).chunkSizes()[0]];
        Numbers layers;
        // At worst, a merge compares for every key but its last.
        u32 worstMergeSort = 0;
        for (const auto& [size, count] : layersOfSize) {
            layers = {layers, count};
            worstMergeSort += s.n() / size * (size - 1);
        }
        return {layers, s.passes(), s.counts().comparisons, s.sumOfPasses(&Counts::comparisons), worstMergeSort};
    }
    case 8: return s.sumOfPasses(&Counts::activeThreads) / s.passes();
    default: return {};
    }
}

Numbers sharedMemoryNote(u32 scene, const SceneFacts& s) {
    const auto layers = [&] { return s.sumOfPasses(&Counts::comparisons) * 2 / s.n(); };
    switch (scene) {
    case 1: return {s.n(), layers(), s.passes()};
    case 2: return {s.setting("tile"), s.strides().size()};
    case 3: return s.strides();
    case 4: return {s.strides(), layers(), s.passes(), s.passes()};
    case 5: {
        std::vector<u32> strides = s.strides();
        strides.erase(std::unique(strides.begin(), strides.end()), strides.end());
        return {s.setting("fuse"), quotient(s.n(), s.counts().activeThreads), strides, s.passes()};
    }
    case 6: return {s.n(), s.rival().setting("tile"), s.rival().passes(), s.passes(), timesAsLong(s, s.rival())};
    default: return {};
    }
}

Numbers argsortNote(u32 scene, const SceneFacts& s) {
    switch (scene) {
    case 1:
        return {quotient(s.at(3).chunkSizes()[0], s.at(2).chunkSizes()[0]), s.n(), s.outline().length,
                s.indicesOf(none)};
    case 2: return {s.at(1).keys({0, 2}), holds(s.events(EventKind::Comparator).at(0).outcome)};
    case 3: return s.keys({s.indicesOf(none).at(1) + 1, s.outline().length});
    case 4: return {s.origins({0, s.n()}), s.at(0).indexOf(s.key(0))};
    case 5: return {s.request().cost, s.request().leastCost};
    case 6: return {s.n(), timesAsLong(s.rival(), s)};
    default: return {};
    }
}

Numbers stabilityNote(u32 scene, const SceneFacts& s) {
    const std::vector<u32> sevens = s.indicesOf(7);
    switch (scene) {
    case 1:
    case 2: return s.lettered(sevens);
    case 3: {
        const Event swap = s.events(EventKind::Comparator).at(1);
        return {holds(swap.outcome), s.lettered({swap.other}), s.key(swap.index), swap.other - swap.index,
                s.lettered({swap.index + 1})};
    }
    case 4: {
        const Event kept = s.events(EventKind::Comparator).at(1);
        return {holds(!kept.outcome), s.lettered({kept.index, kept.other})};
    }
    case 5: return {s.lettered(sevens), s.lettered(s.indicesOf(3))};
    case 6: return s.rival().lettered(sevens);
    default: return {};
    }
}

Numbers quicksortNote(u32 scene, const SceneFacts& s) {
    const auto pivot = [&] { return s.at(0).key(s.events(EventKind::Pivot).at(0).value); };
    const auto longestIn = [&](u32 pass) { return std::ranges::max(s.at(pass).taskSizes()); };
    switch (scene) {
    case 1: return {activeThreadsOf(s), s.taskSizes(), pivot(), s.at(2).taskSizes()};
    case 2:
        return {s.firstEventOn(0).thread, s.keys({0, s.taskSizes().at(0)}), s.firstEventOn(15).thread,
                s.taskSizes().at(1)};
    case 3:
        return {holds(s.counts().activeThreads == s.outline().widestLaunch()), activeThreadsOf(s), s.taskSizes(),
                pivot(), longestIn(4) - longestIn(5)};
    case 4: {
        std::vector<u32> longest;
        for (u32 pass = 1; pass <= s.passes(); ++pass)
            longest.push_back(longestIn(pass));
        std::vector<u32> perfect = {s.n()};
        while (perfect.back() > s.setting("leaf"))
            perfect.push_back(perfect.back() / 2);
        const SceneFacts lone = s.at(5);
        return {{lone.pass() - 1, activeThreadsOf(lone), lone.taskSizes()},
                {longest, sumOf(longest)},
                {perfect, sumOf(perfect)}};
    }
    case 5: return s.n();
    case 6: return {s.n(), timesAsLong(s, s.rival())};
    default: return {};
    }
}

Numbers radixNote(u32 scene, const SceneFacts& s) {
    const u32 radix = s.setting("radix");
    // The digit that the notes follow is that of the first key of the second block.
    const u32 tile = s.at(1).chunkSizes().at(0);
    const u32 followed = s.at(0).key(tile);
    const u32 digit = followed % radix;
    const auto inputWith = [&](Range indices, const auto& suits) {
        std::vector<u32> keys = s.at(0).keys(indices);
        std::erase_if(keys, [&](u32 key) { return !suits(key % radix); });
        return keys;
    };
    const auto same = [&](Range indices) { return inputWith(indices, [&](u32 own) { return own == digit; }); };
    const auto start = static_cast<u32>(inputWith({0, s.n()}, [&](u32 own) { return own < digit; }).size());
    switch (scene) {
    case 1:
        return {holds(s.sumOfPasses(&Counts::comparisons) == 0),
                quotient(s.passes(), std::to_string(s.key(s.n() - 1)).size())};
    case 2:
        return {{s.firstEventOn(0).block, tile, same({0, tile}).size(), same({0, tile}), digit},
                {s.firstEventOn(tile).block, s.keys({tile, s.n()})}};
    case 3: return {start, digit, s.at(3).indexOf(same({0, tile}).at(0))};
    case 4:
        return {{followed, start, same({0, tile}).size(), same({tile, tile}).size(), s.indexOf(followed)},
                s.keys({start, s.indexOf(followed) + 1})};
    case 5: return {s.keys({0, 2}), holds(s.at(5).indexOf(s.key(0)) < s.at(5).indexOf(s.key(1))), s.key(1) / radix};
    case 6: return {std::countr_zero(radix), s.chunkSizes().size(), s.n(), s.passes() / 3, holds(s.isSorted())};
    default: return {};
    }
}

Numbers leadingDigitsNote(u32 scene, const SceneFacts& s) {
    const auto scatters = [](const SceneFacts& run) {
        return std::ranges::count(run.outline().passes, PassShape::Scatter, &PassInfo::shape);
    };
    if (scene == 6)
        return {s.n(),
                holds(s.outline().data().type() == KeyType::UInt64),
                8 * sizeof(u64),
                scatters(s),
                scatters(s.rival()),
                timesAsLong(s, s.rival())};
    const u32 bits = std::bit_width(std::ranges::max(s.keys({0, s.n()})));
    const u32 digitBits = std::countr_zero(s.setting("buckets"));
    const std::vector<u32> buckets = s.at(4).chunkSizes();
    switch (scene) {
    case 1:
        return {bits, digitBits, s.key(0), s.key(0) >> (bits - digitBits), s.key(4), s.key(4) >> (bits - digitBits)};
    case 2: return buckets;
    case 3: return s.setting("tile");
    case 4: return {s.counts().comparisons, s.counts().moves};
    case 5: return {std::ranges::max(buckets), s.table("digits")};
    default: return {};
    }
}

Numbers sampleNote(u32 scene, const SceneFacts& s) {
    const u32 buckets = s.setting("buckets");
    switch (scene) {
    case 1: return {std::ranges::max(s.chunkSizes()), s.n()};
    case 2: {
        const u32 samples = s.setting("samples") * buckets;
        std::vector<u32> sample;
        for (u32 i = 0; i < samples; ++i)
            sample.push_back(s.key(i * s.n() / samples));
        std::ranges::sort(sample);
        return {samples, sample[samples / 4], sample[samples / 2], sample[3 * samples / 4]};
    }
    case 3: return quotient(s.counts().comparisons, s.n());
    case 5: return {s.setting("tile"), s.launch().blocks, holds(s.isSorted())};
    default: return s.chunkSizes();
    }
}

} // namespace

NoteNumbers numbersOfSortLessons() {
    return {{"1-merge-sort", mergeSortNote},          {"2-merge-path", mergePathNote},
            {"3-bitonic-network", bitonicNote},       {"4-shared-memory", sharedMemoryNote},
            {"5-argsort-and-padding", argsortNote},   {"6-stability", stabilityNote},
            {"7-quicksort-imbalance", quicksortNote}, {"8-radix", radixNote},
            {"14-leading-digits", leadingDigitsNote}, {"15-sample-sort", sampleNote}};
}

} // namespace sortscope::test
