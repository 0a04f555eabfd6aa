#pragma once

#include "core/base/ints.h"

#include <array>

// What the recorder in a user's process tells sortscope. Each process writes one file: a Header, which it keeps
// mapped, and then records. So the file is good up to wherever the process dies. It is never kept, and may change.

namespace sortscope::watched {

/// The environment variables with the folder for the logs, and with the user's --kernel.
inline constexpr const char* folderVariable = "SORTSCOPE_RECORD_FOLDER";
inline constexpr const char* kernelVariable = "SORTSCOPE_RECORD_KERNEL";

/// Memory is compared and logged in pages, counted from the start of its allocation. They start as zeros.
inline constexpr u32 pageBytes = 4096;
inline constexpr u64 mostAllocationBytes = u64{1} << 40;
/// A larger allocation is a pool, of which only `poolReach` bytes after each of a kernel's pointers are followed.
inline constexpr u64 mostWholeBytes = u64{1} << 30;
inline constexpr u64 poolReach = u64{1} << 28;

inline constexpr u64 mostLogBytes = u64{3} << 30;
inline constexpr u32 mostFollowed = 100'000;
/// What launches whose names do not speak of sorting may take of that.
inline constexpr u64 mostOtherBytes = u64{1} << 30;
inline constexpr u32 mostOthers = 20'000;
/// A kernel may be waiting for the host, which the recorder holds up.
inline constexpr int patienceSeconds = 20;

enum class Stop : u32 { Never, Full, Waited, Failed };

struct Header {
    /// These two end in a 0.
    std::array<char, 128> device;
    std::array<char, 256> failure;
    /// All of the process. A graph counts as one.
    u64 launches;
    u64 onOtherDevices;
    Stop stop;
    u32 hasCutPool;
};

enum class RecordKind : u32 { Allocation, Copy, Gap, Launch, Pages, LaunchEnd };

struct RecordHeader {
    RecordKind kind;
    u32 bytes;
};

/// Allocations are numbered from 0. One comes again when its addresses have been another's in between.
struct AllocationRecord {
    u64 number;
    u64 address;
    u64 bytes;
};

/// A memcpy in any direction, or with `from` 0 a memset. Its bytes come with the pages before the next launch.
struct CopyRecord {
    u64 to;
    u64 from;
    u64 bytes;
};

/// Launches that were not followed. The pages up to the next launch may be their work.
struct GapRecord {
    u64 launches;
};

/// Then comes the kernel's symbol, and then each parameter as a u32 with its size and its bytes.
struct LaunchRecord {
    /// Among all of the process, from 1.
    u64 number;
    std::array<u32, 3> grid;
    std::array<u32, 3> block;
    u32 sharedBytes;
    u16 isGraph;
    /// Its name speaks of sorting, or is the one that the user asked for.
    u16 isNamed;
    u64 symbolBytes;
};

/// Then come their bytes.
struct PagesRecord {
    u64 allocation;
    u64 firstPage;
};

/// The pages since the LaunchRecord are what it changed.
struct LaunchEndRecord {
    /// 0 if it was not measured.
    u64 nanoseconds;
};

} // namespace sortscope::watched
