#pragma once

#include "core/trace/frame.h"

#include <span>

// The memory model of NVIDIA's CUDA C++ Best Practices Guide, applied to the addresses that the probe reported.
// Its numbers are modelled, never measured.

namespace sortscope {

inline constexpr u32 sectorBytes = 32;
inline constexpr u32 bankCount = 32;
inline constexpr u32 bankBytes = 4;

/// The distinct 32-byte segments, in order, that accesses of `bytes` each at these addresses touch.
std::vector<u64> sectorsTouched(std::span<const u64> addresses, u32 bytes);

/// How many distinct words of each bank they touch. The greatest is the conflict degree.
std::vector<u32> wordsPerBank(std::span<const u64> addresses, u32 bytes);

/// One load or store that the lanes of a warp make together.
struct MemoryRequest {
    /// An index into Frame::buffers.
    u32 buffer = 0;
    EventKind kind = EventKind::Load;
    /// The lanes that take part, and for each its event in Frame::events and its address.
    std::vector<u32> lanes;
    std::vector<u32> events;
    std::vector<u64> addresses;
    /// Sectors in global memory, the conflict degree in shared memory; and the least that as many bytes could cost.
    u32 cost = 0;
    u32 leastCost = 0;
};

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
