#pragma once

#include "core/model/frame.h"
#include "core/model/request_cost.h"

// The requests that a warp made, from the addresses in a frame's events.

namespace sortscope {

/// One load or store that the lanes of a warp make together.
struct MemoryRequest {
    /// An index into Frame::buffers.
    u32 buffer = 0;
    EventKind kind = EventKind::Load;
    /// Of each lane.
    u32 bytes = 4;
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

    SharedRequest toShared() const { return {lanes, addresses, bytes, kind == EventKind::Load}; }
};

/// Fills in the costs of a request that has its lanes and addresses.
void priceRequest(MemoryRequest& request, MemorySpace space);

/// A warp's later requests are left out.
inline constexpr u32 mostWarpRequests = 1 << 16;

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
