#pragma once

#include "core/sorts/plan/algorithm.h"

namespace sortscope {

/// Gives an algorithm its settings one at a time: the user's value, checked, or else the automatic one.
/// Each call throws InputError with the allowed values.
class SettingsChooser {
public:
    SettingsChooser(const RunSpec& spec, const Algorithm& algorithm);

    const RunSpec& spec() const { return spec_; }
    u32 n() const { return spec_.data->size(); }
    /// The size of one (code, origin) pair.
    u32 itemBytes() const;

    /// What the user asked for, unchecked.
    std::optional<u32> given(std::string_view name) const;

    u32 between(std::string_view name, u32 automatic, u32 least, u32 most);
    /// `reason` says where the list comes from, if that is not plain.
    u32 oneOf(std::string_view name, u32 automatic, const std::vector<u32>& allowed, std::string_view reason = {});
    /// For a SettingInfo::choice, whose words are in the order of the enum.
    template <class Choice>
    Choice choice(std::string_view name, Choice automatic) {
        return static_cast<Choice>(
            oneOf(name, static_cast<u32>(automatic), algorithm_.requireSetting(name).suggestions));
    }

    [[noreturn]] void refuse(std::string_view name, u32 value, std::string_view allowed) const;

    const Settings& chosen() const { return chosen_; }

private:
    const RunSpec& spec_;
    const Algorithm& algorithm_;
    Settings chosen_;
};

/// first, 2 first, 4 first, ... up to `most`.
std::vector<u32> doublings(u32 first, u32 most);

} // namespace sortscope
