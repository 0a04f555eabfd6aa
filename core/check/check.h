#pragma once

#include "core/check/reference.h"

namespace sortscope {

enum class FaultKind : u8 {
    /// The first row should be the input, and is not.
    WrongInput,
    /// A comparator, a run or the whole sort goes the wrong way.
    WrongDirection,
    /// A key is missing, and another is there twice or is no key at all.
    LostKey,
    /// A value stands beside a key that is not its own.
    PartedValue,
    /// Equal keys have changed their order.
    LostStability,
    /// The right keys are in the wrong places, in some other way.
    Misplaced,
};

/// The first place where a dump is wrong.
struct Fault {
    FaultKind kind = FaultKind::Misplaced;
    u32 pass = 0;
    /// Less than `pass` if the dump leaves out the passes before it, where the cause may then lie.
    u32 earliestPass = 0;
    std::string passLabel;
    /// An index into Dump::rows.
    u32 row = 0;
    u32 index = 0;
    u32 wrongCells = 0;
    /// The origin of the element that belongs there.
    u32 origin = none;
    /// The keys, and their values if the dump has any.
    std::string expected;
    std::string actual;
    std::string expectedValue;
    std::string actualValue;
    std::optional<Owner> owner;
    /// What went wrong, in a sentence or two.
    std::string explanation;
};

struct ExcerptCell {
    std::string key;
    std::string value;
    /// See KeyScale. Empty for padding and for what is no key.
    std::optional<float> level;
};

struct ExcerptRow {
    u32 pass = 0;
    std::string passLabel;
    u32 line = 0;
    std::vector<ExcerptCell> expected;
    std::vector<ExcerptCell> actual;
    std::vector<bool> differs;
};

/// Both runs around the fault, or from their start.
struct Excerpt {
    static constexpr u32 maxIndices = 32;
    static constexpr u32 maxRows = 64;

    Range indices;
    std::vector<ExcerptRow> rows;
    /// An index into `rows`, or `none`.
    u32 faultRow = none;
};

enum class CheckOutcome : u8 {
    /// Every row is the run's.
    Match,
    /// Every row is that of another valid convention.
    OtherConvention,
    /// The order inside buckets is another, as the scheduling of atomics may make it, and all invariants hold.
    InvariantsHold,
    /// No row is wrong, but the last is not sorted.
    Unfinished,
    Fault,
};

struct CheckResult {
    CheckOutcome outcome = CheckOutcome::Match;
    /// The run that the dump was checked against.
    std::shared_ptr<const Outline> outline;
    /// See Reference. With a fault, the convention that the rows before it follow.
    std::string convention;
    std::string conventionDescription;
    /// The passes of that convention, and which of them the rows that are right stand for.
    u32 lastPass = 0;
    std::vector<u32> rightPasses;
    /// The passes that change the array, and that no row shows.
    u32 passesLeftOut = 0;
    bool valuesChecked = false;
    std::optional<Fault> fault;
    Excerpt excerpt;

    /// `strict` asks for every pass, in the run's own convention.
    bool passes(bool strict) const;
};

struct CheckOptions {
    /// The rows are indices into the input.
    bool indicesOnly = false;
    /// For an input that is taken from the dump.
    std::optional<KeyType> type;
    /// The threads in each of the user's blocks: see inUsersGrid().
    u32 blockSize = 0;
    u64 memoryBudget = defaultMemoryBudget;
};

struct CheckedDump {
    Dump dump;
    CheckResult result;
    bool inputFromDump = false;
};

/// Checks what a program printed against the run. If the spec has no data, the first row is the input.
/// Throws InputError for a dump that cannot be read.
CheckedDump checkDump(const Source& source, RunSpec spec, const std::shared_ptr<Backend>& backend,
                      const CheckOptions& options = {}, const Progress& progress = {});

} // namespace sortscope
