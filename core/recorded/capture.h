#pragma once

#include "core/keys/dataset.h"
#include "core/model/program_report.h"
#include "core/recorded/access.h"

namespace sortscope {

/// One allocation or variable. Its name is in ProgramReport::arrayNames.
struct CapturedArray {
    ArraySpace space = ArraySpace::Global;
    u32 bytes = 0;
    u32 cellBytes = 4;
    /// Empty where its cells are structs.
    std::optional<KeyType> type;
    /// The cells in a row, if it was declared with two dimensions.
    u32 rowCells = 0;

    u32 cells() const { return bytes / cellBytes; }
    bool operator==(const CapturedArray&) const = default;
};

/// Bytes that an array holds from some moment on.
struct Stretch {
    u32 array = 0;
    u32 offset = 0;
    std::string bytes;

    bool operator==(const Stretch&) const = default;
};

/// What the host did to an array between two launches.
struct Transfer {
    enum class Kind : u8 {
        /// cudaMemcpy from the host, a variable's initial value, or the host's own stores to managed memory.
        Upload,
        /// cudaMemset.
        Fill,
        /// cudaMemcpy from `from`, at `fromOffset`.
        Copy,
        /// cudaMemcpy to the host. It changes nothing, so `stretch` has no bytes.
        Download,
    };

    Kind kind = Kind::Upload;
    /// How many launches came before it.
    u32 afterPass = 0;
    SourceLine line;
    Stretch stretch;
    u32 bytes = 0;
    u32 from = none;
    u32 fromOffset = 0;

    bool operator==(const Transfer&) const = default;
};

struct CapturedLaunch {
    std::string kernel;
    /// The kernel's definition, and the line that launched it.
    SourceLine firstLine;
    u32 lastLineNumber = 0;
    SourceLine launchLine;
    std::array<u32, 3> grid = {1, 1, 1};
    std::array<u32, 3> block = {1, 1, 1};
    u32 sharedBytes = 0;
    /// Its arguments that are whole numbers, by name.
    std::vector<std::pair<std::string, std::int64_t>> arguments;
    /// The pass whose kernel launched it, or 0 for the host.
    u32 parent = 0;
    /// It is the rest of the launch of pass `parent`, which had waited for its children.
    bool resumesParent = false;
    /// Indices into Capture::accesses. They are all that it did only if `isLogged`.
    Range accesses;
    bool isLogged = true;
    /// It ran to its end.
    bool isFinished = true;
    /// For each global array that it stored to, from the first such cell to the last.
    std::vector<Stretch> changes;
    /// Measured on Capture::device, without any copies.
    std::optional<double> kernelMs;
    /// In place of a kernel and a shape, for work whose launches could not be told apart: "a CUDA graph".
    std::string unseen;
    /// In a NotedSort: the arrays in which the keys or their indices stand on both sides of it.
    u32 keysBefore = none;
    u32 keysAfter = none;
    /// It leaves the keys in a radix sort's code. `changes` has them decoded.
    bool keysAreCoded = false;

    u32 blocks() const { return grid[0] * grid[1] * grid[2]; }
    u32 threads() const { return block[0] * block[1] * block[2]; }
    bool operator==(const CapturedLaunch&) const = default;
};

/// A recording from a GPU keeps only its sorts, so it knows them.
struct NotedSort {
    Range passes;
    /// The keys are the first upload to this array, which comes just before the first pass.
    u32 array = 0;
    KeyType type = KeyType::Int32;
    u32 offset = 0;
    bool sortsIndices = false;
    /// The last pass leaves its result.
    bool hasResult = true;
    /// Its kernels are the user's own. A library's may sort by any comparator, so their result is no finding.
    bool isJudged = true;

    bool operator==(const NotedSort&) const = default;
};

/// All that was seen of one run of a user's program: findSorts() finds its keys. Immutable once made.
struct Capture {
    /// Without the findings that need the keys.
    ProgramReport report;
    std::vector<CapturedArray> arrays;
    /// Pass k is launches[k - 1].
    std::vector<CapturedLaunch> launches;
    /// In their order.
    std::vector<Transfer> transfers;
    std::vector<Access> accesses;
    /// In their order. Empty if it was emulated.
    std::vector<NotedSort> sorts;
    /// It holds every launch up to the program's end, so that its last state is the program's result.
    bool isComplete = true;
    /// The GPU that it ran on, and the command that started it there. Both are empty if it was emulated.
    std::string device;
    std::string command;

    bool operator==(const Capture&) const = default;
};

/// The most that a capture holds.
inline constexpr u32 mostAccesses = 1U << 21;
inline constexpr u32 mostLaunches = 200'000;
inline constexpr u64 mostCapturedBytes = u64{1} << 30;

/// Its first file's name without the folder, or else its command.
std::string titleOf(const Capture& capture);

/// Counted from 1. It is the pass's own number, unless a kernel has waited for its children.
u32 launchNumber(const Capture& capture, u32 pass);

/// Throws InputError unless every index and offset in it is in range, so that no other code has to ask.
void validate(const Capture& capture);

} // namespace sortscope
