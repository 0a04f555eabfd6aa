#pragma once

#include "core/base/ints.h"

namespace sortscope {

/// SplitMix64's output function (Steele, Lea and Flood, 2014): a bijection in which every bit affects every other.
constexpr u64 scramble(u64 bits) {
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
}

/// Seeded random numbers that are the same on every platform. Each is asked for by its draw number, in any order.
class Dice {
public:
    explicit constexpr Dice(u64 seed) : state_(scramble(seed)) {}

    constexpr u64 bits(u64 draw) const { return scramble(state_ + (draw + 1) * 0x9E3779B97F4A7C15); }
    constexpr u32 below(u32 bound, u64 draw) const { return static_cast<u32>(((bits(draw) >> 32) * bound) >> 32); }

private:
    u64 state_;
};

} // namespace sortscope
