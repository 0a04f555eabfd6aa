#include "core/sorts/plan/algorithm.h"

#include "core/base/error.h"
#include "core/sorts/plan/planner.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace sortscope {

SettingInfo SettingInfo::choice(std::string name, std::string help, std::vector<std::string> words) {
    SettingInfo setting = {std::move(name), std::move(help),
                           fmt::format("{} or {}", fmt::join(words.begin(), words.end() - 1, ", "), words.back())};
    for (u32 value = 0; value < words.size(); ++value)
        setting.suggestions.push_back(value);
    setting.words = std::move(words);
    return setting;
}

u32 SettingInfo::valueOfWord(std::string_view word) const {
    const auto found = std::ranges::find(words, word);
    if (found == words.end())
        throw InputError(fmt::format("{} takes {}, not {}", name, allowed, quoteToken(word)));
    return static_cast<u32>(found - words.begin());
}

const SettingInfo& Algorithm::requireSetting(std::string_view setting) const {
    std::vector<std::string_view> names;
    for (const SettingInfo& own : settings) {
        if (own.name == setting)
            return own;
        names.emplace_back(own.name);
    }
    throw InputError(fmt::format("{} has no setting {}; it has {}", name, quoteToken(setting),
                                 names.empty() ? "none" : fmt::to_string(fmt::join(names, ", "))));
}

Settings Algorithm::resolveSettings(const RunSpec& spec) const {
    if (spec.network && !takesNetwork)
        throw InputError(fmt::format("{} does not run a network of your own: use the algorithm 'network'", name));
    if (!spec.network && spec.data->size() > maxN)
        throw InputError(name + withNumbers(" takes at most {} keys, and there are {}", {maxN, spec.data->size()}));
    SettingsChooser chooser(spec, *this);
    choose(chooser);
    return chooser.chosen();
}

std::function<void(Program&)> Algorithm::hostCode(const RunSpec& spec, const Settings& values) const {
    return [&spec, &values, plan = codeBytes(spec.data->type()) == 4 ? plan32 : plan64](Program& program) {
        Planner planner(program, spec, values);
        plan(planner);
    };
}

} // namespace sortscope
