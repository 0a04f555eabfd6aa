#pragma once

#include "core/bench/baseline.h"
#include "core/run/spec.h"

namespace sortscope {

struct SettingInfo {
    std::string name;
    std::string help;
    /// The allowed values, in words.
    std::string allowed;
    /// Values for a menu. Not all of them suit every key type, or each other: resolveSettings decides.
    std::vector<u32> suggestions;
    /// What a menu calls the value 0, where that is not a number of anything.
    std::string zeroName;
};

struct AlgorithmInfo {
    /// As on the command line: "merge-path".
    std::string name;
    /// As in a menu: "Merge path".
    std::string title;
    std::string summary;
    std::string work;
    std::string depth;
    std::string paper;
    /// The file that holds it, for sourceText().
    std::string sourceFile;
    bool stable = false;
    /// Its comparators do not depend on the data, so it has a wire diagram.
    bool isNetwork = false;
    /// It works through a tree of ranges: see Run::tasks.
    bool hasTasks = false;
    /// It runs RunSpec::network, if there is one.
    bool takesNetwork = false;
    u32 maxN = maxElements;
    /// A small n at which every phase appears with `auto` settings.
    u32 exampleN = 16;
    std::vector<SettingInfo> settings;
    /// What `bench` times it against on a GPU.
    Baseline baseline = Baseline::CubRadix;
};

std::span<const AlgorithmInfo> algorithms();

/// Throws InputError, listing the names.
const AlgorithmInfo& findAlgorithm(std::string_view name);

/// The algorithm's title, unless it runs a network of the user's own.
std::string runTitle(const RunSpec& spec);

/// Throws InputError, listing the names, unless the algorithm has this setting.
void requireSetting(const AlgorithmInfo& algorithm, std::string_view name);

/// The value of every setting. Throws InputError, with the allowed values, for a spec that cannot run. Cheap.
Settings resolveSettings(const RunSpec& spec);

} // namespace sortscope
