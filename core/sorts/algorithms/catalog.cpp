#include "core/sorts/algorithms/catalog.h"

#include "core/sorts/algorithms/registry.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace sortscope {

std::span<const Algorithm> algorithms() {
    static const std::vector<Algorithm> all = [] {
        std::vector<Algorithm> listed;
        forEachAlgorithm([&]<class Definition>(Definition) { listed.push_back(Algorithm::of<Definition>()); });
        return listed;
    }();
    return all;
}

const Algorithm& findAlgorithm(std::string_view name) {
    std::vector<std::string_view> names;
    for (const Algorithm& algorithm : algorithms()) {
        if (algorithm.name == name)
            return algorithm;
        names.emplace_back(algorithm.name);
    }
    throw InputError(fmt::format("there is no algorithm '{}': choose one of {}", name, fmt::join(names, ", ")));
}

} // namespace sortscope
