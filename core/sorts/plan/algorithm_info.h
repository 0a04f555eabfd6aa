#pragma once

#include "core/model/spec.h"

namespace sortscope {

/// A sort by someone else, to hold ours against.
enum class Baseline : u8 {
    StdSort,
    StdStableSort,
    CubRadix,
    CubMerge,
    /// The sorts that a first CUDA course writes.
    PlainBitonic,
    PlainTiledBitonic,
    ThreadPerChunkMerge,
};

/// The textbook sort that an algorithm is a version of. `check` accepts the other usual ways to write that sort.
enum class Family : u8 {
    Other,
    Bitonic,
    Transposition,
    Merge,
    /// Least significant digit first, with the base in a setting called `radix`.
    Radix,
    /// A program may choose any pivot, and partition by any scheme.
    Quicksort,
    /// A program may fill its buckets in any order, as atomics do.
    BucketSort,
};

struct SettingInfo {
    std::string name;
    std::string help;
    /// The allowed values, in words.
    std::string allowed;
    /// Values for a menu. Not all of them suit every key type, or each other: resolveSettings decides.
    std::vector<u32> suggestions;
    /// What a menu calls the value 0, where that is not a number of anything.
    std::string zeroName;
    /// Unless it is 0, each run of this many keys is sorted on its own.
    bool cutsSegments = false;
    /// For a choice between ways to do the same passes: the words for its values, from 0 up. It takes no numbers.
    std::vector<std::string> words;

    static SettingInfo choice(std::string name, std::string help, std::vector<std::string> words);
    /// As it is typed and saved.
    std::string text(u32 value) const { return value < words.size() ? words[value] : std::to_string(value); }
    /// Throws InputError, listing the words.
    u32 valueOfWord(std::string_view word) const;
};

/// What stands for each @name@ in a file of resources/listings. `#ifdef name` there asks whether it has an entry.
/// A blank that stands alone on its line is a list: a tab in it is a space at which a long line may break.
using Blanks = std::map<std::string, std::string, std::less<>>;

struct AlgorithmInfo {
    /// As on the command line: "merge-path".
    std::string name;
    /// As in a menu: "Merge path".
    std::string title;
    std::string summary;
    std::string work;
    std::string depth;
    std::string paper;
    Family family = Family::Other;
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
    /// The sentences from which a student can work out its passes on paper. Without them, a quiz shows the summary.
    std::vector<std::string> (*rulesByHand)(const RunSpec& spec, const Settings& settings) = nullptr;
    /// Those rules say which pairs a layer compares, so a quiz need not list them.
    bool rulesGivePairs = false;
    /// What a student must also know to count its launches, and the loads and stores of a pass. A quiz does not ask
    /// for these where the rule is missing or empty.
    std::string (*launchRule)(const Settings& settings) = nullptr;
    std::string (*accessRule)(const Settings& settings) = nullptr;
    /// What its listing needs to know beyond the settings and the keys.
    Blanks (*listingBlanks)(const RunSpec& spec, const Settings& settings) = nullptr;
    /// Up to this n, its listing also has the same blocks and threads in each launch.
    u32 sameGridsUpTo = maxElements;
    /// What `bench` times it against on a GPU.
    Baseline baseline = Baseline::CubRadix;
};

} // namespace sortscope
