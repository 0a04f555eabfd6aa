#include "core/course/quiz/conventions.h"

#include "core/base/text.h"
#include "core/sorts/algorithms/catalog.h"

namespace sortscope {

std::vector<std::string> generalConventions(const Outline& outline) {
    std::vector<std::string> lines = {
        std::string(outline.spec.descending ? "Sort in descending order." : "Sort in ascending order.") +
            " A key is a value that is sorted, and an index is a place in an array.",
        "Indices, threads and blocks count from 0. A pass is one kernel launch, and passes count from 1. A division "
        "with / rounds down."};
    if (outline.data().words)
        lines.emplace_back("The keys are in alphabetical order; a capital comes first only between equal words.");
    return lines;
}

std::vector<std::string> rulesOfSort(const Outline& outline) {
    const AlgorithmInfo& algorithm = algorithmOf(outline);
    std::vector<std::string> lines =
        algorithm.rulesByHand ? algorithm.rulesByHand(outline.spec, outline.settings) : std::vector{algorithm.summary};
    if (outline.length > outline.n)
        lines.push_back(withNumbers(
            "An array of {} keys is padded to {} cells. Padding (pad) sorts after every key, in either direction.",
            {outline.n, outline.length}));
    return lines;
}

} // namespace sortscope
