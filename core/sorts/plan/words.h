#pragma once

#include "core/model/spec.h"

#include <string>

// Words that several algorithms use, in the purpose of a pass and in their rules for working by hand.

namespace sortscope {

/// "Each block sorts its tile of 8 keys (the last has 3)", for the verb "sorts"; "One block ..." if there is one tile.
std::string blocksOnTiles(const std::string& verb, u32 n, u32 tile);

/// ", and the last run has no partner" if merging `runs`, `ways` at a time, leaves one over. Else empty.
std::string loneRunClause(u32 runs, u32 ways);

/// ", padding included" if the array is longer than its n keys. Else empty.
std::string paddingClause(u32 n, u32 length);

std::string comparatorNotationRule(const RunSpec& spec);
/// For a network with a layer for each size and stride.
std::string layerLaunchRule(const Settings& settings);
std::string comparatorAccessRule(const Settings& settings);
inline constexpr auto comparatorTieRule = "A comparator swaps only if its keys are strictly out of order.";
inline constexpr auto mergeTieRule = "On a tie, a merge takes the key of the left run.";

} // namespace sortscope
