#pragma once

#include "core/base/ints.h"

#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace sortscope {

enum class Baseline : u8 {
    StdSort,
    StdStableSort,
    CubRadix,
    CubMerge,
    /// The sorts that a first CUDA course writes.
    PlainBitonic,
    PlainTiledBitonic,
    ThreadPerChunkMerge,
};

std::string_view baselineName(Baseline baseline);

/// Someone else's way to sort the same pairs. Only benchmarks run these.
class BaselineSort {
public:
    virtual ~BaselineSort() = default;
    /// Restores the input.
    virtual void reset() = 0;
    /// Returns when it has finished.
    virtual void sort() = 0;
    virtual std::vector<u64> codes() = 0;
};

/// Null for a baseline that is not the standard library's.
std::unique_ptr<BaselineSort> standardSort(Baseline baseline, std::span<const u64> codes, u32 codeBytes);

} // namespace sortscope
