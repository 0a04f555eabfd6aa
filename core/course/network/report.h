#pragma once

#include "core/course/network/verify.h"

#include <string>

namespace sortscope {

/// The fewest comparators and the fewest layers of any published network. One network seldom has both.
struct BestKnown {
    u32 size = 0;
    u32 depth = 0;
    bool sizeProven = false;
    bool depthProven = false;
};

/// For up to 32 wires.
std::optional<BestKnown> bestKnown(u32 wires);

/// The verdict in words: a headline, then one fact a line.
std::vector<std::string> describeVerdict(const Network& network, const Verdict& verdict, bool oneBased = false);

/// The same as one JSON object, with its wires numbered from 0.
std::string verdictJson(const std::string& file, const Network& network, const Verdict& verdict);

} // namespace sortscope
