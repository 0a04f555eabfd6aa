#pragma once

#include "core/run/backend.h"
#include "core/run/catalog.h"

namespace sortscope {

struct LaunchShape {
    u32 blocks = 0;
    u32 threads = 0;
    u32 sharedBytes = 0;
};

/// What kind of work a pass does, so that views need not know algorithms.
enum class PassShape : u8 {
    Input,     ///< Pass 0. Nothing is launched.
    Layer,     ///< One layer of comparators.
    Layers,    ///< Several layers of comparators.
    Merge,     ///< Runs become longer runs.
    Split,     ///< Binary searches that divide a merge. No element moves.
    Partition, ///< Ranges are partitioned or sorted in place.
    Count,     ///< Buckets are counted.
    Scan,      ///< Prefix sums. No element moves.
    Scatter,   ///< Elements go to their buckets.
    Prepare,   ///< A buffer or queue is filled or copied. No element changes its index.
};

/// Whether an element can change its index in a pass of this shape.
constexpr bool movesElements(PassShape shape) {
    return shape != PassShape::Input && shape != PassShape::Split && shape != PassShape::Count &&
           shape != PassShape::Scan && shape != PassShape::Prepare;
}

struct PassInfo {
    PassShape shape = PassShape::Input;
    /// The heading that neighbouring passes share in a list: "size 8". May be empty.
    std::string group;
    /// Its name under that heading: "stride 2".
    std::string detail;
    /// What it does, as a sentence without the full stop.
    std::string purpose;
    /// "bitonicLayer". Empty for pass 0.
    std::string kernel;
    LaunchShape launch;

    /// "size 8, stride 2".
    std::string label() const { return group.empty() ? detail : group + ", " + detail; }
};

/// Where keys stand between the least finite key (level 0) and the greatest (level 1), whatever the direction.
struct KeyScale {
    double least = 0;
    double greatest = 0;
    /// The level of each key, exact for 64-bit integers too: 0 or 1 for an infinity, NaN for a NaN, 1 if all are equal.
    float level(const Dataset& data, u32 origin) const;

    /// The origins of the least and the greatest finite key, or `none`.
    u32 leastOrigin = none;
    u32 greatestOrigin = none;
};

/// What is known of a run wherever its cursor stands. Immutable, so it may cross threads.
struct Outline {
    RunSpec spec;
    const AlgorithmInfo* algorithm = nullptr;
    /// With every `auto` resolved.
    Settings settings;
    BackendInfo backend;
    u32 n = 0;
    /// n plus the padding. Padding has the origins from n up.
    u32 length = 0;
    KeyScale scale;
    /// The names of the global buffers that hold elements or indices, the input first.
    std::vector<std::string> arrays;
    /// Never empty: pass 0 is the input.
    std::vector<PassInfo> passes;

    std::string title() const { return runTitle(spec); }
    const Dataset& data() const { return *spec.data; }
    u32 lastPass() const { return static_cast<u32>(passes.size()) - 1; }
    bool isPadding(u32 origin) const { return origin >= n && origin != none; }
    float level(u32 origin) const { return scale.level(data(), origin); }
};

} // namespace sortscope
