#pragma once

#include "core/run/spec.h"

// What traces and lessons spell alike. Both are streamed, so neither is built as a tree first.

namespace sortscope {

/// `{"tile": 8}`.
std::string jsonSettings(const Settings& settings);

/// `"kernel_ms": 0.004, "copy_ms": null`.
std::string jsonTimes(std::optional<double> kernelMs, std::optional<double> copyMs);

} // namespace sortscope
