#pragma once

#include "core/recorded/keys/find_sorts.h"

namespace sortscope {

/// Bytes that came into an array from outside, and so may be the input of a sort.
struct Arrival {
    u32 array = 0;
    Range bytes;
    u32 time = 0;
    /// When other data takes its place, or `none`.
    u32 replacedAt = none;
};

/// Small integers would be denormal as floats, and floats of ordinary size huge as integers.
bool lookLikeFloats(const KeyField& field, std::string_view cells);

/// What the host uploaded, and the first that a kernel wrote to any other array, in their order. Data that the host
/// fetches and sends back, in any order, arrives only once.
std::vector<Arrival> findArrivals(const Capture& capture, const ArrayHistory& history);

/// The ways in which an array's cells could hold keys, the likeliest first.
std::vector<KeyField> possibleFields(const Capture& capture, const ArrayHistory& history, const Arrival& arrival,
                                     const KeyChoice& choice);

/// For each array, how often a value that came from it was compared with another loaded value. Copies count for the
/// array that they came from.
std::vector<u64> countComparisons(const Capture& capture);

/// The source without its comments.
std::string codeOf(const Capture& capture);

} // namespace sortscope
