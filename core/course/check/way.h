#pragma once

#include "core/course/check/observed.h"

#include <numeric>

namespace sortscope {

/// The thread that wrote an index in a pass.
struct Owner {
    u32 block = 0;
    u32 thread = 0;
    /// Its comparator, if the pass is one layer of them.
    std::optional<WirePair> comparator;

    bool operator==(const Owner&) const = default;
};

/// The same thread in a grid with blocks of `blockSize`. It stays as it is if that is 0, and in a kernel with shared
/// memory, where the blocks are part of the algorithm.
Owner inUsersGrid(Owner owner, const LaunchShape& launch, u32 blockSize);

/// The origin at each index of the array, with its padding.
using Arrangement = std::vector<u32>;

/// The passes after which a program prints its array, ascending from 0.
using Schedule = std::vector<u32>;

/// One valid way to write a sort: a convention with its settings. It refers to the Observation that it was made for.
struct Way {
    /// How it departs from the run: a short name for scripts, and a phrase. Both are empty for the run itself.
    std::string convention;
    std::string description;
    std::vector<PassInfo> passes = {{.detail = "input"}};
    /// Takes the array from before a pass to after it.
    std::function<void(u32 pass, Arrangement&)> play;
    /// `play` works on the array that it is given, so it can go on from a wrong one.
    bool resumes = true;
    /// Besides those that any sort may follow.
    std::vector<Schedule> schedules;

    // Each of these may be missing.
    /// Empty unless one thread alone decides what the index holds.
    std::function<std::optional<Owner>(u32 pass, u32 index)> owner;
    /// The ranges that a scatter fills, given the array after it.
    std::function<std::vector<Range>(u32 pass, const Arrangement&)> buckets;
    /// The same sort under each of the other rules for equal keys.
    std::function<std::vector<Way>(const Way&)> otherTieRules;

    u32 lastPass() const { return static_cast<u32>(passes.size()) - 1; }
};

Way named(Way way, std::string convention, std::string description);

/// What the kernels do.
Way runWay(const std::shared_ptr<Run>& run, const Observation& seen, const Progress& progress);

/// The comparators of a pass, each wire's in order, for one thread each. Those that reach past the array are skipped.
using Comparators = std::function<std::vector<WirePair>(u32 pass)>;

Way networkWay(std::vector<PassInfo> passes, Comparators comparators, const Observation& seen);

struct MergePass {
    std::string label;
    /// The ranges that it leaves sorted.
    std::vector<Range> runs;
};

Way mergeWay(const std::vector<MergePass>& passes, const Observation& seen);

/// A radix sort with a pass for each digit. The digits of a key are below `radix`.
Way digitWay(const std::vector<std::string>& labels, u32 radix, std::function<u32(u32 pass, u32 origin)> digit);

/// A stable counting sort of origins by `digit`, which is below `radix`.
void sortByDigit(Arrangement& origins, u32 radix, const auto& digit) {
    std::vector<u32> places(radix);
    for (const u32 origin : origins)
        ++places[digit(origin)];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
    for (const u32 origin : Arrangement(origins))
        origins[places[digit(origin)]++] = origin;
}

} // namespace sortscope
