#include "core/plan/words.h"

#include "core/base/text.h"

namespace sortscope {
namespace {

/// Who does a merge: one thread, or a team of them if it is longer than a thread's share.
struct Mergers {
    u32 longest;
    u32 share;

    /// "Each thread merges", or "3 threads each merge" if some others do something else.
    std::string merge(u32 count, bool areAll) const {
        const std::string noun = longest > share ? "team" : "thread";
        return count == 1 ? "One " + noun + " merges "
               : areAll   ? "Each " + noun + " merges "
                          : groupedDigits(count) + ' ' + noun + "s each merge ";
    }

    std::string sharing() const {
        return longest > share ? withNumbers(" (a thread takes up to {} keys, from its own co-rank)", {share}) : "";
    }
};

} // namespace

std::string mergeOfRuns(u32 n, u32 width, u32 share) {
    const u32 pairs = n / (2 * width);
    const u32 rest = n % (2 * width);
    const Mergers mergers{lesser(n, 2 * width), share};
    const std::string last = rest > width ? withNumbers("a run of {} with a run of {}", {width, rest - width})
                                          : withNumbers("the last run of {}, which has no partner", {rest});
    if (pairs == 0)
        return mergers.merge(1, true) + last + mergers.sharing();
    const std::string others =
        rest == 0 ? "" : (rest > width ? ", and another merges " : ", and another copies ") + last;
    return mergers.merge(pairs, rest == 0) + withNumbers("two runs of {}", {width}) + others + mergers.sharing();
}

std::string mergeOfNodes(u32 n, u32 depth, u32 share) {
    const u32 nodes = 1U << depth;
    const u32 singles = n < 2 * nodes ? 2 * nodes - n : 0;
    const Mergers mergers{divideUp(n, nodes), share};
    const char* copies = singles == 0   ? ""
                         : singles == 1 ? ", and another copies a node of one key"
                                        : ", and {} others each copy a node of one key";
    return mergers.merge(nodes - singles, singles == 0) + withNumbers("the two halves of a node at depth {}", {depth}) +
           withNumbers(copies, {singles}) + mergers.sharing();
}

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

} // namespace sortscope
