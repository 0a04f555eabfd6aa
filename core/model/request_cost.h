#pragma once

#include "core/base/ints.h"

#include <algorithm>
#include <array>
#include <span>
#include <vector>

// What a warp's memory request costs. Sectors follow NVIDIA's CUDA C++ Best Practices Guide, and wavefronts what Nsight
// Compute counts on an H100. The numbers are modelled, never measured.

namespace sortscope {

inline constexpr u32 sectorBytes = 32;
inline constexpr u32 bankCount = 32;
inline constexpr u32 bankBytes = 4;
inline constexpr u32 hardwareWarp = 32;

/// The distinct 32-byte segments, in order, that accesses of `bytes` each at these addresses touch.
std::vector<u64> sectorsTouched(std::span<const u64> addresses, u32 bytes);

/// How many of them there are, and the least that would hold the bytes.
u32 countSectors(std::span<const u64> addresses, u32 bytes);
u32 leastSectors(std::span<const u64> addresses, u32 bytes);

/// The lanes that take part in a request to shared memory, in order, and the address of each.
struct SharedRequest {
    std::span<const u32> lanes;
    std::span<const u64> addresses;
    u32 bytes = 4;
    bool isLoad = true;
};

/// Lanes that shared memory serves together. Only they can conflict with each other.
struct LaneGroup {
    Range lanes;
    /// The distinct words that they need from each bank.
    std::array<u32, bankCount> words{};

    /// A bank gives one word to a wavefront. 0 if all of the lanes are idle.
    u32 wavefronts() const { return std::ranges::max(words); }
};

/// Splits a warp into groups of 128 bytes: all lanes for 4-byte cells, halves for 8 bytes and quarters for 16. The
/// groups of a load are twice as large if its lanes share their cells in pairs.
std::vector<LaneGroup> laneGroups(const SharedRequest& request);

struct Wavefronts {
    u32 count = 0;
    /// One for each LaneGroup that takes part.
    u32 least = 0;
    /// Those of the slowest LaneGroup: N for an N-way conflict, and 1 for none.
    u32 ways = 0;
};

Wavefronts countWavefronts(const SharedRequest& request);

} // namespace sortscope
