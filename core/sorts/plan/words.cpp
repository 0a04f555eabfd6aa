#include "core/sorts/plan/words.h"

#include "core/base/text.h"

namespace sortscope {

std::string blocksOnTiles(const std::string& verb, u32 n, u32 tile) {
    if (n <= tile)
        return "One block " + verb + withNumbers(" the one tile of {} key{s}", {n});
    return "Each block " + verb + withNumbers(" its tile of {} keys", {tile}) +
           (n % tile == 0 ? "" : withNumbers(" (the last has {})", {n % tile}));
}

std::string loneRunClause(u32 runs, u32 ways) {
    return runs % ways == 1 ? ", and the last run has no partner" : "";
}

std::string paddingClause(u32 n, u32 length) {
    return length > n ? ", padding included" : "";
}

std::string comparatorNotationRule(const RunSpec& spec) {
    return "The comparator a:b compares the keys at the indices a and b. It sends the " + spec.firstKey() +
           " to index a and the other to index b.";
}

std::string layerLaunchRule(const Settings& /*settings*/) {
    return "The array is padded to a power of two. The sizes are 2, 4, 8 and so on, up to that length. For each size, "
           "the strides are size / 2, size / 4 and so on, down to 1. Each stride of each size is one launch.";
}

std::string comparatorAccessRule(const Settings& /*settings*/) {
    return "Each comparator has one thread. It loads both its cells, even padding, and stores both only if they swap.";
}

} // namespace sortscope
