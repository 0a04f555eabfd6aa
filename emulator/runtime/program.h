#pragma once

#include "core/model/request_cost.h"
#include "core/recorded/program/emulator_log.h"

#include <bit>
#include <deque>
#include <memory>
#include <string>
#include <utility>

// What instrumenting a program has found in it.

namespace sortscope::emulated {

struct Array;

/// The addresses that each lane of the running warp has given one instruction. A lane's nth belongs to the nth request.
struct PendingRequests {
    std::array<std::vector<u32>, hardwareWarp> addresses;
    u32 lanes = 0;
};

/// An instruction that calls the emulator, or a line of host code.
struct Site {
    SiteRecord record;
    u8 bytes = 0;
    bool isStore = false;
    bool isFloat = false;
    bool isVolatile = false;
    /// A load in a loop that does nothing but wait.
    bool isPoll = false;
    /// Its type requires an address that is a multiple of `bytes`.
    bool isAligned = false;
    /// It is a piece of a struct, which may have padding that nothing wrote.
    bool isCopy = false;
    /// The thread's own array that it indexes.
    std::string localName;
    /// For global and for shared memory.
    std::array<std::shared_ptr<PendingRequests>, 2> pending;
};

/// One argument as the compiler passes it. A small struct is passed as two.
struct Parameter {
    enum class Kind : u8 {
        Other,
        Pointer,
        Integer,
        /// The address of an object that the caller keeps, since it has a destructor.
        Borrowed,
    };

    std::string name;
    Kind kind = Kind::Other;
    /// Its place in the source's list of arguments, and in that argument.
    u32 argument = 0;
    u32 offsetInArgument = 0;
    /// Its place in the packed arguments.
    u32 offset = 0;
    u32 bytes = 0;
};

struct Kernel {
    std::string name;
    SourceLine firstLine;
    u32 lastLineNumber = 0;
    std::vector<Parameter> parameters;
    u32 packBytes = 0;
    std::vector<Array*> sharedArrays;
    /// Null if it has no `extern __shared__` array.
    Array* dynamicArray = nullptr;
    /// What cudaFuncSetAttribute allowed.
    u32 allowedDynamicBytes = 0;
    /// What the program has as the kernel's address.
    const void* address = nullptr;
    /// Runs one thread.
    void (*enter)(const void* pack) = nullptr;
    /// Another order of its threads has given another result.
    bool isShownToRace = false;
};

inline constexpr u32 mostSites = 1 << 16;

struct Program {
    /// Site 0 is nowhere. Room for all is reserved, so that references stay good.
    std::vector<Site> sites;
    std::deque<Kernel> kernels;
    TotalsRecord totals;
};

inline Program program;

/// Returns its number, or 0 once there are too many.
inline u32 addSite(Site site) {
    program.sites.reserve(mostSites);
    if (program.sites.size() == mostSites)
        return 0;
    site.record.number = static_cast<u32>(program.sites.size());
    return program.sites.emplace_back(std::move(site)).record.number;
}

// The instrumented code reads and writes these. A tag is 1 + the index of the access that a value came from, or 0.
extern "C" {
/// The last site on one of the user's lines.
inline u32 __sortscope_site = 0;
/// Of the last load, or of what a function returns.
inline u32 __sortscope_tag = 0;
inline std::array<u32, 16> __sortscope_argumentTags{};
/// Before a barrier: a hash of how often each loop around it has gone round.
inline u32 __sortscope_rounds = 0;
/// Counts all that could make a loop go another way.
inline u32 __sortscope_progress = 0;
}

inline SourceLine currentLine() {
    return program.sites[__sortscope_site].record.line;
}

} // namespace sortscope::emulated
