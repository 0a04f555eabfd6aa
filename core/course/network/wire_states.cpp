#include "core/course/network/wire_states.h"

#include <bit>
#include <numeric>

namespace sortscope {
namespace {

/// 1 if the vector has a 1 where the smaller key should go and a 0 where the larger should.
u64 inverted(u64 bits, WirePair pair) {
    return (bits >> pair.first) & ~(bits >> pair.last) & 1;
}

u64 wireMask(WirePair pair) {
    return u64{1} << pair.first | u64{1} << pair.last;
}

/// The wires that can hold a 1 while the next one holds a 0.
u64 possibleDescents(u64 ones, u64 maybeOnes, u32 wires) {
    return maybeOnes & ~(ones >> 1) & ((u64{1} << (wires - 1)) - 1);
}

int branchCount(u64 path) {
    return 63 - std::countl_zero(path);
}

} // namespace

WireStates::WireStates(u64 freeWires) : ones_{0}, maybeOnes_{freeWires}, path_{1} {}

void WireStates::resize(std::size_t count) {
    ones_.resize(count);
    maybeOnes_.resize(count);
    path_.resize(count);
}

WireStates WireStates::combine(std::span<const WireStates* const> sets, u64 begin, u64 end) {
    WireStates result;
    result.resize(end - begin);
    std::fill(result.path_.begin(), result.path_.end(), 1);
    u64 period = 1;
    for (const WireStates* set : sets) {
        // This set's state changes once in every `period` combinations.
        std::size_t from = begin / period % set->size();
        u64 repeats = period - begin % period;
        for (std::size_t i = 0; i < result.size(); ++i) {
            const int branches = branchCount(set->path_[from]);
            result.ones_[i] |= set->ones_[from];
            result.maybeOnes_[i] |= set->maybeOnes_[from];
            result.path_[i] = ((result.path_[i] - 1) << branches) + set->path_[from];
            if (--repeats == 0) {
                repeats = period;
                from = from + 1 == set->size() ? 0 : from + 1;
            }
        }
        period *= set->size();
    }
    return result;
}

bool WireStates::compare(WirePair pair) {
    const u64 both = wireMask(pair);
    const std::size_t count = size();
    u64* const ones = ones_.data();
    u64* const maybeOnes = maybeOnes_.data();
    u64 changed = 0;
    u64 branching = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const u64 free = ones[i] ^ maybeOnes[i];
        branching += (free >> pair.first) & (free >> pair.last) & 1;
        changed += (maybeOnes[i] >> pair.first) & ~(ones[i] >> pair.last) & 1;
        ones[i] ^= both & (0 - inverted(ones[i], pair));
        maybeOnes[i] ^= both & (0 - inverted(maybeOnes[i], pair));
    }

    resize(count + branching);
    for (std::size_t i = 0, added = count; added < size(); ++i) {
        if (((ones_[i] ^ maybeOnes_[i]) & both) != both)
            continue;
        ones_[added] = ones_[i];
        maybeOnes_[added] = maybeOnes_[i] & ~both;
        path_[added++] = path_[i] << 1;
        ones_[i] |= u64{1} << pair.last;
        path_[i] = path_[i] << 1 | 1;
    }

    // Only a state that changed can have become a duplicate, and looking for them costs several comparators.
    changes_ += changed;
    if (changes_ > size() / 2)
        dropDuplicates();
    return changed > 0;
}

void WireStates::dropDuplicates() {
    if (changes_ == 0)
        return;
    changes_ = 0;
    const u32 bits = ceilLog2(static_cast<u32>(size())) + 1;
    std::vector<u32> table(std::size_t{1} << bits, none);
    u32 kept = 0;
    for (std::size_t i = 0; i < size(); ++i) {
        const u64 ones = ones_[i];
        const u64 maybeOnes = maybeOnes_[i];
        const u64 mixed = ones * 0x9E3779B97F4A7C15 + maybeOnes * 0xC2B2AE3D27D4EB4F;
        std::size_t slot = (mixed ^ mixed >> 32) * 0x9E3779B97F4A7C15 >> (64 - bits);
        while (table[slot] != none && (ones_[table[slot]] != ones || maybeOnes_[table[slot]] != maybeOnes))
            slot = (slot + 1) & (table.size() - 1);
        if (table[slot] != none)
            continue;
        table[slot] = kept;
        ones_[kept] = ones;
        maybeOnes_[kept] = maybeOnes;
        path_[kept++] = path_[i];
    }
    resize(kept);
}

WireStates WireStates::splitOff() {
    const WireStates* self = this;
    WireStates upper = combine({&self, 1}, size() / 2, size());
    resize(size() / 2);
    return upper;
}

std::optional<u64> WireStates::findUnsorted(u32 wires) const {
    for (std::size_t i = 0; i < size(); ++i)
        if (possibleDescents(ones_[i], maybeOnes_[i], wires) != 0)
            return path_[i];
    return std::nullopt;
}

std::vector<u32> WireStates::failingInput(u32 wires, std::span<const WirePair> history, u64 path) {
    // Follows the one state again. A free wire still carries an input, and a branch fixes the inputs that it meets.
    std::vector<u32> input(wires, 0);
    std::vector<u32> carried(wires);
    std::iota(carried.begin(), carried.end(), 0);
    u64 ones = 0;
    u64 maybeOnes = ~u64{0};
    int branches = branchCount(path);
    for (const WirePair pair : history) {
        const u64 both = wireMask(pair);
        if (((ones ^ maybeOnes) & both) != both) {
            if ((inverted(ones, pair) | inverted(maybeOnes, pair)) != 0)
                std::swap(carried[pair.first], carried[pair.last]);
            ones ^= both * inverted(ones, pair);
            maybeOnes ^= both * inverted(maybeOnes, pair);
        } else if ((path >> --branches & 1) != 0) {
            ones |= u64{1} << pair.last;
            input[carried[pair.last]] = 1;
        } else {
            maybeOnes &= ~both;
        }
    }
    input[carried[std::countr_zero(possibleDescents(ones, maybeOnes, wires))]] = 1;
    return input;
}

} // namespace sortscope
