#pragma once

#include "tests/core/course/check/dumps.h"

#include <bit>
#include <functional>
#include <utility>

// Sorts as textbooks and students write them. They share nothing with the engine or with the checker.

namespace sortscope::test {

/// A program that prints its array after each launch.
struct StudentProgram {
    std::string name;
    Elements input;
    std::vector<std::function<void(Elements&)>> launches;
    /// The thread that handles an index in a launch, counted over the grid. Missing where no one thread does.
    std::function<u32(std::size_t launch, u32 index)> threadOf;
};

inline bool goesBefore(Element a, Element b, bool descending) {
    return descending ? a.key > b.key : a.key < b.key;
}

/// Runs every `count` launches as one.
inline StudentProgram fused(StudentProgram program, std::size_t count) {
    if (count == 1)
        return program;
    StudentProgram result{program.name + ", fused by " + std::to_string(count), program.input, {}, {}};
    for (std::size_t first = 0; first < program.launches.size(); first += count)
        result.launches.emplace_back([=](Elements& row) {
            for (std::size_t i = first; i < std::min(first + count, program.launches.size()); ++i)
                program.launches[i](row);
        });
    return result;
}

/// `Nvidia` turns the arrows round up to size 4.
enum class BitonicArrows : u8 { Textbook, Flip, Nvidia };
/// Which comparators swap equal keys.
enum class TieSwaps : u8 { None, All, Descending };

inline StudentProgram bitonicProgram(Elements input, bool descending = false, BitonicArrows arrows = {},
                                     TieSwaps ties = {}) {
    const bool flip = arrows == BitonicArrows::Flip;
    while (!std::has_single_bit(input.size()))
        input.push_back({descending ? -sentinel : sentinel, static_cast<u32>(input.size())});
    StudentProgram program{flip ? "flip bitonic" : "bitonic", input, {}, {}};
    std::vector<std::pair<u32, u32>> masks;
    for (u32 k = 2; k <= input.size(); k *= 2) {
        for (u32 j = k / 2; j > 0; j /= 2) {
            const u32 mask = flip && j == k / 2 ? k - 1 : j;
            masks.emplace_back(mask, j);
            program.launches.emplace_back([=](Elements& row) {
                for (u32 i = 0; i < row.size(); ++i) {
                    const bool down =
                        descending != (!flip && ((i & k) != 0) != (arrows == BitonicArrows::Nvidia && k <= 4));
                    const bool swapsTies = ties == TieSwaps::All || (ties == TieSwaps::Descending && down);
                    if ((i ^ mask) > i &&
                        (row[i].key == row[i ^ mask].key ? swapsTies : goesBefore(row[i ^ mask], row[i], down)))
                        std::swap(row[i], row[i ^ mask]);
                }
            });
        }
    }
    program.threadOf = [masks](std::size_t launch, u32 index) {
        const auto [mask, j] = masks[launch];
        const u32 low = std::min(index, index ^ mask);
        return low / (2 * j) * j + low % j;
    };
    return program;
}

/// The directions of the bitonic sort in NVIDIA's sortingNetworks sample. Up to the size of a tile, even runs descend
/// whichever way the array is sorted, unless one tile holds it all. A descending comparator swaps equal keys.
inline StudentProgram nvidiaProgram(const Elements& input, bool descending, u32 tile) {
    StudentProgram program{"NVIDIA's sample, tile " + std::to_string(tile), input, {}, {}};
    const auto layer = [=](Elements& row, u32 size, u32 stride) {
        for (u32 i = 0; i < row.size(); ++i) {
            const bool oddRun = i / size % 2 == 1;
            const bool rises = size <= tile && tile < row.size() ? oddRun : oddRun == descending;
            if (i / stride % 2 == 0 && (row[i].key > row[i + stride].key) == rises)
                std::swap(row[i], row[i + stride]);
        }
    };
    const auto addLaunch = [&](u32 firstSize, u32 lastSize, u32 longest, u32 shortest) {
        program.launches.emplace_back([=](Elements& row) {
            for (u32 size = firstSize; size <= lastSize; size *= 2)
                for (u32 stride = std::min(size / 2, longest); stride >= shortest; stride /= 2)
                    layer(row, size, stride);
        });
    };
    addLaunch(2, std::min<u32>(tile, input.size()), tile, 1);
    for (u32 size = 2 * tile; size <= input.size(); size *= 2) {
        for (u32 stride = size / 2; stride >= tile; stride /= 2)
            addLaunch(size, size, stride, stride);
        addLaunch(size, size, tile / 2, 1);
    }
    return program;
}

inline StudentProgram oddEvenProgram(const Elements& input, bool descending, u32 firstPhase) {
    StudentProgram program{"odd-even from " + std::to_string(firstPhase), input, {}, {}};
    for (u32 phase = firstPhase; phase < input.size() + firstPhase; ++phase)
        program.launches.emplace_back([=](Elements& row) {
            for (u32 i = phase % 2; i + 1 < row.size(); i += 2)
                if (goesBefore(row[i + 1], row[i], descending))
                    std::swap(row[i], row[i + 1]);
        });
    program.threadOf = [=](std::size_t launch, u32 index) { return (index - (launch + firstPhase) % 2) / 2; };
    return program;
}

inline void mergeHalves(Elements& row, u32 begin, u32 middle, u32 end, bool descending, bool rightWins) {
    const Elements old = row;
    for (u32 out = begin, i = begin, j = middle; out < end; ++out) {
        const bool right =
            i == middle ||
            (j < end && (rightWins ? !goesBefore(old[i], old[j], descending) : goesBefore(old[j], old[i], descending)));
        row[out] = old[right ? j++ : i++];
    }
}

inline StudentProgram bottomUpProgram(const Elements& input, bool descending, u32 firstRun, bool rightWins) {
    StudentProgram program{"bottom-up from " + std::to_string(firstRun), input, {}, {}};
    const auto n = static_cast<u32>(input.size());
    if (firstRun > 1)
        program.launches.emplace_back([=](Elements& row) {
            for (u32 i = 0; i < n; ++i)
                mergeHalves(row, i - i % firstRun, i, i + 1, descending, rightWins);
        });
    for (u32 width = firstRun; width < n; width *= 2)
        program.launches.emplace_back([=](Elements& row) {
            for (u32 i = 0; i < n; i += 2 * width)
                mergeHalves(row, i, std::min(i + width, n), std::min(i + 2 * width, n), descending, rightWins);
        });
    if (firstRun == 1)
        program.threadOf = [](std::size_t launch, u32 index) { return index >> (launch + 1); };
    return program;
}

inline StudentProgram topDownProgram(const Elements& input, bool descending, bool leftLarger, bool byDepth) {
    StudentProgram program{
        std::string("top-down") + (leftLarger ? ", left larger" : "") + (byDepth ? ", by depth" : ""), input, {}, {}};
    std::vector<std::vector<std::function<void(Elements&)>>> depths;
    const std::function<void(u32, u32, u32)> sort = [&](u32 low, u32 high, u32 depth) {
        if (low >= high)
            return;
        const u32 middle = leftLarger ? (low + high) / 2 + 1 : (low + high + 1) / 2;
        sort(low, middle - 1, depth + 1);
        sort(middle, high, depth + 1);
        program.launches.emplace_back(
            [=](Elements& row) { mergeHalves(row, low, middle, high + 1, descending, false); });
        depths.resize(std::max<std::size_t>(depths.size(), depth + 1));
        depths[depth].push_back(program.launches.back());
    };
    sort(0, static_cast<u32>(input.size()) - 1, 0);
    if (byDepth)
        program.launches.clear();
    for (auto merges = depths.rbegin(); byDepth && merges != depths.rend(); ++merges)
        program.launches.emplace_back([all = *merges](Elements& row) {
            for (const auto& merge : all)
                merge(row);
        });
    return program;
}

/// Negative keys have their sign bit flipped, and need a radix that is a power of two.
inline StudentProgram radixProgram(const Elements& input, bool descending, u32 radix, bool skipsShared) {
    StudentProgram program{"radix " + std::to_string(radix) + (skipsShared ? ", skipping" : ""), input, {}, {}};
    for (u64 place = 1; place < u64{1} << 32; place *= radix) {
        const auto digit = [=](Element element) {
            return (static_cast<u32>(element.key) ^ (radix == 10 ? 0 : 1U << 31)) / place % radix;
        };
        if (!skipsShared || std::ranges::any_of(input, [&](Element each) { return digit(each) != digit(input[0]); }))
            program.launches.emplace_back([=](Elements& row) {
                std::ranges::stable_sort(
                    row, [&](Element a, Element b) { return descending ? digit(a) > digit(b) : digit(a) < digit(b); });
            });
    }
    return program;
}

/// Lomuto's partition round the last key, one depth to a launch.
inline StudentProgram lomutoProgram(const Elements& input, bool descending) {
    StudentProgram program{"Lomuto", input, {}, {}};
    Elements row = input;
    for (std::vector<std::pair<u32, u32>> tasks = {{0, static_cast<u32>(row.size())}}; !tasks.empty();) {
        for (const auto& [begin, end] : std::exchange(tasks, {})) {
            u32 split = begin;
            for (u32 i = begin; i + 1 < end; ++i)
                if (goesBefore(row[i], row[end - 1], descending))
                    std::swap(row[i], row[split++]);
            std::swap(row[split], row[end - 1]);
            for (const auto& child : {std::pair(begin, split), std::pair(split + 1, end)})
                if (child.second - child.first > 1)
                    tasks.push_back(child);
        }
        program.launches.emplace_back([row](Elements& out) { out = row; });
    }
    return program;
}

/// The input, and the array after each launch. `spoil` may change a row before the next launch reads it.
inline std::vector<Elements> rowsPrintedBy(const StudentProgram& program,
                                           const std::function<void(std::size_t row, Elements&)>& spoil = {}) {
    std::vector<Elements> rows = {program.input};
    for (const auto& launch : program.launches) {
        Elements row = rows.back();
        launch(row);
        if (spoil)
            spoil(rows.size(), row);
        rows.push_back(std::move(row));
    }
    return rows;
}

} // namespace sortscope::test
