#pragma once

#include "core/sorts/algorithms/radix_digits.h"
#include "core/sorts/kernels/buckets.h"
#include "core/sorts/plan/planner.h"
#include "core/sorts/plan/words.h"

// Radix sort, least significant digit first: a histogram, a scan and a stable scatter for each digit.

namespace sortscope {

struct DecimalDigit {
    static constexpr u32 bits = 4;
    static constexpr u32 comparisons = 0;
    static constexpr u32 count = 10;
    /// Turns a code back into the number.
    u64 valueMask;
    u64 place;
    bool descending;

    template <class Code>
    DEVICE u32 operator()(Code code) const {
        const auto digit = static_cast<u32>((code ^ static_cast<Code>(valueMask)) / static_cast<Code>(place) % 10);
        return descending ? 9 - digit : digit;
    }
};

template <class Code>
inline constexpr u32 radixKeysPerThread = 64 / sizeof(Code);

DEVICE Range tileOf(const auto& block, u32 tile, u32 n) {
    return {block.id * tile, lesser((block.id + 1) * tile, n)};
}

/// Each block counts the digits of its tile, into its own column of the histogram.
template <class Code, class Digit>
struct RadixHistogram {
    static constexpr auto name = "radixHistogram";
    Items<Code> keys;
    Table histogram;
    Digit digit;
    u32 tile;

    DEVICE void operator()(auto& block) const {
        countBuckets<radixKeysPerThread<Code>>(block, keys, tileOf(block, tile, keys.length), digit, histogram,
                                               [](auto&&...) {});
    }
};

/// A key goes behind all keys with a smaller digit, and behind those with its own digit that came before it.
template <class Code, class Digit>
struct RadixScatter {
    static constexpr auto name = "radixScatter";
    static constexpr u32 minResidentBlocks = 3;
    Items<Code> from;
    Items<Code> to;
    ScannedTable scanned;
    Digit digit;
    u32 tile;

    DEVICE void operator()(auto& block) const {
        // Thread d works out where this block's first key with digit d goes.
        auto destination = registers<u32>(block);
        block.withoutBarrier([&](auto& thread) {
            destination[thread] = thread.id < digit.count ? thread.load(scanned.totals, thread.id) : 0;
        });
        block.exclusiveSum(destination);
        block.withoutBarrier([&](auto& thread) {
            if (thread.id < digit.count)
                destination[thread] += scanned.sumBefore(thread, thread.id, block.id);
        });
        scatterToBuckets<radixKeysPerThread<Code>>(block, from, to, tileOf(block, tile, from.length), digit,
                                                   [&](auto& thread) { return destination[thread]; });
    }
};

struct Radix {
    template <class Code>
    using Kernels = KernelList<RadixHistogram<Code, BinaryDigit<8>>, RadixScatter<Code, BinaryDigit<8>>,
                               RadixHistogram<Code, DecimalDigit>, RadixScatter<Code, DecimalDigit>, ScanRows>;

    /// Up to this n, a block is a handful of threads with one key each.
    static constexpr u32 teachingSize = 128;

    static u32 threadsFor(u32 n, u32 radix) { return n <= teachingSize ? greater(radix, 8) : 256; }

    template <class Code>
    static u32 tileFor(u32 n, u32 radix) {
        return threadsFor(n, radix) * (n <= 1024 ? 1 : radixKeysPerThread<Code>);
    }

    template <class Code>
    static void plan(Planner& planner) {
        Items<Code> from = planner.input<Code>(planner.n(), Chunking::unsorted(planner.n()));
        Items<Code> to = planner.secondBuffer<Code>();
        const u32 radix = planner.setting("radix");
        const u64 valueMask = planner.encoding().valueMask();
        std::vector<std::string> names(radix);

        // A digit in which all keys agree would move nothing, so it is skipped.
        if (radix == 10) {
            const bool descending = planner.spec().descending;
            for (u32 bucket = 0; bucket < radix; ++bucket)
                names[bucket] = std::to_string(descending ? 9 - bucket : bucket);
            for (const u64 place : differingDecimalPlaces(*planner.spec().data))
                sortByDigit(planner, from, to, DecimalDigit{valueMask, place, descending},
                            labelWith("{}s digit", {place}), names);
            return;
        }
        const u32 bits = ceilLog2(radix);
        for (u32 shift = 0; shift < 8 * sizeof(Code); shift += bits) {
            if ((planner.encoding().differingBits() >> shift) % radix == 0)
                continue;
            for (u32 bucket = 0; bucket < radix; ++bucket)
                names[bucket] = std::to_string((bucket ^ (valueMask >> shift)) % radix);
            sortByDigit(planner, from, to, BinaryDigit<8>{radix, shift},
                        withNumbers(bits == 1 ? "bit {}" : "bits {} to {}", {shift, shift + bits - 1}), names);
        }
    }

