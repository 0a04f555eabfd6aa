#pragma once

#include "core/model/backend.h"

#include <functional>
#include <optional>

namespace sortscope {

struct Timing {
    double medianMs = 0;
    double leastMs = 0;
    double greatestMs = 0;
    int repeats = 0;
};

/// One line of `sortscope bench`: our time beside a baseline's from the same run.
struct BenchRow {
    std::string name;
    std::uint32_t n = 0;
    BackendInfo backend;
    Timing ours;
    std::string baseline;
    double baselineMs = 0;
    /// For a whole sort.
    std::optional<double> longestLaunchMs;
};

inline constexpr double frameMs = 1000.0 / 60;

/// Wall-clock time of `work`, after one warm-up. `prepare` runs before each repeat and is not timed. It repeats up to
/// `mostRepeats` times, but stops once `budgetMs` is spent; work that outlasts that is timed once, without a warm-up.
Timing timeRepeated(const std::function<void()>& work, const std::function<void()>& prepare = {}, int mostRepeats = 15,
                    double budgetMs = 1500);

} // namespace sortscope
