#pragma once

#include "core/base/ints.h"

#include <cstring>
#include <type_traits>

namespace sortscope {

/// Turns a code back into its key's height, for the kernel that summarises the array.
struct CodeScale {
    bool floating = false;
    /// All of a key's bits for a descending sort, else 0.
    u64 reversal = 0;
    /// Codes from here up were lowered by one, to free the greatest for padding.
    u64 gap = ~u64{0};
    bool hasGap = false;
    /// For integers: the least key's ascending code.
    u64 leastCode = 0;
    /// For floats: a power of two that keeps differences from overflowing, and the least finite key times it.
    double factor = 1;
    double least = 0;
    /// One over the span of the keys, or 0 if they are all equal.
    double perUnit = 0;

    template <class Code>
    static constexpr Code nanCode = ~Code{0} - 1;

    /// As KeyScale::level, for a key that is not NaN.
    template <bool Floating, class Code>
    HOST_DEVICE float level(Code code) const {
        const Code ascending = (code + Code{hasGap && code >= gap}) ^ static_cast<Code>(reversal);
        if constexpr (Floating) {
            constexpr Code sign = Code{1} << (8 * sizeof(Code) - 1);
            const Code bits = ascending ^ (ascending & sign ? sign : ~Code{0});
            std::conditional_t<sizeof(Code) == 4, float, double> value;
            memcpy(&value, &bits, sizeof value);
            const double above = value * factor - least;
            const double level = above * perUnit;
            return above < 0 ? 0.0F : perUnit == 0 || level > 1 ? 1.0F : static_cast<float>(level);
        } else {
            const auto above = static_cast<float>(ascending - static_cast<Code>(leastCode));
            return perUnit == 0 ? 1.0F : above * static_cast<float>(perUnit);
        }
    }

    /// Which of `levels` equal bands that level lies in.
    template <bool Floating, class Code>
    HOST_DEVICE u32 bin(Code code, u32 levels) const {
        const auto top = static_cast<float>(levels) - 1;
        const float scaled = level<Floating>(code) * static_cast<float>(levels);
        return static_cast<u32>(static_cast<int>(scaled < top ? scaled : top));
    }
};

} // namespace sortscope
