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
    return "The comparator a:b sends the " + spec.firstKey() + " to index a and the other to index b.";
}

} // namespace sortscope
