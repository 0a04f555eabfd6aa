#include "core/keys/generate.h"

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/keys/dice.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

// Each key is a function of its index and the seed, in integer arithmetic: so all cores can fill the array at once, and
// no platform's distributions, shuffle or rounding play a part.

namespace sortscope {
namespace {

struct ShapeDice : Dice {
    u32 n = 0;
};

/// A bijection on [0, n): a Feistel network over the next power of two, repeated until it lands inside.
u32 shuffled(const ShapeDice& dice, u32 index) {
    const u32 width = greater(static_cast<u32>(std::bit_width(dice.n - 1)), 2);
    const u32 lowWidth = width / 2;
    const u32 lowMask = (1U << lowWidth) - 1;
    const u32 highMask = (1U << (width - lowWidth)) - 1;
    // Narrow halves mix slowly.
    const u64 rounds = width < 12 ? 12 : 4;
    do {
        u32 low = index & lowMask;
        u32 high = index >> lowWidth;
        for (u64 round = 0; round < rounds; round += 2) {
            high = (high + static_cast<u32>(dice.bits(round << 32 | low))) & highMask;
            low = (low + static_cast<u32>(dice.bits((round + 1) << 32 | high))) & lowMask;
        }
        index = high << lowWidth | low;
    } while (index >= dice.n);
    return index;
}

/// In each group of eight, two keys up to three apart change places.
u32 nearlySorted(const ShapeDice& dice, u32 index) {
    const u32 start = index & ~7U;
    const u32 size = lesser(8, dice.n - start);
    if (size < 3)
        return index;
    const u32 first = start + dice.below(size - 1, start);
    const u32 second = lesser(first + 1 + dice.below(3, start + 1), start + size - 1);
    return index == first ? second : index == second ? first : index;
}

u32 toothLength(u32 n) {
    return greater(divideUp(n, 4), 2);
}

/// Key k has a chance in proportion to 1 / k: every octave is as likely, and within one the larger keys may be refused.
u32 zipf(const ShapeDice& dice, u32 index) {
    for (u64 draw = u64{index} << 32;; draw += 3) {
        const u32 octave = 1U << dice.below(static_cast<u32>(std::bit_width(dice.n)), draw);
        const u32 key = octave + dice.below(octave, draw + 1);
        if (key <= dice.n && dice.below(key, draw + 2) < octave)
            return key - 1;
    }
}

constexpr int fractionBits = 56;

/// Twelve even numbers from -1/2 to 1/2 add up to a nearly normal one, with a deviation of 1. In fixed point.
std::int64_t normalSum(const ShapeDice& dice, u32 index) {
    std::int64_t sum = 0;
    for (u64 term = 0; term < 12; ++term)
        sum += static_cast<std::int64_t>(dice.bits(12 * u64{index} + term)) >> (64 - fractionBits);
    return sum;
}

double normal(const ShapeDice& dice, u32 index) {
    return std::ldexp(static_cast<double>(normalSum(dice, index)), -fractionBits);
}

/// 4 to the power of a normal number. Within an octave, 2^f is f + 1 - 11/32 f (1 - f), to 0.3 %.
double logNormal(const ShapeDice& dice, u32 index) {
    constexpr u64 one = u64{1} << fractionBits;
    const std::int64_t exponent = 2 * normalSum(dice, index);
    const u64 fraction = static_cast<u64>(exponent) % one;
    const u64 sag = (fraction >> fractionBits / 2) * ((one - fraction) >> fractionBits / 2) / 32 * 11;
    return std::ldexp(static_cast<double>(fraction + one - sag),
                      static_cast<int>(exponent >> fractionBits) - fractionBits);
}

/// Keys that are real numbers. An integer type scales them up, as far as leaves `wholeBits` for the part before the
/// point.
struct RealKeys {
    double (*key)(const ShapeDice& dice, u32 index) = nullptr;
    int wholeBits = 0;
    bool isSigned = false;
};

/// A shape's keys are 1 + rank, with every rank below `ranks`, or else real, or else any of the type's.
struct Recipe {
    InputShape shape;
    u32 (*ranks)(u32 n) = nullptr;
    u32 (*rank)(const ShapeDice& dice, u32 index) = nullptr;
    RealKeys real;
};

constexpr auto oneRankEach = [](u32 n) { return n; };
constexpr auto upTo99 = [](u32) { return 99U; };

const std::array recipes = {
    Recipe{{"random", "Random, over the type's whole range"}, oneRankEach},
    Recipe{{"small", "Random, from 1 to 99"}, upTo99, [](const ShapeDice& dice, u32 i) { return dice.below(99, i); }},
    Recipe{{"permutation", "1 to n, shuffled"}, oneRankEach, shuffled},
    Recipe{{"sorted", "1 to n, in order"}, oneRankEach, [](const ShapeDice&, u32 i) { return i; }},
    Recipe{{"reversed", "n down to 1"}, oneRankEach, [](const ShapeDice& dice, u32 i) { return dice.n - 1 - i; }},
    Recipe{{"nearly-sorted", "In order, but for a nearby swap in every eight keys"}, oneRankEach, nearlySorted},
    Recipe{{"few-distinct", "Random, from four values"},
           upTo99,
           [](const ShapeDice& dice, u32 i) { return 19 + 20 * dice.below(4, i); }},
    Recipe{{"equal", "All the same"}, upTo99, [](const ShapeDice&, u32) { return 41U; }},
    Recipe{{"organ-pipe", "Rising, then falling"},
           [](u32 n) { return divideUp(n, 2); },
           [](const ShapeDice& dice, u32 i) { return lesser(i, dice.n - 1 - i); }},
    Recipe{{"sawtooth", "Four rising runs"},
           toothLength,
           [](const ShapeDice& dice, u32 i) { return i % toothLength(dice.n); }},
    Recipe{{"outlier", "In order, but the least key comes last"},
           oneRankEach,
           [](const ShapeDice& dice, u32 i) { return i + 1 == dice.n ? 0 : i + 1; }},
    Recipe{{"bell", "Random, from 1 to 99, mostly near the middle"},
           upTo99,
           [](const ShapeDice& dice, u32 i) {
               return dice.below(33, 3 * u64{i}) + dice.below(34, 3 * u64{i} + 1) + dice.below(34, 3 * u64{i} + 2);
           }},
    Recipe{{"zipf", "Random, from 1 to n, where 1 is k times as likely as k"}, oneRankEach, zipf},
    Recipe{{"normal", "Random, normally distributed"}, oneRankEach, nullptr, {normal, 4, true}},
    Recipe{{"log-normal", "Random, mostly small, with a long tail"}, oneRankEach, nullptr, {logNormal, 13}},
};

/// Floats are spread evenly by value, not by bit pattern, or a picture would show a few giants and a flat line.
template <class Key>
Key randomKey(u64 bits) {
    if constexpr (std::is_floating_point_v<Key>) {
        constexpr int digits = std::numeric_limits<Key>::digits;
        const auto fraction = static_cast<Key>(static_cast<std::int64_t>(bits) >> (64 - digits));
        constexpr Key unit = Key(1) / static_cast<Key>(u64{1} << (digits - 1));
        return fraction * unit * std::numeric_limits<Key>::max();
    } else {
        return static_cast<Key>(bits >> (64 - 8 * sizeof(Key)));
    }
}

/// Where the type is too narrow for 1 + rank, the ranks are squeezed into its range, so the shape stays.
template <class Key>
Key keyOfRank(u32 rank, u32 ranks) {
    if constexpr (sizeof(Key) <= 2) {
        if (ranks > std::numeric_limits<Key>::max()) {
            const u64 values = std::min(u64{1} << 8 * sizeof(Key), u64{ranks});
            return static_cast<Key>(std::numeric_limits<Key>::min() + static_cast<int>(rank * values / ranks));
        }
    }
    return static_cast<Key>(u64{rank} + 1);
}

template <class Key>
Key realKey(const RealKeys& real, const ShapeDice& dice, u32 index) {
    const double key = real.key(dice, index);
    if constexpr (std::is_floating_point_v<Key>) {
        return static_cast<Key>(key);
    } else {
        constexpr int bits = 8 * sizeof(Key);
        const double middle = real.isSigned && std::is_unsigned_v<Key> ? std::ldexp(1, bits - 1) : 0;
        const double scaled = std::floor(std::ldexp(key, std::max(bits - real.wholeBits, 3))) + middle;
        constexpr Key greatest = std::numeric_limits<Key>::max();
        return scaled < static_cast<double>(greatest) ? static_cast<Key>(scaled) : greatest;
    }
}

template <class Key>
void fillKeys(std::vector<Key>& keys, const Recipe& recipe, const ShapeDice& dice) {
    keys.resize(dice.n);
    const u32 ranks = recipe.ranks(dice.n);
    parallelFor(dice.n, 1U << 16, [&](Range range) {
        for (u32 i = range.begin; i < range.end; ++i)
            keys[i] = recipe.rank       ? keyOfRank<Key>(recipe.rank(dice, i), ranks)
                      : recipe.real.key ? realKey<Key>(recipe.real, dice, i)
                                        : randomKey<Key>(dice.bits(i));
    });
}

const Recipe& findRecipe(std::string_view shape) {
    std::vector<std::string_view> names;
    for (const Recipe& recipe : recipes) {
        if (recipe.shape.name == shape)
            return recipe;
        names.push_back(recipe.shape.name);
    }
    throw InputError(fmt::format("there is no input shape \"{}\"; the shapes are {}", shape, fmt::join(names, ", ")));
}

} // namespace

std::span<const InputShape> inputShapes() {
    static const auto shapes = [] {
        std::array<InputShape, recipes.size()> all;
        std::transform(recipes.begin(), recipes.end(), all.begin(), [](const Recipe& recipe) { return recipe.shape; });
        return all;
    }();
    return shapes;
}

Dataset generate(std::string_view shape, u64 n, KeyType type, u64 seed) {
    const Recipe& recipe = findRecipe(shape);
    if (n > maxElements)
        throw InputError(fmt::format("{} keys are too many: the limit is {}", n, maxElements));
    Dataset data{.keys = emptyKeys(type),
                 .name = fmt::format("{} {} {}", groupedDigits(n), shape, n == 1 ? "key" : "keys"),
                 .recipe = KeyRecipe{std::string(shape), static_cast<u32>(n), type, seed}};
    const ShapeDice dice{Dice(seed), static_cast<u32>(n)};
    std::visit([&](auto& keys) { fillKeys(keys, recipe, dice); }, data.keys);
    return data;
}

} // namespace sortscope
