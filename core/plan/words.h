#pragma once

#include "core/base/ints.h"

#include <string>

// Parts of a pass's purpose that depend on how n divides, so that a caption holds for a short last run or tile too.

namespace sortscope {

/// "Each thread merges two runs of 4", or what becomes of a short last run. `share` is the most that one thread merges.
std::string mergeOfRuns(u32 n, u32 width, u32 share);

/// The same for the nodes at one depth of a recursion that halves n.
std::string mergeOfNodes(u32 n, u32 depth, u32 share);

/// "Each block sorts its tile of 8 keys (the last has 3)", for the verb "sorts"; "One block ..." if there is one tile.
std::string blocksOnTiles(const std::string& verb, u32 n, u32 tile);

/// ", and the last run has no partner" if merging `runs`, `ways` at a time, leaves one over. Else empty.
std::string loneRunClause(u32 runs, u32 ways);

/// ", padding included" if the array is longer than its n keys. Else empty.
std::string paddingClause(u32 n, u32 length);

} // namespace sortscope
