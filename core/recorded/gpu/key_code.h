#pragma once

#include "core/recorded/gpu/device_memory.h"

#include <optional>

namespace sortscope {

/// How a radix sort may hold keys between its passes, so that they order as unsigned integers.
struct KeyCode {
    u32 bytes = 1;
    bool flipsSign = false;
    /// The other bits of a negative number are flipped too.
    bool isFloat = false;
    /// For a descending sort.
    bool isComplement = false;

    bool isPlain() const { return !flipsSign && !isComplement; }
    void decode(std::string& cells) const;
};

/// The same for the same cells in any order.
u64 hashCells(const DeviceMemory& memory, MemoryView cells, u32 stride, const KeyCode& code = {});

/// The code in which `other` holds just the keys of `input`, in any order, if it does.
std::optional<KeyCode> findKeysIn(const DeviceMemory& memory, MemoryView input, MemoryView other);

} // namespace sortscope
