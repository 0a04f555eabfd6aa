#include "core/course/check/conventions.h"

#include "core/base/text.h"
#include "core/keys/bytes.h"
#include "core/sorts/kernels/comparator.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace sortscope {
namespace {

/// A row for each merge makes n rows of n keys.
constexpr u32 maxKeysForRowPerMerge = 1U << 12;

/// The bitonic network. With `flip` every comparator ascends, and the first layer of each size compares mirror images.
/// Otherwise the arrows of the sizes up to `reversedUpTo` are opposite to the textbook's. A pass is one layer, or as
/// many as fit in a `tile`.
Way bitonicWay(const Outline& outline, const Observation& seen, bool flip, u32 reversedUpTo, u32 tile = 1) {
    const u32 longest = sortedLength(outline);
    std::vector<PassInfo> passes(outline.passes.begin(),
                                 std::ranges::find_if(outline.passes, movesElements, &PassInfo::shape));
    std::vector<std::vector<std::pair<u32, u32>>> layers(passes.size());
    for (u32 size = 2; size <= longest; size *= 2) {
        for (u32 stride = size / 2; stride > 0; stride /= 2) {
            if (size == 2 && tile > 1)
                passes.push_back({PassShape::Layers, "", "sort the tiles"});
            else if (stride >= tile)
                passes.push_back({PassShape::Layer, labelWith("size {}", {size}), labelWith("stride {}", {stride})});
            else if (size > tile && stride == tile / 2)
                passes.push_back({PassShape::Layers, passes.back().group, labelWith("tile strides {} to 1", {stride})});
            layers.resize(passes.size());
            layers.back().emplace_back(size, stride);
        }
    }
    const auto comparators = [=, length = outline.length](u32 pass) {
        std::vector<WirePair> pairs;
        for (const auto& [size, stride] : layers[pass]) {
            for (u32 t = 0; t < length / 2; ++t) {
                const u32 low = lowerWire(t, stride);
                const u32 high = low ^ (flip && 2 * stride == size ? size - 1 : stride);
                const bool ascends = flip || size == longest || ((low & size) == 0) != (size <= reversedUpTo);
                pairs.push_back(ascends ? WirePair{low, high} : WirePair{high, low});
            }
        }
        return pairs;
    };
    return networkWay(std::move(passes), comparators, seen);
}

void bitonicWays(const Outline& outline, const Observation& seen, const WaySink& add) {
    const u32 half = sortedLength(outline) / 2;
    const bool tiled =
        std::ranges::any_of(outline.passes, [](const PassInfo& pass) { return pass.launch.sharedBytes > 0; });
    // In NVIDIA's sample the even runs inside a tile descend, whichever way the whole sort goes.
    for (u32 tile = lesser(half, 1U << 13); tiled && tile >= 4; tile /= 2)
        add(named(bitonicWay(outline, seen, false, seen.descending ? 0 : tile, tile), "nvidia-arrows",
                  labelWith("NVIDIA's sortingNetworks sample, with tiles of {}", {tile})));
    add(named(bitonicWay(outline, seen, false, 0), tiled ? "textbook-arrows" : "",
              tiled ? "the textbook's arrows, layer by layer" : ""));
    add(named(bitonicWay(outline, seen, true, 0), "flip",
              "\"flip\" bitonic, in which every comparator points the same way and each size starts by comparing "
              "mirror images"));
    for (u32 size = half; size >= 2; size /= 2)
        add(named(bitonicWay(outline, seen, false, size), seen.descending ? "ascending-arrows" : "nvidia-arrows",
                  labelWith(seen.descending
                                ? "the arrows of an ascending sort, up to size {}"
                                : "NVIDIA's arrows, layer by layer, with even runs descending up to size {}",
                            {size})));
}

void transpositionWays(const Outline& outline, const Observation& seen, const WaySink& add) {
    for (const u32 odd : {0U, 1U}) {
        std::vector<PassInfo> passes = {outline.passes.front()};
        for (u32 phase = odd; phase < outline.n + odd; ++phase)
            passes.push_back({PassShape::Layer, "", phase % 2 == 1 ? "odd pairs" : "even pairs"});
        const auto comparators = [odd, n = outline.n](u32 pass) {
            std::vector<WirePair> pairs(n / 2);
            for (u32 t = 0; t < n / 2; ++t)
                pairs[t] = neighbourPair(t, pass - 1 + odd);
            return pairs;
        };
        add(named(networkWay(std::move(passes), comparators, seen), odd ? "odd-first" : "",
                  odd ? "odd-even transposition that starts with the odd pairs" : ""));
    }
}

MergePass oneMerge(Range range) {
    return {labelWith("indices {} to {}", {range.begin, range.end - 1}), {range}};
}

void addLevels(const std::vector<MergePass>& levels, const char* name, const std::string& description,
               const Observation& seen, const WaySink& add) {
    add(named(mergeWay(levels, seen), name, description));
    if (seen.n > maxKeysForRowPerMerge)
        return;
    std::vector<MergePass> merges;
    for (const MergePass& level : levels)
        std::ranges::transform(level.runs, std::back_inserter(merges), oneMerge);
    add(named(mergeWay(merges, seen), name, description + ", one row for each merge"));
}

/// Adds the merges of a range to `levels`, the deepest first, and to `merges` in the order of the recursion.
void splitTopDown(Range range, u32 level, bool leftLarger, std::vector<MergePass>& levels, std::vector<Range>& merges) {
    if (range.size() < 2)
        return;
    const u32 middle = range.begin + (range.size() + u32{leftLarger}) / 2;
    splitTopDown({range.begin, middle}, level - 1, leftLarger, levels, merges);
    splitTopDown({middle, range.end}, level - 1, leftLarger, levels, merges);
    levels[level].runs.push_back(range);
    merges.push_back(range);
}

/// The odd lengths from which runs may double: small ones, and those that the first row that moves could have.
std::set<u32> oddRunLengths(const Observation& seen) {
    std::set<u32> lengths = {1, 3, 5, 7, 15};
    const auto moved = std::ranges::find_if(seen.rows, [&](const ObservedRow& row) { return row.ranks != seen.ranks; });
    u32 common = 0;
    for (u32 index = 1; moved != seen.rows.end() && index < moved->ranks.size(); ++index)
        common = moved->ranks[index] < moved->ranks[index - 1] ? std::gcd(common, index) : common;
    for (u32 length = 1; length <= common; length += 2)
        if (common % length == 0)
            lengths.insert(length);
    return lengths;
}

void mergeWays(const Outline& outline, const Observation& seen, const WaySink& add) {
    const u32 n = outline.n;
    for (const u32 first : oddRunLengths(seen)) {
        std::vector<MergePass> levels;
        for (u32 length = greater(first, 2); first < n && length / 2 < n; length *= 2) {
            levels.push_back({labelWith("chunks of {}", {length}), {}});
            for (u32 begin = 0; begin + 1 < n; begin += length)
                levels.back().runs.push_back({begin, lesser(begin + length, n)});
        }
        addLevels(levels, "bottom-up", withNumbers("bottom-up merges from runs of {} key{s}", {first}), seen, add);
    }
    for (const bool leftLarger : {false, true}) {
        std::vector<MergePass> levels;
        for (u32 depth = ceilLog2(n); depth-- > 0;)
            levels.push_back({labelWith("depth {}", {depth}), {}});
        std::vector<Range> ranges;
        splitTopDown({0, n}, ceilLog2(n) - 1, leftLarger, levels, ranges);
        const char* name = leftLarger ? "left-larger" : "top-down";
        const std::string split =
            std::string("top-down splits that give an odd key to the ") + (leftLarger ? "left" : "right");
        addLevels(levels, name, split, seen, add);
        if (n <= maxKeysForRowPerMerge) {
            std::vector<MergePass> merges;
            std::ranges::transform(ranges, std::back_inserter(merges), oneMerge);
            add(named(mergeWay(merges, seen), name, split + ", one row for each merge in the order of the recursion"));
        }
    }
}

/// The unsigned numbers whose digits a radix sort reads, by origin.
struct RadixCodes {
    std::string description;
    std::shared_ptr<std::vector<u64>> codes = std::make_shared<std::vector<u64>>();
    u32 bits = 0;
    bool allowsDecimal = false;
    /// The negative keys end up out of place, and one more pass moves them.
    bool mendsSigns = false;
};

void addRadixCodes(const Dataset& data, const std::string& description, std::vector<RadixCodes>& all) {
    const auto bits = static_cast<u32>(8 * keyBytes(data.type()));
    const u64 sign = keyTypeName(data.type()).starts_with("uint") ? 0 : u64{1} << (bits - 1);
    const u64 mask = ~u64{0} >> (64 - bits);
    const bool integers = !isFloatType(data.type());
    RadixCodes raw{.description = description, .bits = bits, .allowsDecimal = integers};
    const auto addBits = [&](const auto& keys) {
        for (const auto key : keys)
            raw.codes->push_back(bitsOf(key));
    };
    std::visit(addBits, data.keys);
    RadixCodes ordered{.description = description, .bits = bits};
    for (const u64 code : *raw.codes)
        ordered.codes->push_back(code ^ (!integers && (code & sign) ? mask : sign));
    if (std::ranges::any_of(*raw.codes, [&](u64 code) { return code & sign; })) {
        all.push_back(ordered);
        raw = {description + ", with the negative keys moved in a last pass", raw.codes, bits, false, true};
    }
    all.push_back(raw);
    // The code of the key 0 is the sign bit.
    if (const u64 least = std::ranges::min(*ordered.codes); integers && least != sign) {
        RadixCodes shifted{.description = ", on each key minus the least", .bits = bits, .allowsDecimal = true};
        for (const u64 code : *ordered.codes)
            shifted.codes->push_back(code - least);
        all.push_back(shifted);
    }
}

Way radixWay(const RadixCodes& keys, u32 radix, const Observation& seen) {
    const u32 width = ceilLog2(radix);
    std::vector<std::string> labels;
    std::vector<u64> places;
    for (u64 place = 1, rest = ~u64{0} >> (64 - keys.bits); rest > 0; rest /= radix, place *= radix) {
        const u64 low = places.size() * width;
        labels.push_back(radix == 10 ? labelWith("{}s digit", {place})
                                     : labelWith(width == 1 ? "bit {}" : "bits {} to {}",
                                                 {low, std::min<u64>(low + width, keys.bits) - 1}));
        places.push_back(place);
    }
    const auto digit = [=, codes = keys.codes, &seen](u32 pass, u32 origin) {
        if (pass > places.size())
            return seen.ranks[origin];
        const auto value = static_cast<u32>((*codes)[origin] / places[pass - 1] % radix);
        return seen.descending ? radix - 1 - value : value;
    };
    if (keys.mendsSigns)
        labels.emplace_back("the signs");
    Way way = digitWay(labels, greater(radix, keys.mendsSigns ? seen.paddingRank : 0), digit);

    // A program may skip the digits that all keys share, or stop after the last that differs, or after whole bytes.
    Schedule differing = {0};
    for (u32 pass = 1; pass <= way.lastPass(); ++pass)
        for (u32 origin = 1; origin < seen.n && differing.back() != pass; ++origin)
            if (digit(pass, origin) != digit(pass, 0))
                differing.push_back(pass);
    for (const u32 bits : {0U, 8U, 16U, 32U}) {
        way.schedules.emplace_back(lesser(greater(differing.back(), divideUp(bits, width)), way.lastPass()) + 1);
        std::iota(way.schedules.back().begin(), way.schedules.back().end(), 0);
    }
    way.schedules.push_back(std::move(differing));
    const std::string digits = radix == 10 ? "" : withNumbers(" (digits of {} bit{s})", {width});
    return named(std::move(way), "settings", labelWith("the setting radix={}", {radix}) + digits + keys.description);
}

void radixWays(const Outline& outline, const Observation& seen, const WaySink& add) {
    std::vector<RadixCodes> all;
    addRadixCodes(outline.data(), "", all);
    // Text does not say how wide its floats were.
    if (const auto* keys = std::get_if<std::vector<double>>(&outline.data().keys))
        addRadixCodes({std::vector<float>(keys->begin(), keys->end())}, ", on 32-bit floats", all);
    for (const RadixCodes& codes : all)
        for (u32 bits = 0; bits <= 16; ++bits)
            if (const u32 radix = bits == 0 ? 10 : 1U << bits;
                (radix != 10 || codes.allowsDecimal) &&
                (outline.spec.settings.empty() || radix == outline.settings.at("radix")))
                add(radixWay(codes, radix, seen));
}

} // namespace

void addOtherWays(Family family, const Outline& outline, const Observation& seen, const WaySink& add) {
    switch (family) {
    case Family::Bitonic: return bitonicWays(outline, seen, add);
    case Family::Transposition: return transpositionWays(outline, seen, add);
    case Family::Merge: return mergeWays(outline, seen, add);
    case Family::Radix: return radixWays(outline, seen, add);
    case Family::Other:
    case Family::Quicksort:
    case Family::BucketSort: break;
    }
}

u32 sortedLength(const Outline& outline) {
    u32 length = greater(outline.length, 1);
    for (const SettingInfo& setting : algorithmOf(outline).settings)
        if (const u32 segment = outline.settings.at(setting.name); setting.cutsSegments && segment > 0)
            length = lesser(length, segment);
    return length;
}

} // namespace sortscope
