#pragma once

#include "core/keys/key_scale.h"
#include "core/model/backend.h"
#include "core/model/program_report.h"
#include "core/model/spec.h"

#include <functional>

namespace sortscope {

struct LaunchShape {
    u32 blocks = 0;
    u32 threads = 0;
    u32 sharedBytes = 0;

    u64 allThreads() const { return u64{blocks} * threads; }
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
    Unknown,   ///< Only its result was recorded.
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
    /// What a Classify event's bucket is called: "7", "< p1". Without a name it goes by its number.
    std::vector<std::string> bucketNames;
    /// Set where the buckets are the values of a digit: the bucket of the key with this origin.
    std::function<u32(u32 origin)> digitOf;

    /// What only a launch of a user's program has.
    struct Origin {
        /// Its blocks and threads are numbered x first, then y and z.
        std::array<u32, 3> grid{};
        std::array<u32, 3> block{};
        SourceLine launchLine;
        /// The kernel's definition.
        SourceLine firstLine;
        u32 lastLineNumber = 0;
        /// Those on which it has events, ascending.
        std::vector<SourceLine> lines;
    };
    std::optional<Origin> origin;
    /// Where its chunks are sorted runs of one length, or are becoming such runs: that length. Otherwise 0.
    u32 runLength = 0;

    std::string bucketName(u32 bucket) const {
        return bucket < bucketNames.size() ? bucketNames[bucket] : std::to_string(bucket);
    }
    /// "bitonicLayer<<<1, 8>>>", with the shared bytes where there are any. Empty without a kernel.
    std::string launchLine() const;
    /// "size 8, stride 2".
    std::string label() const { return group.empty() ? detail : group + ", " + detail; }
};

/// What a run has to show, and what can be done with it. Views and tools ask this, and never what kind of run it is.
struct Abilities {
    /// Its frames have steps and events.
    bool step = false;
    /// Its comparators do not depend on the keys, so it has a wire diagram.
    bool showWires = false;
    /// See Run::tasks.
    bool showTasks = false;
    /// Equal keys keep their identity from pass to pass.
    bool tellTiesApart = true;
    /// Its spec gives this very run again. So it has settings to edit, rules for a quiz, and can be saved as a lesson.
    bool rerun = false;
};

/// What only a faulty program puts in a cell.
struct OddElement {
    /// The origin of the key that it is a second copy of, or `none` for a value that is no key.
    u32 copyOf = none;
    std::string text;
    float level = 1;
    /// No fault after all, but padding that a kernel has made.
    bool isPadding = false;
};

class KernelSource;

/// What is known of a run wherever its cursor stands. Immutable, so it may cross threads.
///
/// A cell holds an element's number: below n the key with that origin, then the padding, and from `length` up the odd
/// elements.
struct Outline {
    /// The keys and the direction. For a run that cannot `rerun`, the rest is the built-in sort that it stands for.
    RunSpec spec;
    /// "Merge path".
    std::string title;
    /// What a caption calls one of its passes.
    std::string passNoun = "Pass";
    Abilities can;
    /// With every `auto` resolved.
    Settings settings;
    /// Where its passes are counted and timed. Empty if they are not.
    std::optional<BackendInfo> backend;
    /// Null if its source is not known.
    std::shared_ptr<const KernelSource> source;
    /// Null unless it is a run of a user's program.
    std::shared_ptr<const ProgramReport> program;

    u32 n = 0;
    /// n plus the padding.
    u32 length = 0;
    KeyScale scale;
    std::vector<OddElement> oddElements;

    /// The names of the global buffers that hold elements or indices, the input first.
    std::vector<std::string> arrays;
    /// Some pass has samples or tables to draw beside the array, though its shape does not say so.
    bool hasSamples = false;
    /// In a user's program, whose tables lie below the keys: the most lines of 32 numbers that those of one pass fill.
    u32 tableLines = 0;
    /// Never empty: pass 0 is the input.
    std::vector<PassInfo> passes;

    const Dataset& data() const { return *spec.data; }
    u32 lastPass() const { return static_cast<u32>(passes.size()) - 1; }
    /// From `record`: it has launches and their times, and nothing finer.
    bool isGpuRecording() const { return program && backend; }
    /// The most threads that any pass launches.
    u64 widestLaunch() const;
    bool isPadding(u32 element) const {
        return element >= n && element != none && (element < length || oddElements[element - length].isPadding);
    }
    /// Null for any other element.
    const OddElement* odd(u32 element) const {
        return element >= length && element != none && !isPadding(element) ? &oddElements[element - length] : nullptr;
    }
    /// These two are for any element but padding.
    float level(u32 element) const { return element < n ? scale.level(data(), element) : odd(element)->level; }
    std::string text(u32 element) const { return element < n ? data().text(element) : odd(element)->text; }
};

} // namespace sortscope
