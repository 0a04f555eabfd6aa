#pragma once

#include "core/sorts/plan/algorithm_info.h"

#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace sortscope {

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

/// Returns a sort that is ready to run on these codes, or null if it has no such sort for them.
using BaselineMaker = std::unique_ptr<BaselineSort> (*)(Baseline baseline, std::span<const u64> codes, u32 codeBytes);

/// The BaselineMaker for the standard library's sorts.
std::unique_ptr<BaselineSort> standardSort(Baseline baseline, std::span<const u64> codes, u32 codeBytes);

} // namespace sortscope
