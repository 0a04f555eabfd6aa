#pragma once

#include "core/model/frame.h"

#include <algorithm>
#include <array>
#include <span>

// What a warp's memory requests cost, from the addresses that the probe reported. Sectors follow NVIDIA's CUDA C++ Best
// Practices Guide, and wavefronts what Nsight Compute counts on an H100. The numbers are modelled, never measured.

namespace sortscope {

inline constexpr u32 sectorBytes = 32;
inline constexpr u32 bankCount = 32;
inline constexpr u32 bankBytes = 4;
inline constexpr u32 hardwareWarp = 32;

/// The distinct 32-byte segments, in order, that accesses of `bytes` each at these addresses touch.
std::vector<u64> sectorsTouched(std::span<const u64> addresses, u32 bytes);

/// One load or store that the lanes of a warp make together.
struct MemoryRequest {
    /// An index into Frame::buffers.
    u32 buffer = 0;
    EventKind kind = EventKind::Load;
    /// The lanes that take part, in order, and for each its event in Frame::events and its address.
    std::vector<u32> lanes;
    std::vector<u32> events;
    std::vector<u64> addresses;
    /// Sectors in global memory, and the least that would hold the bytes. Wavefronts in shared memory, and the least
    /// that these lanes need: one for each LaneGroup that takes part.
    u32 cost = 0;
    u32 leastCost = 0;
    /// In shared memory, the wavefronts of its slowest LaneGroup: N for an N-way conflict, and 1 for none.
    u32 ways = 0;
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
std::vector<LaneGroup> laneGroups(const MemoryRequest& request, u32 cellBytes);

/// Fills in the costs of a request that has its lanes and addresses.
void priceRequest(MemoryRequest& request, MemorySpace space, u32 cellBytes);

/// What one warp did in a step or a whole pass.
struct WarpActivity {
    u32 block = 0;
    u32 warp = 0;
    /// For each lane, the indices that it touched, in order: of the array, or else of tables. None for an idle lane.
    std::vector<std::vector<u32>> touched;
    /// A lane's nth access of one kind to one buffer, in one part of a step, belongs to the warp's nth such request.
    std::vector<MemoryRequest> requests;
};

WarpActivity analyseWarp(const Frame& frame, std::optional<u32> step, u32 block, u32 warp, u32 warpSize);

} // namespace sortscope
