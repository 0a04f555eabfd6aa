#include "tests/support/reference.h"

#include "core/keys/generate.h"
#include "core/sorts/algorithms/catalog.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace sortscope::test {

std::shared_ptr<const Dataset> awkwardKeys(std::string_view shape, u32 n, KeyType type, u64 seed) {
    Dataset data = generate(shape, n, type, seed);
    const auto sprinkle = [&]<class Key>(std::vector<Key>& keys) {
        using Limits = std::numeric_limits<Key>;
        std::vector<Key> awkward = {Limits::max(), Limits::lowest(), 0, static_cast<Key>(Limits::max() - 1)};
        if constexpr (std::is_floating_point_v<Key>)
            awkward.insert(awkward.end(), {-Key{0}, Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN(),
                                           -Limits::quiet_NaN(), Limits::denorm_min()});
        std::mt19937_64 random(seed);
        for (u32 i = 0; i < std::min(n / 3, 12U); ++i)
            keys[random() % n] = awkward[random() % awkward.size()];
    };
    std::visit(sprinkle, data.keys);
    return std::make_shared<Dataset>(std::move(data));
}

bool precedes(const Dataset& data, u32 a, u32 b, bool descending) {
    const auto compare = [&](const auto& keys) {
        if (std::isnan(static_cast<double>(keys[b])))
            return !std::isnan(static_cast<double>(keys[a]));
        return descending ? keys[a] > keys[b] : keys[a] < keys[b];
    };
    return std::visit(compare, data.keys);
}

std::vector<u32> stableOrder(const Dataset& data, bool descending, u32 segment) {
    std::vector<u32> order(data.size());
    std::iota(order.begin(), order.end(), 0);
    for (std::size_t begin = 0; begin < order.size(); begin += segment)
        std::stable_sort(order.data() + begin, order.data() + std::min(begin + segment, order.size()),
                         [&](u32 a, u32 b) { return precedes(data, a, b, descending); });
    return order;
}

QString resultFault(BuiltInRun& run) {
    const Outline& outline = *run.outline();
    const bool descending = outline.spec.descending;
    const auto segment = outline.settings.find("segment");
    const std::vector<u32> expected = stableOrder(
        outline.data(), descending, segment == outline.settings.end() || segment->second == 0 ? none : segment->second);
    const std::vector<u64> inputCodes = run.codes(0);
    const std::vector<u32> result = run.result();
    const std::vector<u64> codes = run.codes(outline.lastPass());
    const auto fault = [&](const char* what, std::size_t index) {
        return QString("%1: %2 at index %3").arg(describeSpec(outline.spec), what).arg(index);
    };
    if (result.size() != expected.size())
        return fault("the result ends", result.size());
    std::vector<bool> seen(outline.n);
    for (std::size_t i = 0; i < result.size(); ++i) {
        if (result[i] >= outline.n || seen[result[i]])
            return fault("padding or a repeated origin", i);
        seen[result[i]] = true;
        if (precedes(outline.data(), result[i], expected[i], descending) ||
            precedes(outline.data(), expected[i], result[i], descending))
            return fault("a wrong key", i);
        if (codes[i] != inputCodes[result[i]])
            return fault("a key parted from its origin", i);
        if (algorithmOf(outline).stable && result[i] != expected[i])
            return fault("equal keys out of order", i);
    }
    return {};
}

QString describeSpec(const RunSpec& spec) {
    std::string text = spec.algorithm + ' ' + std::string(keyTypeName(spec.data->type())) + ' ' + spec.data->name +
                       " n=" + std::to_string(spec.data->size());
    if (spec.descending)
        text += " descending";
    for (const auto& [name, value] : spec.settings)
        text += ' ' + name + '=' + findAlgorithm(spec.algorithm).requireSetting(name).text(value);
    return QString::fromStdString(text);
}

std::vector<Settings> everyChoice(const AlgorithmInfo& algorithm) {
    std::vector<Settings> choices;
    for (const SettingInfo& setting : algorithm.settings)
        for (u32 value = 0; value < setting.words.size(); ++value)
            choices.push_back({{setting.name, value}});
    return choices;
}

Settings randomSettings(RunSpec spec, u64 seed) {
    std::mt19937_64 random(seed);
    for (;;) {
        spec.settings.clear();
        for (const SettingInfo& setting : findAlgorithm(spec.algorithm).settings) {
            // A value from the menu, any small number, or auto.
            if (const u64 kind = random() % 5; kind < 3)
                spec.settings[setting.name] = setting.suggestions[random() % setting.suggestions.size()];
            else if (kind == 3)
                spec.settings[setting.name] = random() % 50;
        }
        try {
            resolveSettings(spec);
            return spec.settings;
        } catch (const InputError&) {
            continue;
        }
    }
}

std::vector<RunSpec> gatheringSpecs(u32 n, Settings settings) {
    settings["gather"] = 1;
    std::vector<RunSpec> specs;
    const auto add = [&](Dataset data) {
        specs.push_back({std::make_shared<Dataset>(std::move(data)), "radix-msd", settings, specs.size() % 2 == 1});
    };
    add(generate("random", n, KeyType::UInt32));
    add(generate("random", n, KeyType::Int64));
    add(generate("log-normal", n, KeyType::Float64));
    add(generate("few-distinct", n, KeyType::UInt8));
    Dataset even = generate("random", n, KeyType::UInt32);
    auto& keys = std::get<std::vector<u32>>(even.keys);
    std::ranges::sort(keys);
    add(even);
    // Buckets of equal keys, and of crowded bins.
    for (u32 index = 0; index < n; ++index)
        keys[index] = (index * 2654435761U & 0xFF00'0000) | (index % 97 == 0) << 12 | (index % 89 == 0);
    add(even);
    return specs;
}

} // namespace sortscope::test
