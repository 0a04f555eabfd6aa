#pragma once

#include "core/model/kernel_source.h"
#include "core/sorts/plan/algorithm_info.h"

// Each algorithm in plain CUDA. A listing launches a kernel for each pass of the built-in sort, and leaves the same
// keys in the same cells.

namespace sortscope {

/// A program holds its keys as source code.
inline constexpr u32 maxListingKeys = 1 << 20;

/// A whole program that sorts the spec's keys and prints them. Throws InputError for a spec that cannot run, and for
/// more than maxListingKeys.
std::string listingProgram(const RunSpec& spec);

/// That program up to its input, at any n, with the tuned kernels behind it. It does no work until it is asked.
std::shared_ptr<const KernelSource> listingSource(const AlgorithmInfo& algorithm, const RunSpec& spec,
                                                  const Settings& settings);

} // namespace sortscope
