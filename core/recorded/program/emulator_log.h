#pragma once

#include "core/keys/dataset.h"
#include "core/model/source_line.h"
#include "core/recorded/access.h"

#include <array>

// What the emulator writes while a program runs, for readEmulatorLog(). Both sides come from one build, so it is plain
// structs: a signal handler can write them, and a log that breaks off is good up to there.

namespace sortscope::emulated {

enum class RecordKind : u32 { Site, Array, Launch, Accesses, Change, LaunchEnd, Transfer, Fault, OtherOrder, Totals };

/// A record is this, one of the structs below, and the bytes that the struct says follow.
struct RecordHeader {
    RecordKind kind = RecordKind::Site;
    u32 bytes = 0;
};

/// The emulator's exit status when the program does not link. It has then printed errors as a compiler does.
inline constexpr int linkFailure = 125;

/// An instruction, and what it has cost so far. A later record of a site, array or fault replaces the earlier.
struct SiteRecord {
    u32 number = 0;
    SourceLine line;
    u64 loads = 0;
    u64 stores = 0;
    u64 sectors = 0;
    u64 wavefronts = 0;
    u64 conflicts = 0;
};

inline constexpr u8 noKeyType = 0xFF;

/// Its name follows.
struct ArrayRecord {
    u32 number = 0;
    u32 bytes = 0;
    /// 0 until it is known.
    u32 cellBytes = 0;
    u32 rowCells = 0;
    ArraySpace space = ArraySpace::Global;
    /// A KeyType.
    u8 type = noKeyType;
};

/// The kernel's name follows, then a line "NAME VALUE" for each argument that is a whole number.
struct LaunchRecord {
    SourceLine firstLine;
    u32 lastLineNumber = 0;
    SourceLine launchLine;
    std::array<u32, 3> grid{};
    std::array<u32, 3> block{};
    u32 sharedBytes = 0;
    u32 parent = 0;
    u8 resumesParent = 0;
};

/// The bytes follow.
struct ChangeRecord {
    u32 array = 0;
    u32 offset = 0;
};

struct LaunchEndRecord {
    u8 isLogged = 0;
    u8 isFinished = 0;
};

/// The bytes follow, but for a download. `kind` is a Transfer::Kind.
struct TransferRecord {
    u8 kind = 0;
    SourceLine line;
    u32 array = 0;
    u32 offset = 0;
    u32 bytes = 0;
    u32 from = none;
    u32 fromOffset = 0;
};

enum class Cause : u8 {
    Race,
    /// The store wrote what the cell already held.
    HarmlessRace,
    StreamRace,
    Outside,
    /// Of a thread's own array, or of memory from malloc() in a kernel. The detail says which.
    OutsideLocal,
    Misaligned,
    Unwritten,
    Freed,
    FreedTwice,
    /// `amount` is the size of the copy.
    CopyOutside,
    /// The detail says what is wrong with the call.
    WrongSide,
    FreesHostMemory,
    HostTouchesDevice,
    HostTooEarly,
    KernelTouchesHost,
    DivergentBarrier,
    DivergentWarp,
    /// `amount` threads have left.
    BarrierAfterExit,
    /// The detail says why.
    InvalidLaunch,
    EndlessLoop,
    /// The emulator was asked to stop. Only its parent knows why.
    Stopped,
    /// The detail says how.
    Crash,
};

struct Party {
    SourceLine line;
    u32 block = none;
    u32 thread = none;
    u8 isStore = 0;
};

/// Its detail follows.
struct FaultRecord {
    u32 number = 0;
    Cause cause = Cause::Crash;
    Party party;
    Party other;
    /// How many launches had begun, and whether the last one was running.
    u32 pass = 0;
    u8 isInKernel = 0;
    u8 endsProgram = 0;
    /// How many accesses had been logged.
    u32 access = none;
    u32 array = none;
    std::int64_t offset = 0;
    u64 amount = 0;
    u64 count = 1;
};

/// A launch with a race, run again from the same memory. Where that changed the result, the cells of one array follow,
/// from the first that differs: as they were left in the recorded order, and then as in this one.
struct OtherOrderRecord {
    u32 pass = 0;
    Interleaving order = Interleaving::Reverse;
    u32 array = none;
    u32 offset = 0;
    u32 differingCells = 0;
};

struct TotalsRecord {
    u64 launches = 0;
    u8 usesTimers = 0;
    /// Launches were left out, for lack of room.
    u8 isCutShort = 0;
};

} // namespace sortscope::emulated