    template <class Code, class Digit>
    static void sortByDigit(Planner& planner, Items<Code>& from, Items<Code>& to, Digit digit, const std::string& group,
                            const std::vector<std::string>& names) {
        const u32 n = planner.n();
        const u32 threads = threadsFor(n, digit.count);
        const u32 tile = tileFor<Code>(n, digit.count);
        const RangeList tiles = evenRanges(n, tile);
        const auto digitOf = [digit, encoding = planner.encoding()](u32 origin) {
            return digit(static_cast<Code>(encoding.code(origin)));
        };

        const Table histogram = planner.table("histogram", names, "block", tiles.count);
        planner.launch(RadixHistogram<Code, Digit>{from, histogram, digit, tile},
                       {tiles.count, threads, digit.count * 4},
                       {.shape = PassShape::Count,
                        .group = group,
                        .detail = "histogram",
                        .purpose = blocksOnTiles("counts how often each digit occurs in", n, tile),
                        .uses = {from.id, histogram.id},
                        .chunks = Chunking::covering({tiles, ChunkRole::Open}),
                        .blocks = blocksOver(tiles),
                        .bucketNames = names,
                        .digitOf = digitOf});

        const ScannedTable scanned =
            planner.scan(histogram, "block offsets", "totals",
                         {.group = group,
                          .detail = "scan",
                          .purpose = "A prefix sum tells each block how many keys with each digit come before it",
                          .bucketNames = names,
                          .digitOf = digitOf});

        const auto bucketRange = [totals = planner.onHost(scanned.totals)](u32 bucket) {
            u32 begin = 0;
            for (u32 earlier = 0; earlier < bucket; ++earlier)
                begin += totals(earlier, 0);
            return Range{begin, begin + totals(bucket, 0)};
        };
        const ChunkSet buckets({digit.count, bucketRange}, [names](u32 bucket, Chunk& chunk) {
            chunk.role = ChunkRole::Open;
            chunk.label = names[bucket];
        });
        planner.launch(RadixScatter<Code, Digit>{from, to, scanned, digit, tile},
                       {tiles.count, threads, scatterSharedBytes<Code>(tile, threads, digit.count)},
                       {.shape = PassShape::Scatter,
                        .group = group,
                        .detail = "scatter",
                        .purpose = "Each key goes to its digit's bucket, and keys with the same digit keep their order",
                        .uses = {from.id, to.id, scanned.offsets.id, scanned.totals.id},
                        .array = to.id,
                        .chunks = Chunking::among(n, {buckets}),
                        .blocks = blocksOver(tiles),
                        .bucketNames = names,
                        .digitOf = digitOf});
        std::swap(from, to);
    }

    static void choose(SettingsChooser& settings) {
        const Dataset& data = *settings.spec().data;
        const bool isSmall = settings.n() <= teachingSize;
        if (settings.given("radix") == 10U && !hasDecimalDigits(data))
            settings.refuse("radix", 10, "2, 4, 16, 256 (10 needs integer keys that are not negative)");
        settings.oneOf("radix", !isSmall ? 256 : hasDecimalDigits(data) ? 10 : 16, {2, 4, 10, 16, 256});
    }

    static std::vector<std::string> rulesByHand(const RunSpec& spec, const Settings& settings) {
        std::vector<std::string> rules = {
            withNumbers(
                "Digits are taken in base {}, the least significant first. A digit in which all keys agree is skipped.",
                {settings.at("radix")}),
            "Each digit takes three passes: histogram, scan and scatter. The buckets follow the order of the sort, and "
            "keys with the same digit keep their order."};
        if (settings.at("radix") != 10)
            rules.emplace_back("Bit 0 is the least significant bit of a key.");
        addRulesForBits(*spec.data, rules);
        return rules;
    }

    static Blanks listingBlanks(const RunSpec& spec, const Settings& settings) {
        const u32 n = spec.data->size();
        const u32 radix = settings.at("radix");
        const bool isWide = codeBytes(spec.data->type()) == 8;
        return {{"digits", std::to_string((isWide ? 2 : 1) * (radix == 10 ? 10 : 32 / ceilLog2(radix)))},
                {"threads", std::to_string(threadsFor(n, radix))},
                {"tile", std::to_string(isWide ? tileFor<u64>(n, radix) : tileFor<u32>(n, radix))}};
    }

    static std::string launchRule(const Settings& /*settings*/) {
        return "A short key has 0 in its higher digits. Nothing is launched for a digit that is skipped.";
    }

    static AlgorithmInfo describe() {
        return {
            .name = "radix",
            .title = "Radix",
            .summary = "Keys are sorted by one digit at a time, the least significant first, and never compared. "
                       "Each digit takes a histogram, a scan and a stable scatter.",
            .work = "O(n) for each digit",
            .depth = "O(log n) for each digit",
            .paper =
                "N. Satish, M. Harris and M. Garland, Designing efficient sorting algorithms for manycore GPUs, 2009",
            .family = Family::Radix,
            .stable = true,
            .exampleN = 20,
            .settings = {{"radix",
                          "Values that one digit can take",
                          "2, 4, 16, 256, or 10 for integers from 0 up",
                          {2, 4, 10, 16, 256}}},
            .rulesByHand = rulesByHand,
            .launchRule = launchRule,
            .listingBlanks = listingBlanks};
    }
};

} // namespace sortscope
