#include "core/run/catalog.h"

#include "core/algorithms/registry.h"
#include "core/engine/program.h"
#include "core/input/source.h"

#include <fmt/format.h>

#include <algorithm>

namespace sortscope {
namespace {

struct HostCode {
    void (*choose)(SettingsChooser&);
    void (*plan32)(Planner&);
    void (*plan64)(Planner&);
};

struct Catalog {
    std::vector<AlgorithmInfo> infos;
    std::vector<HostCode> code;
};

const Catalog& catalog() {
    static const Catalog instance = [] {
        Catalog built;
        forEachAlgorithm([&]<class Algorithm>(Algorithm) {
            AlgorithmInfo& info = built.infos.emplace_back(Algorithm::describe());
            info.sourceFile = "core/algorithms/" + info.name + ".h";
            std::ranges::replace(info.sourceFile, '-', '_');
            built.code.push_back({&Algorithm::choose, &Algorithm::template plan<u32>, &Algorithm::template plan<u64>});
        });
        return built;
    }();
    return instance;
}

const HostCode& hostCodeOf(const AlgorithmInfo& info) {
    return catalog().code[&info - catalog().infos.data()];
}

} // namespace

std::span<const AlgorithmInfo> algorithms() {
    return catalog().infos;
}

const AlgorithmInfo& findAlgorithm(std::string_view name) {
    std::vector<std::string_view> names;
    for (const AlgorithmInfo& info : algorithms()) {
        if (info.name == name)
            return info;
        names.emplace_back(info.name);
    }
    throw InputError(fmt::format("there is no algorithm '{}': choose one of {}", name, fmt::join(names, ", ")));
}

std::string runTitle(const RunSpec& spec) {
    return spec.network ? "Custom network" : findAlgorithm(spec.algorithm).title;
}

void requireSetting(const AlgorithmInfo& algorithm, std::string_view name) {
    std::vector<std::string_view> names;
    for (const SettingInfo& setting : algorithm.settings) {
        if (setting.name == name)
            return;
        names.emplace_back(setting.name);
    }
    throw InputError(fmt::format("{} has no setting {}; it has {}", algorithm.name, quoteToken(name),
                                 names.empty() ? "none" : fmt::to_string(fmt::join(names, ", "))));
}

Settings resolveSettings(const RunSpec& spec) {
    const AlgorithmInfo& info = findAlgorithm(spec.algorithm);
    if (spec.network && !info.takesNetwork)
        throw InputError(fmt::format("{} does not run a network of your own: use the algorithm 'network'", info.name));
    if (!spec.network && spec.data->size() > info.maxN)
        throw InputError(info.name +
                         withNumbers(" takes at most {} keys, and there are {}", {info.maxN, spec.data->size()}));
    SettingsChooser chooser(spec, info);
    hostCodeOf(info).choose(chooser);
    return chooser.chosen();
}

void planAlgorithm(Program& program, const RunSpec& spec, const Settings& settings) {
    const HostCode& code = hostCodeOf(findAlgorithm(spec.algorithm));
    Planner planner(program, spec, settings);
    (codeBytes(spec.data->type()) == 4 ? code.plan32 : code.plan64)(planner);
}

} // namespace sortscope
