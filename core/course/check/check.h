#pragma once

#include "core/course/check/way.h"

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

/// The first row of a dump that is wrong. What the rows do not prove is `none`, or empty.
struct Fault {
    FaultKind kind = FaultKind::Misplaced;
    /// An index into Dump::rows.
    u32 row = 0;
    /// The pass after which the array is first wrong.
    u32 pass = none;
    /// The passes in which the cause must lie.
    u32 earliestPass = none;
    u32 latestPass = none;
    /// Of latestPass.
    std::string passLabel;
    /// Among the cells that the row prints.
    u32 index = none;
    u32 wrongCells = none;
    /// The origin of the element that belongs there.
    u32 origin = none;
    /// The last row was compared with the sorted array, since its pass is not known.
    bool againstSorted = false;
    /// The keys, and their values if the dump has any.
    std::string expected;
    std::string actual;
    std::string expectedValue;
    std::string actualValue;
    std::optional<Owner> owner;
    /// What went wrong, and a hint for each sign of a known mistake.
    std::string explanation;
};

inline std::string withValue(const std::string& key, const std::string& value) {
    return value.empty() ? key : key + ':' + value;
}

enum class CheckOutcome : u8 {
    /// Every row is the run's.
    Match,
    /// Every row is that of another valid convention.
    OtherConvention,
    /// The sort has a freedom that no known way covers, and all invariants hold.
    InvariantsHold,
    /// No row is wrong, but the last is not sorted.
    Unfinished,
    Fault,
};

struct CheckResult {
    CheckOutcome outcome = CheckOutcome::Match;
    /// The run that the dump was checked against.
    std::shared_ptr<const Outline> outline;
    /// See Way. With a fault, the convention that the rows before it follow.
    std::string convention;
    std::string conventionDescription;
    /// The passes of that convention, and which of them the rows that are right stand for.
    u32 lastPass = 0;
    std::vector<u32> rightPasses;
    /// The passes that change the array, and that no row shows. For a large run that was not replayed, all that could.
    u32 passesLeftOut = 0;
    bool valuesChecked = false;
    std::optional<Fault> fault;
    /// For a terminal: the wrong row near the fault, under the row before it and the expected one.
    std::string excerpt;
    /// The keys move between the first row and the wrong one, or the last.
    bool keysMove = false;
    /// If CheckOptions::keepsRows: see runOfDump().
    std::optional<RunOpener> run;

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
    /// Count the passes that are left out exactly, at any cost.
    bool strict = false;
    /// To look at them in the window.
    bool keepsRows = false;
};

struct CheckedDump {
    /// Without its text and its cells.
    Dump dump;
    CheckResult result;
    bool inputFromDump = false;
    /// Its rows were not printed, but are passes of a recording, and DumpRow::line has their numbers.
    bool isRecording = false;
};

/// Checks rows that have been read against a built-in run. Throws InputError.
CheckedDump checkRows(Dump dump, const std::shared_ptr<Run>& run, const CheckOptions& options,
                      const Progress& progress);

/// Checks what a program printed against the run. If the spec has no data, the first row is the input.
/// Throws InputError for a dump that cannot be read.
CheckedDump checkDump(const RawInput& source, const RunSpec& spec, const std::shared_ptr<Backend>& backend,
                      const CheckOptions& options = {}, const Progress& progress = {});

} // namespace sortscope
