#pragma once

#include "core/keys/dataset.h"

namespace sortscope {

/// Where keys stand between the least finite key (level 0) and the greatest (level 1), whatever the direction.
struct KeyScale {
    double least = 0;
    double greatest = 0;
    /// The level of each key, exact for 64-bit integers too: 0 or 1 for an infinity, NaN for a NaN, 1 if all are equal.
    float level(const Dataset& data, u32 origin) const;

    /// The origins of the least and the greatest finite key, or `none`.
    u32 leastOrigin = none;
    u32 greatestOrigin = none;
};

/// Brings the greater magnitude near 1, so that neither a difference nor its inverse overflows.
double normalisingFactor(double least, double greatest);

} // namespace sortscope
