#include "core/course/quiz/conventions.h"

#include "core/base/text.h"
#include "core/sorts/algorithms/catalog.h"

namespace sortscope {

std::vector<std::string> conventionsOf(const Outline& outline) {
    const AlgorithmInfo& algorithm = algorithmOf(outline);
    std::vector<std::string> lines =
        algorithm.rulesByHand ? algorithm.rulesByHand(outline.spec, outline.settings) : std::vector{algorithm.summary};
    lines.insert(lines.begin(),
                 std::string(outline.spec.descending ? "Sort in descending order." : "Sort in ascending order.") +
                     " Indices start at 0, and / rounds down.");
    if (outline.data().words)
        lines.emplace_back("The keys are in alphabetical order; a capital comes first only between equal words.");
    if (outline.length > outline.n)
        lines.push_back(
            withNumbers("The array is padded to {} cells. Padding (pad) comes after every key.", {outline.length}));
    return lines;
}

} // namespace sortscope
