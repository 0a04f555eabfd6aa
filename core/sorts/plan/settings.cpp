#include "core/sorts/plan/settings.h"

#include "core/base/error.h"
#include "core/sorts/plan/encoding.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace sortscope {

SettingsChooser::SettingsChooser(const RunSpec& spec, const Algorithm& algorithm) : spec_(spec), algorithm_(algorithm) {
    for (const auto& setting : spec.settings)
        algorithm.requireSetting(setting.first);
}

u32 SettingsChooser::itemBytes() const {
    return 2 * codeBytes(spec_.data->type());
}

std::optional<u32> SettingsChooser::given(std::string_view name) const {
    const auto found = spec_.settings.find(name);
    return found == spec_.settings.end() ? std::nullopt : std::optional(found->second);
}

u32 SettingsChooser::between(std::string_view name, u32 automatic, u32 least, u32 most) {
    const u32 value = given(name).value_or(std::clamp(automatic, least, most));
    if (value < least || value > most)
        refuse(name, value, fmt::format("{} to {}", least, most));
    return chosen_[std::string(name)] = value;
}

u32 SettingsChooser::oneOf(std::string_view name, u32 automatic, const std::vector<u32>& allowed,
                           std::string_view reason) {
    const u32 value = given(name).value_or(automatic);
    if (std::ranges::find(allowed, value) == allowed.end())
        refuse(name, value,
               fmt::format(fmt::runtime(reason.empty() ? "{}" : "{} ({})"), fmt::join(allowed, ", "), reason));
    return chosen_[std::string(name)] = value;
}

void SettingsChooser::refuse(std::string_view name, u32 value, std::string_view allowed) const {
    throw InputError(fmt::format("{} cannot run with {}={}: the allowed values are {}", algorithm_.name, name,
                                 algorithm_.requireSetting(name).text(value), allowed));
}

std::vector<u32> doublings(u32 first, u32 most) {
    std::vector<u32> values;
    for (u64 value = first; value <= most; value *= 2)
        values.push_back(static_cast<u32>(value));
    return values;
}

} // namespace sortscope
