#include "core/course/network/write.h"

#include "core/files/output/json.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace sortscope {
namespace {

struct Notation {
    std::string_view pair;
    std::string_view betweenPairs;
    std::string_view beforeLayer;
    std::string_view betweenLayers;
};

std::string writeLayers(const Network& network, const Notation& notation, u32 base) {
    std::string text;
    for (const auto& layer : network.layers) {
        text += text.empty() ? "" : notation.betweenLayers;
        text += notation.beforeLayer;
        for (const WirePair& pair : layer) {
            text += &pair == layer.data() ? "" : notation.betweenPairs;
            text += fmt::format(fmt::runtime(notation.pair), pair.first + base, pair.last + base);
        }
    }
    return text;
}

/// Whether the network is its own mirror image, top to bottom.
bool isSymmetric(const Network& network) {
    std::vector<WirePair> mirrored = network.comparators();
    for (WirePair& pair : mirrored)
        pair = {network.wires - 1 - pair.last, network.wires - 1 - pair.first};
    return scheduleNetwork(network.wires, mirrored) == scheduleNetwork(network.wires, network.comparators());
}

/// A bare list implies its wire count, unless no comparator touches the last wire.
std::string wireCountLine(const Network& network, std::string_view commentMark) {
    const auto sequence = network.comparators();
    const bool implied = std::any_of(sequence.begin(), sequence.end(), [&](WirePair pair) {
        return greater(pair.first, pair.last) + 1 == network.wires;
    });
    return implied ? "" : fmt::format("{} {} wires\n", commentMark, network.wires);
}

constexpr std::string_view functionTemplate = R"(// {wires} wires
// {size} comparators in {depth} layers, one layer a line. With constant indices, the keys stay in registers.
template <typename Key>
#ifdef __CUDACC__
__host__ __device__
#endif
inline void sortNetwork{wires}(Key* keys) {{
#define SWAP(first, last)                  \
    {{                                      \
        const Key a = keys[first];         \
        const Key b = keys[last];          \
        const bool outOfOrder = b < a;     \
        keys[first] = outOfOrder ? b : a;  \
        keys[last] = outOfOrder ? a : b;   \
    }}
{layers}
#undef SWAP
}}
)";

} // namespace

std::span<const NetworkFormatInfo> networkFormats() {
    static constexpr std::array<NetworkFormatInfo, 6> formats = {{
        {NetworkFormat::Json, "json", "SorterHunter JSON", "json"},
        {NetworkFormat::Pairs, "pairs", "0:1,2:3", "txt"},
        {NetworkFormat::Tuples, "tuples", "[(0,1),(2,3)]", "txt"},
        {NetworkFormat::Lists, "lists", "[[0,1],[2,3]]", "txt"},
        {NetworkFormat::Swaps, "swap", "SWAP(0,1);", "inc"},
        {NetworkFormat::Function, "cuda", "C++/CUDA function", "cuh"},
    }};
    return formats;
}

std::string writeNetwork(const Network& network, NetworkFormat format, bool oneBased) {
    const u32 base = oneBased ? 1 : 0;
    switch (format) {
    case NetworkFormat::Json: {
        Json pairs = Json::array();
        for (const WirePair pair : network.comparators())
            pairs.push_back({pair.first + base, pair.last + base});
        return jsonText({{"N", network.wires},
                         {"L", network.size()},
                         {"D", network.depth()},
                         {"symmetric", isSymmetric(network)},
                         {"nw", pairs}},
                        1) +
               '\n';
    }
    case NetworkFormat::Pairs:
        return wireCountLine(network, "#") + writeLayers(network, {"{}:{}", ",", "", "\n"}, base) + "\n";
    case NetworkFormat::Tuples:
        return wireCountLine(network, "#") + "[" + writeLayers(network, {"({},{})", ",", "", ",\n "}, base) + "]\n";
    case NetworkFormat::Lists:
        return wireCountLine(network, "#") + "[" + writeLayers(network, {"[{},{}]", ",", "", ",\n "}, base) + "]\n";
    case NetworkFormat::Swaps:
        return wireCountLine(network, "//") + writeLayers(network, {"SWAP({},{});", " ", "", "\n"}, base) + "\n";
    case NetworkFormat::Function: break;
    }
    return fmt::format(functionTemplate, fmt::arg("wires", network.wires), fmt::arg("size", network.size()),
                       fmt::arg("depth", network.depth()),
                       fmt::arg("layers", writeLayers(network, {"SWAP({}, {});", " ", "    ", "\n"}, 0)));
}

} // namespace sortscope
