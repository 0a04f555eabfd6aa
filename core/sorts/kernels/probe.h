#pragma once

#include "core/sorts/kernels/memory.h"

#include <cstring>
#include <type_traits>

// Unrolled kernels report from hundreds of places, which must not each get a copy of the logging.
#ifdef __CUDACC__
#define OUT_OF_LINE __device__ __noinline__
#elif defined(__GNUC__)
#define OUT_OF_LINE __attribute__((noinline))
#else
#define OUT_OF_LINE
#endif

namespace sortscope {

/// What a step is called. Each {} stands for one of the numbers.
struct StepTitle {
    const char* text;
    u32 first;
    u32 second;

    DEVICE StepTitle(const char* text, u32 first = 0, u32 second = 0) : text(text), first(first), second(second) {}
};

/// A block's announcement of a step or of a shared buffer. It carries its text, as the host cannot follow a pointer.
struct Announcement {
    u32 block;
    /// The step, or the buffer's id.
    u32 subject;
    bool isBuffer;
    bool holdsItems;
    bool isAside;
    CellLayout layout;
    /// A title's two numbers, or a buffer's length, anchor, byte offset and rows.
    u32 numbers[4];
    char text[92];
};

/// The old content of a global cell, so that a recorded launch can be undone.
struct Overwrite {
    BufferId buffer;
    u32 index;
    unsigned char bytes[16];
};

/// `count` goes on past `capacity`, so that the host learns how much room a second try needs.
template <class T>
struct Log {
    T* entries = nullptr;
    u32* count = nullptr;
    u32 capacity = 0;

    DEVICE void append(const T& entry) const {
#ifdef __CUDACC__
        const u32 slot = atomicAdd(count, 1);
#else
        const u32 slot = (*count)++;
#endif
        if (slot < capacity)
            entries[slot] = entry;
    }
};

struct Tally {
    enum Field : u32 {
        Comparisons,
        Swaps,
        ElementWrites,
        GlobalBytes,
        ActiveThreads,
        Steps,
        /// The room that Recorder::accesses would need, where it has too little.
        StepsNeeded,
        FieldCount
    };
    /// A GPU's warps add to one of this many copies of the totals, so that they seldom wait for each other.
    static constexpr u32 copies = 32;

    u64 fields[FieldCount] = {};

    /// The fields before Steps are sums, and the rest are maxima.
    void add(const Tally& other) {
        for (u32 field = 0; field < Steps; ++field)
            fields[field] += other.fields[field];
        for (u32 field = Steps; field < FieldCount; ++field)
            fields[field] = other.fields[field] > fields[field] ? other.fields[field] : fields[field];
    }
};

/// Where a probed launch reports to, in the backend's memory. It either counts or logs.
struct Recorder {
    /// For counting: Tally::copies of them.
    Tally* totals = nullptr;
    /// For counting: the accesses of each thread in each step, by block, step and thread. They start as 0.
    u32* accesses = nullptr;
    u32 stepRoom = 0;

    /// The blocks to run: a list of them for logging, and a stretch for counting.
    const u32* blocks = nullptr;
    u32 firstBlock = 0;
    u32 blockCount = 0;

    Log<Event> events;
    Log<MergeSplit> splits;
    Log<Announcement> announcements;
    Log<Overwrite> overwrites;
    bool onlyComparators = false;
    /// False where the host puts the arrays back from a copy.
    bool savesCells = true;
    /// Events on these buffers are kept only inside the window: one thread may do millions.
    u32 windowedBuffers[2] = {none, none};
    Range window;

    HOST_DEVICE bool logs() const { return blocks != nullptr; }

    HOST_DEVICE u32 block(u32 i) const { return logs() ? blocks[i] : firstBlock + i; }

    OUT_OF_LINE void log(Event event) const {
        if (onlyComparators && event.kind != EventKind::Comparator)
            return;
        if ((event.buffer == windowedBuffers[0] || event.buffer == windowedBuffers[1]) &&
            event.kind != EventKind::Pivot && !window.contains(event.index) &&
            !((event.kind == EventKind::Swap || event.kind == EventKind::Merge) && window.contains(event.other)))
            return;
        events.append(event);
    }

    template <class T>
    OUT_OF_LINE void saveCell(BufferId buffer, u32 index, const T* cell) const {
        if (!savesCells)
            return;
        Overwrite overwrite{buffer, index, {}};
        memcpy(overwrite.bytes, cell, sizeof(T));
        overwrites.append(overwrite);
    }

    OUT_OF_LINE void announce(Announcement announcement, const char* text) const {
        for (u32 i = 0; text[i] != 0 && i + 1 < sizeof announcement.text; ++i)
            announcement.text[i] = text[i];
        announcements.append(announcement);
    }
};

/// The probe of a normal run. Everything that is reported to it compiles to nothing.
struct NoProbe {
    static constexpr bool listens = false;
    static constexpr bool mayLog = false;
};

/// The probe of one block, or on a GPU of one thread of it.
template <bool MayLog>
struct ListeningProbe {
    static constexpr bool listens = true;
    static constexpr bool mayLog = MayLog;

    DEVICE bool logs() const { return MayLog && recorder->logs(); }

    const Recorder* recorder = nullptr;
    Tally tally;
    /// Since the last barrier. They are among thread 0's own accesses, and cost the others a tick each.
    u32 broadcasts = 0;
    u16 step = 0;
    u8 part = 0;
};

using Probe = ListeningProbe<true>;
/// A CPU counts several times as fast without the code that logs.
using CountingProbe = ListeningProbe<false>;

} // namespace sortscope
