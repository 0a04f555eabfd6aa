#pragma once

#include "core/sorts/plan/algorithm_info.h"

#include <functional>

namespace sortscope {

class Planner;
class Program;
class SettingsChooser;

/// An algorithm's struct with its type erased.
struct Algorithm : AlgorithmInfo {
    void (*choose)(SettingsChooser&) = nullptr;
    void (*plan32)(Planner&) = nullptr;
    void (*plan64)(Planner&) = nullptr;

    template <class Definition>
    static Algorithm of() {
        return {Definition::describe(), &Definition::choose, &Definition::template plan<u32>,
                &Definition::template plan<u64>};
    }

    std::string titleFor(const RunSpec& spec) const { return spec.network ? "Custom network" : title; }

    /// Throws InputError, listing the names, unless it has this setting.
    const SettingInfo& requireSetting(std::string_view setting) const;

    /// The value of every setting. Throws InputError, with the allowed values, for a spec that cannot run. Cheap.
    Settings resolveSettings(const RunSpec& spec) const;

    /// For a Program. It refers to both arguments.
    std::function<void(Program&)> hostCode(const RunSpec& spec, const Settings& values) const;
};

} // namespace sortscope
