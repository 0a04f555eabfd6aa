#include "core/quiz/conventions.h"

#include <QString>
#include <fmt/core.h>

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
constexpr std::string_view mergeFallback =
    "Whatever is still unsorted at depth {max-depth} is merge sorted, bottom-up.";
constexpr std::string_view pairNotation =
    "The comparator a:b sends the earlier key to index a and the later to index b.";
constexpr std::string_view bitonicLayers =
    "In the layer with a given size and stride, thread t compares p = 2t - (t mod stride) with p + stride. The earlier "
    "key goes to p if p / size is even, and to p + stride if it is odd.";

/// A setting's name in braces stands for its value.
const HandRules* rulesOf(const AlgorithmInfo& algorithm) {
    // clang-format off
    static const std::array<HandRules, 12> all = {{
        {"merge", false, {
            "Pass k merges neighbouring runs into chunks of 2^k keys, from the left. The last chunk may be short.",
            mergeTies}},
        {"merge-topdown", false, {
            "The range [b, e) splits at (b + e) / 2. A pass merges all the ranges of one depth, the deepest first.",
            mergeTies}},
        {"merge-path", false, {
            "The first pass sorts each tile of {tile} keys. Each level then finds where its merges split, and merges "
            "neighbouring runs, {ways} at a time.",
            mergeTies}},
        {"bitonic", true, {bitonicLayers, comparatorTies}},
        {"bitonic-argsort", true, {
            "The keys stay in place and the indices move. A row shows the keys as read through the indices.",
            bitonicLayers, comparatorTies}},
        {"bitonic-tiled", true, {
            "The first pass sorts each tile of {tile} cells. If there are several, the even ones go backwards and the "
            "odd ones forwards. Each later pass does the layers that it names.",
            bitonicLayers, comparatorTies}},
        {"odd-even", true, {
            "In pass 1, 3, 5, ... thread t compares 2t with 2t + 1. In pass 2, 4, 6, ... it compares 2t + 1 with "
            "2t + 2. The earlier key goes to the lower index.",
            comparatorTies}},
        {"odd-even-merge", false, {pairNotation, comparatorTies}},
        {"network", false, {pairNotation, comparatorTies}},
        {"quick", false, {
            "A pass handles every open range [l, r] once. A range of up to {leaf} keys is sorted outright.",
            "Otherwise the pivot is the key at (l + r) / 2. With i = l and j = r, while i <= j: move i past the keys "
            "that come before the pivot, move j past those that come after it, and if i <= j, swap the two and step "
            "both inward. The ranges [l, j] and [i, r] stay open if they hold two keys or more.",
            mergeFallback}},
        {"quick3", false, {
            "The first tasks are {chunks} chunks of equal length, of which the last takes the remainder. The first, "
            "middle (start + length / 2) and last keys of a task, put in order, are its pivots p1, p2 and p3.",
            "Its keys go to seven buckets, in which they keep their order: before p1, equal to p1, between, equal to "
            "p2, between, equal to p3, after p3. A repeated pivot leaves its later bucket empty.",
            "The equal buckets are final. Of the others, one pass sorts those of up to {network} keys (network), "
            "another those of up to {brute} (odd-even), and longer ones become tasks. At the end the chunks are merged "
            "in pairs.",
            mergeFallback}},
        {"radix", false, {
            "Digits are taken in base {radix}, the least significant first. One in which all keys agree is skipped.",
            "Each digit takes three passes: histogram, scan and scatter. The buckets follow the order of the sort, "
            "and keys with the same digit keep their order."}},
    }};
    // clang-format on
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
    const HandRules* rules = rulesOf(*outline.algorithm);
    for (const std::string_view sentence :
         rules ? rules->sentences : std::vector<std::string_view>{outline.algorithm->summary}) {
        QString line = QString::fromStdString(std::string(sentence));
        for (const auto& [name, value] : outline.settings)
            line.replace(QString::fromStdString('{' + name + '}'), QString::number(value));
        lines.push_back(line.toStdString());
    }
    if (outline.settings.contains("radix") && (outline.scale.least < 0 || outline.data().type() >= KeyType::Float32))
        lines.emplace_back("The digits are those of a key's bits with the sign bit flipped; a negative float has all "
                           "its bits flipped.");
    if (const auto& words = outline.data().words) {
        lines.emplace_back("The keys are in alphabetical order; a capital comes first only between equal words.");
        std::string ranks;
        for (std::size_t rank = 0; rank < words->size() && outline.settings.contains("radix"); ++rank)
            ranks += fmt::format("{} {} = {}", rank == 0 ? "" : ",", (*words)[rank], rank);
        if (!ranks.empty())
            lines.push_back("The digits are those of a key's rank:" + ranks + '.');
    }
    if (outline.length > outline.n)
        lines.push_back(
            fmt::format("The array is padded to {} cells. Padding (pad) comes after every key.", outline.length));
    if (const auto segment = outline.settings.find("segment"); segment != outline.settings.end() && segment->second > 0)
        lines.push_back(
            fmt::format("Each run of {} cells is sorted on its own, and at that size every comparator points "
                        "forwards.",
                        segment->second));
    return lines;
}

bool conventionsGivePairs(const AlgorithmInfo& algorithm) {
    const HandRules* rules = rulesOf(algorithm);
    return rules && rules->givesPairs;
}

} // namespace sortscope
