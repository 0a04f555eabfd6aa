#include "core/recorded/play/swaps.h"

#include <algorithm>

namespace sortscope {
namespace {

/// More than run side by side, but for a grid that waits for itself.
constexpr u32 rememberedThreads = 8192;

class DeedFinder {
public:
    DeedFinder(const Capture& capture, const KeyNamer& namer, const KeyTrail& trail)
        : capture_(capture), accesses_(capture.accesses), namer_(namer), trail_(trail), deeds_(accesses_.size()) {}

    std::vector<Deed> run(Range passes) && {
        for (u32 pass = passes.begin; pass < passes.end; ++pass)
            findSwaps(capture_.launches[pass - 1]);
        for (u32 pass = passes.begin; pass < passes.end; ++pass)
            findComparators(capture_.launches[pass - 1]);
        return std::move(deeds_);
    }

private:
    struct Latest {
        u32 comparison = none;
        u32 store = none;
    };

    struct Tally {
        u64 compared = 0;
        /// Stores that take a key to another cell of its array. A swap has two.
        u64 moves = 0;
    };

    /// The array and the cell of a load or a store.
    std::pair<u32, u32> cellOf(u32 number) const {
        const Access& access = accesses_[number];
        return access.touchesMemory() ? std::pair(access.array, trail_.fieldOf(access.array).hitBy(access).cell)
                                      : std::pair(none, none);
    }

    bool isByThreadOf(u32 number, const Access& access, const CapturedLaunch& launch) const {
        return launch.accesses.contains(number) && accesses_[number].block == access.block &&
               accesses_[number].thread == access.thread;
    }

    bool cross(u32 first, u32 second) const {
        return accesses_[first].source != none && accesses_[first].array == accesses_[second].array &&
               cellOf(first) != cellOf(second) && cellOf(accesses_[first].source) == cellOf(second) &&
               cellOf(accesses_[second].source) == cellOf(first) && accesses_[second].source < first &&
               namer_.elementOf(first) == namer_.elementOf(accesses_[first].source);
    }

    auto cellsOf(u32 comparison) const {
        const auto [first, second] = namer_.operandsOf(accesses_[comparison]);
        return std::pair(cellOf(first), cellOf(second));
    }

    bool isAbout(u32 comparison, u32 first, u32 second) const {
        const auto [a, b] = cellsOf(comparison);
        return (a == cellOf(first) && b == cellOf(second)) || (a == cellOf(second) && b == cellOf(first));
    }

    void findSwaps(const CapturedLaunch& launch) {
        Tally& tally = tallies_[launch.kernel];
        for (u32 number = launch.accesses.begin; number < launch.accesses.end; ++number) {
            const Access& access = accesses_[number];
            Latest& latest = latest_[(access.block * launch.threads() + access.thread) % rememberedThreads];
            if (access.kind == AccessKind::Compare && namer_.elementOf(access.source) != none &&
                namer_.elementOf(access.offset) != none) {
                // `a > b` for one direction and `a < b` for the other are one comparator.
                const auto [left, right] = namer_.operandsOf(access);
                const bool repeats = isByThreadOf(latest.comparison, access, launch) &&
                                     deeds_[latest.comparison] == Deed::Compares &&
                                     isAbout(latest.comparison, left, right) && cellOf(left).first != none &&
                                     cellOf(right).first != none && accesses_[latest.comparison].site != access.site;
                if (repeats)
                    deeds_[latest.comparison] = Deed::LeadsToSwap;
                deeds_[latest.comparison = number] = Deed::Compares;
            }
            if (access.kind != AccessKind::Store || namer_.elementOf(number) == none)
                continue;
            tally.moves += access.source != none && namer_.elementOf(access.source) == namer_.elementOf(number) &&
                           accesses_[access.source].array == access.array &&
                           accesses_[access.source].offset != access.offset;
            const u32 first = std::exchange(latest.store, number);
            if (access.source == none || !isByThreadOf(first, access, launch) || !cross(first, number))
                continue;
            const bool isCompared = isByThreadOf(latest.comparison, access, launch) &&
                                    deeds_[latest.comparison] == Deed::Compares &&
                                    isAbout(latest.comparison, first, number);
            if (isCompared)
                deeds_[latest.comparison] = Deed::LeadsToSwap;
            deeds_[first] = isCompared ? Deed::SwapsCompared : Deed::Swaps;
            tally.compared += isCompared;
            latest.store = none;
        }
    }

    /// A comparison that moves nothing is a comparator too, in a kernel that swaps just what it has compared.
    void findComparators(const CapturedLaunch& launch) {
        const Tally tally = tallies_[launch.kernel];
        if (tally.compared == 0 || tally.moves > 2 * tally.compared + tally.compared / 4)
            return;
        for (u32 number = launch.accesses.begin; number < launch.accesses.end; ++number)
            if (deeds_[number] == Deed::Compares)
                if (const auto [a, b] = cellsOf(number); a.first != none && a.first == b.first && a != b)
                    deeds_[number] = Deed::Keeps;
    }

    const Capture& capture_;
    const std::vector<Access>& accesses_;
    const KeyNamer& namer_;
    const KeyTrail& trail_;
    std::vector<Deed> deeds_;
    std::vector<Latest> latest_ = std::vector<Latest>(rememberedThreads);
    std::map<std::string, Tally> tallies_;
};

} // namespace

std::vector<Deed> findDeeds(const Capture& capture, const KeyNamer& namer, const KeyTrail& trail, Range passes) {
    return DeedFinder(capture, namer, trail).run(passes);
}

} // namespace sortscope
