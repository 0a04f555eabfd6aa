#pragma once

#include "core/model/network.h"

#include <optional>

namespace sortscope {

/// The 0-1 vectors that can stand on some wires, as a set of states in which each wire is 0, 1 or free to be either.
///
/// A comparator maps one state to one state, except where both its wires are free: (free, free) becomes (0, 0) and
/// (free, 1). That uses up two free wires in one branch and one in the other, so n wires never have more states than
/// the Fibonacci number F(n + 1): 3.5 million for 32 wires, against 4.3 billion inputs.
class WireStates {
public:
    /// One state, in which the wires of the mask are free.
    explicit WireStates(u64 freeWires = 0);

    /// The combinations of one state from each of the sets, which share no wire, numbered from `begin` up to `end`.
    static WireStates combine(std::span<const WireStates* const> sets, u64 begin, u64 end);

    std::size_t size() const { return path_.size(); }

    /// Returns whether any of the vectors swapped.
    bool compare(WirePair pair);
    void dropDuplicates();
    /// Moves half of the states into a new set.
    WireStates splitOff();

    /// The branches that led to a state with an unsorted vector, if there is one.
    std::optional<u64> findUnsorted(u32 wires) const;

    /// An input that fails by way of `path`. `history` is the comparators of the combined sets, one set after another,
    /// and then those applied to the combination.
    static std::vector<u32> failingInput(u32 wires, std::span<const WirePair> history, u64 path);

private:
    void resize(std::size_t count);

    // One entry for each state, as separate arrays so that compare() is vectorised.
    /// The wires that are 1, and those that are 1 or free.
    std::vector<u64> ones_;
    std::vector<u64> maybeOnes_;
    /// A leading 1, then a bit for each branch taken. 64 wires branch at most 63 times.
    std::vector<u64> path_;
    /// How many states have changed since duplicates were last dropped.
    std::size_t changes_ = 0;
};

} // namespace sortscope
