#include "core/course/network/report.h"

#include "core/files/output/json.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace sortscope {
namespace {

/// Up to this many wires it is instant to try every input, and so to count the failures.
constexpr u32 maxCountedWires = 16;
constexpr std::size_t maxListed = 8;

std::vector<std::string> allFailingInputs(const Network& network) {
    std::vector<std::string> failing;
    std::vector<u32> input(network.wires);
    for (u32 bits = 0; bits < 1U << network.wires; ++bits) {
        for (u32 wire = 0; wire < network.wires; ++wire)
            input[wire] = bits >> (network.wires - 1 - wire) & 1;
        const auto output = applyNetwork(network, input);
        if (!std::is_sorted(output.begin(), output.end()))
            failing.push_back(fmt::format("{:0{}b}", bits, network.wires));
    }
    return failing;
}

std::string againstBest(u32 value, u32 best, bool proven) {
    const std::string_view record = proven ? "the proven minimum" : "the best known";
    if (value == best)
        return fmt::format(", which is {}", record);
    return fmt::format(", {} {} than {}, {}", value > best ? value - best : best - value,
                       value > best ? "more" : "fewer", record, best);
}

std::string listSome(const std::vector<std::string>& items) {
    const auto shown = std::span(items).first(std::min(items.size(), maxListed));
    return fmt::format("{}{}", fmt::join(shown, ", "),
                       items.size() > maxListed ? fmt::format(" and {} more", items.size() - maxListed) : "");
}

void describeFailure(const Network& network, const std::vector<u32>& input, bool oneBased,
                     std::vector<std::string>& lines) {
    lines.push_back(fmt::format("Failing input: {}", fmt::join(input, " ")));
    lines.push_back(fmt::format("It comes out:  {}", fmt::join(applyNetwork(network, input), " ")));
    if (network.wires <= maxCountedWires) {
        const auto failing = allFailingInputs(network);
        lines.push_back(fmt::format("It fails on {} of the {} inputs of zeros and ones: {}", failing.size(),
                                    1U << network.wires, listSome(failing)));
    }
    const auto sequence = network.comparators();
    if (!oneBased && !sequence.empty() &&
        std::none_of(sequence.begin(), sequence.end(), [](WirePair pair) { return pair.first * pair.last == 0; }))
        lines.emplace_back("No comparator touches wire 0. Are the wires numbered from 1?");
}

} // namespace

std::optional<BestKnown> bestKnown(u32 wires) {
    // From Bert Dobbelaere's list of smallest and fastest sorting networks, by number of wires.
    static constexpr std::array<u8, 33> sizes = {0,   0,   1,   3,   5,   9,   12,  16,  19,  25,  29,
                                                 35,  39,  45,  51,  56,  60,  71,  77,  85,  91,  99,
                                                 106, 114, 120, 130, 138, 147, 155, 164, 172, 180, 185};
    static constexpr std::array<u8, 33> depths = {0,  0,  1,  3,  3,  5,  5,  6,  6,  7,  7,  8,  8,  9,  9,  9, 9,
                                                  10, 11, 11, 11, 12, 12, 12, 12, 13, 13, 13, 13, 14, 14, 14, 14};
    if (wires >= sizes.size())
        return std::nullopt;
    return BestKnown{sizes[wires], depths[wires], wires <= 12, wires <= 17};
}

std::vector<std::string> describeVerdict(const Network& network, const Verdict& verdict, bool oneBased) {
    std::vector<std::string> lines;
    lines.push_back(verdict.sorts() ? fmt::format("It sorts: proved for all 2^{} inputs of zeros and ones, and so for "
                                                  "any keys.",
                                                  network.wires)
                                    : "It does not sort.");
    const auto best = verdict.sorts() ? bestKnown(network.wires) : std::nullopt;
    lines.push_back(fmt::format("Wires: {}{}", network.wires,
                                verdict.sorts() && !best ? " (the table of best known networks ends at 32)" : ""));
    lines.push_back(fmt::format("Comparators: {}{}", network.size(),
                                best ? againstBest(network.size(), best->size, best->sizeProven) : ""));
    lines.push_back(fmt::format("Layers: {}{}", network.depth(),
                                best ? againstBest(network.depth(), best->depth, best->depthProven) : ""));
    if (verdict.counterexample) {
        describeFailure(network, *verdict.counterexample, oneBased, lines);
        return lines;
    }
    const u32 base = oneBased ? 1 : 0;
    std::vector<std::string> idle;
    idle.reserve(verdict.neverSwap.size());
    for (const auto& [layer, pair] : verdict.neverSwap)
        idle.push_back(fmt::format("{}:{} in layer {}", pair.first + base, pair.last + base, layer + 1));
    lines.push_back(idle.empty() ? "Every comparator swaps for some input."
                                 : fmt::format("Never swap, and can be removed: {}", fmt::join(idle, ", ")));
    return lines;
}

std::string verdictJson(const std::string& file, const Network& network, const Verdict& verdict) {
    Json json = {{"file", file},           {"sorts", verdict.sorts()}, {"wires", network.wires},
                 {"size", network.size()}, {"depth", network.depth()}, {"best_known", nullptr},
                 {"never_swap", nullptr},  {"counterexample", nullptr}};
    if (const auto best = bestKnown(network.wires))
        json["best_known"] = {{"size", best->size},
                              {"size_proven", best->sizeProven},
                              {"depth", best->depth},
                              {"depth_proven", best->depthProven}};
    if (verdict.counterexample)
        json["counterexample"] = {{"input", *verdict.counterexample},
                                  {"output", applyNetwork(network, *verdict.counterexample)}};
    else
        json["never_swap"] = Json::array();
    for (const auto& [layer, pair] : verdict.neverSwap)
        json["never_swap"].push_back({{"layer", layer + 1}, {"wires", {pair.first, pair.last}}});
    return jsonText(json);
}

} // namespace sortscope
