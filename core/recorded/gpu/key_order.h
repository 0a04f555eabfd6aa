#pragma once

#include "core/recorded/gpu/key_code.h"
#include "core/recorded/gpu/process_trace.h"
#include "core/recorded/keys/key_field.h"

namespace sortscope {

/// Bytes have no type. This is the one in which a result is nearest to order.
struct KeyOrder {
    KeyField field;
    /// Of the neighbours that differ, the share that go the commoner way.
    double share = 0;
    bool isSorted = false;
    bool isPermutation = false;
};

/// The bytes that are enough to tell a type.
inline constexpr u64 orderSampleBytes = u64{48} * 1024;

/// All of few cells. Of many, stretches from all over, since the start alone may be sorted, or all equal.
std::string readSample(const DeviceMemory& memory, MemoryView cells);

/// Whether the first of these 4-byte cells are all different, and less than twice their number.
bool lookLikeIndices(const DeviceMemory& memory, MemoryView cells);

KeyOrder orderOf(const KeyField& field, std::string_view cells);

/// All ways to read some of the cells of an array of `bytes`, the likeliest first. `launch` is one that moved them.
std::vector<KeyOrder> rankOrders(std::string_view sample, u64 bytes, const TracedLaunch& launch, bool prefersWide);

/// The likeliest that makes `result` a permutation of `input`, or else the likeliest for keys of which some are lost.
KeyOrder judgeOrder(const DeviceMemory& memory, MemoryView input, MemoryView result, const KeyCode& code,
                    const TracedLaunch& launch);

} // namespace sortscope
