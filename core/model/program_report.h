#pragma once

#include "core/model/source_line.h"

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sortscope {

struct SourceFile {
    /// As the user gave it, or as the file that includes it leads to it.
    std::string name;
    /// UTF-8, with \n between its lines.
    std::string text;

    bool operator==(const SourceFile&) const = default;
};

enum class FindingKind : u8 {
    RaceInBlock,
    RaceAcrossBlocks,
    OutOfBounds,
    UninitialisedRead,
    UseAfterFree,
    DivergentBarrier,
    InvalidLaunch,
    HostAccess,
    LostKey,
    Unsorted,
    Timeout,
    Crash,
};

/// By FindingKind. Scripts and lessons depend on them.
inline constexpr std::array<std::string_view, 12> findingNames = {
    "race-in-block",  "race-across-blocks", "out-of-bounds",  "uninitialised-read",
    "use-after-free", "divergent-barrier",  "invalid-launch", "host-access",
    "lost-key",       "unsorted",           "timeout",        "crash"};

/// One of the two sides of a finding. What does not apply is `none`.
struct Witness {
    SourceLine line;
    u32 block = none;
    u32 thread = none;
    /// An index into Capture::accesses.
    u32 access = none;

    bool operator==(const Witness&) const = default;
};

/// One fault of a program, at the first moment at which it showed.
struct Finding {
    FindingKind kind = FindingKind::Crash;
    /// Otherwise it is a note: it does no harm.
    bool isError = true;
    Witness witness;
    /// The earlier access of a race, or the other barrier.
    Witness other;
    /// An index into ProgramReport::arrayNames, and a cell of that array, which may lie outside it.
    u32 array = none;
    std::optional<std::int64_t> index;
    /// How many cells from there on it is about.
    u32 cells = 1;
    /// The pass that shows it: the launch that it happened in, or else the last one before it. In an Outline's report,
    /// `none` if that belongs to another of the program's sorts.
    u32 pass = 0;
    /// Counted from 1. `none` for what the host did.
    u32 launch = none;
    /// How often it happened.
    u64 count = 1;
    /// Whole sentences: what happened, what came of it, and what to do.
    std::string message;

    std::string_view name() const { return findingNames[static_cast<std::size_t>(kind)]; }
    bool operator==(const Finding&) const = default;
};

/// What all threads of all launches did to global and shared memory on one line. The costs are the memory model's.
struct LineCost {
    SourceLine line;
    u64 loads = 0;
    u64 stores = 0;
    u64 sectors = 0;
    u64 wavefronts = 0;
    /// The wavefronts that bank conflicts added.
    u64 conflicts = 0;

    bool operator==(const LineCost&) const = default;
};

/// What is known of a user's program beside its passes.
struct ProgramReport {
    /// The files that the user named come first, then those that they include.
    std::vector<SourceFile> files;
    /// What it printed, to both streams.
    std::string output;
    /// Empty if it was stopped, or crashed.
    std::optional<int> exitStatus;
    /// Those that ran, by the host or by a kernel.
    u64 launches = 0;
    std::vector<std::string> arrayNames;
    /// The errors in the order in which they happened, then the notes.
    std::vector<Finding> findings;
    /// Ascending, and only lines that touched memory.
    std::vector<LineCost> lines;
    /// The line of each Event::site.
    std::vector<SourceLine> sites;
    /// Sentences on what was left out, or must not be misread.
    std::vector<std::string> notices;

    bool hasErrors() const { return !findings.empty() && findings.front().isError; }
    bool operator==(const ProgramReport&) const = default;
};

} // namespace sortscope
