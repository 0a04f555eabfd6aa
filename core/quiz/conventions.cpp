#include "core/quiz/conventions.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace sortscope {
namespace {

struct HandRules {
    std::string_view algorithm;
    bool givesPairs;
    std::vector<std::string_view> sentences;
};

constexpr std::string_view mergeTies = "On a tie, a merge takes the key of the left run.";
constexpr std::string_view comparatorTies = "A comparator swaps only if its keys are strictly out of order.";
constexpr std::string_view pairNotation =
    "The comparator a:b sends the earlier key to index a and the later to index b.";
constexpr std::string_view bitonicLayers =
    "In the layer with a given size and stride, thread t compares p = 2t - (t mod stride) with p + stride. The earlier "
    "key goes to p if p / size is even, and to p + stride if it is odd.";

const HandRules* rulesOf(const AlgorithmInfo& algorithm) {
    static const std::array<HandRules, 12> all = {{
        {"merge",
         false,
         {"Pass k merges neighbouring runs into chunks of 2^k keys, from the left. The last chunk may be short.",
          mergeTies}},
        {"merge-topdown",
         false,
         {"The range [b, e) splits at (b + e) / 2. A pass merges all the ranges of one depth, the deepest first.",
          mergeTies}},
        {"merge-path",
         false,
         {"The first pass sorts each tile. Each level then finds where its merges split, and merges neighbouring runs.",
          mergeTies}},
        {"bitonic", true, {bitonicLayers, comparatorTies}},
        {"bitonic-argsort",
         true,
         {"The keys stay in place and the indices move. A row shows the keys as read through the indices.",
          bitonicLayers, comparatorTies}},
        {"bitonic-tiled",
         true,
         {"If there are several tiles, the first pass sorts the even ones backwards and the odd ones forwards. After "
          "it, each pass does one or more layers.",
          bitonicLayers, comparatorTies}},
        {"odd-even",
         true,
         {"In pass 1, 3, 5, ... thread t compares 2t with 2t + 1. In pass 2, 4, 6, ... it compares 2t + 1 with 2t + 2. "
          "The earlier key goes to the lower index.",
          comparatorTies}},
        {"odd-even-merge", false, {pairNotation, comparatorTies}},
        {"network", false, {pairNotation, comparatorTies}},
        {"quick",
         false,
         {"A pass handles every open range [l, r] once. A range of at most leaf keys is sorted outright.",
          "Otherwise the pivot is the key at (l + r) / 2. With i = l and j = r, while i <= j: move i past the keys "
          "that come "
          "before the pivot, move j past those that come after it, and if i <= j, swap the two and step both inward. "
          "The "
          "ranges [l, j] and [i, r] stay open if they hold two keys or more."}},
        {"quick3",
         false,
         {"The first, middle (start + length / 2) and last keys of a task, put in order, are its pivots p1, p2 and p3.",
          "Its keys go to seven buckets, in which they keep their order: before p1, equal to p1, between, equal to p2, "
          "between, equal to p3, after p3. A repeated pivot leaves its later bucket empty.",
          "The equal buckets are final. Of the others, those of up to network keys are sorted by a network, those of "
          "up to "
          "brute keys by odd-even transposition, and longer ones become tasks. At the end the chunks are merged in "
          "pairs."}},
        {"radix",
         false,
         {"Digits are taken in the base radix, the least significant first. A digit in which all keys agree is "
          "skipped.",
          "Each digit takes three passes: histogram, scan and scatter. Keys with the same digit keep their order."}},
    }};
    const auto found =
        std::find_if(all.begin(), all.end(), [&](const HandRules& rules) { return rules.algorithm == algorithm.name; });
    return found == all.end() ? nullptr : &*found;
}

} // namespace

std::vector<std::string> conventionsOf(const Outline& outline) {
    std::vector<std::string> lines = {fmt::format(
        "Sort in {} order: the {} key is the earlier one. Indices start at 0, and / rounds down.",
        outline.spec.descending ? "descending" : "ascending", outline.spec.descending ? "greater" : "smaller")};
    // An algorithm that is new to the table above still gets the catalog's description.
    if (const HandRules* rules = rulesOf(*outline.algorithm))
        lines.insert(lines.end(), rules->sentences.begin(), rules->sentences.end());
    else
        lines.push_back(outline.algorithm->summary);
    if (outline.length > outline.n)
        lines.push_back(
            fmt::format("The array is padded to {} cells. Padding (pad) comes after every key.", outline.length));
    if (const auto segment = outline.settings.find("segment"); segment != outline.settings.end() && segment->second > 0)
        lines.push_back(
            fmt::format("Each run of {} cells is sorted on its own, and at that size every comparator points "
                        "forwards.",
                        segment->second));
    std::vector<std::string> settings;
    for (const auto& [name, value] : outline.settings)
        if (name != "segment")
            settings.push_back(fmt::format("{} = {}", name, value));
    if (!settings.empty())
        lines.push_back(fmt::format("Settings: {}.", fmt::join(settings, ", ")));
    return lines;
}

bool conventionsGivePairs(const AlgorithmInfo& algorithm) {
    const HandRules* rules = rulesOf(algorithm);
    return rules && rules->givesPairs;
}

} // namespace sortscope
