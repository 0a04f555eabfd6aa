#pragma once

#include "emulator/runtime/program.h"

#include <cstdlib>

// A program's device pointers lie in address space that is never mapped, so the host cannot use them, and far apart,
// so that an address names its array even far out of bounds. Only managed memory is really at its address.

namespace sortscope::emulated {

/// Who used a cell, and when.
struct Touch {
    enum Flag : u16 {
        ThreadBits = 1023,
        Atomic = 1 << 10,
        Volatile = 1 << 11,
        /// A load that waits for a flag, or a store after a fence.
        Signal = 1 << 12,
        /// A store of what the cell already held.
        Unchanged = 1 << 13,
    };

    /// 0 for nobody.
    u32 clock = 0;
    u32 block = 0;
    u16 site = 0;
    u16 threadAndFlags = 0;

    u32 thread() const { return threadAndFlags & ThreadBits; }
    bool is(u16 flags) const { return (threadAndFlags & flags) != 0; }
};

struct CellHistory {
    Touch store;
    /// Two, so that a thread's own load does not hide another's.
    std::array<Touch, 2> loads;
};

/// Zeroed memory that takes no room until it is used.
template <class T>
class Zeroed {
public:
    Zeroed() = default;
    explicit Zeroed(std::size_t count) : items_(static_cast<T*>(std::calloc(count + 1, sizeof(T))), std::free) {
        if (!items_)
            std::abort();
    }

    T* get() const { return items_.get(); }
    T& operator[](std::size_t index) const { return items_.get()[index]; }

private:
    std::unique_ptr<T, void (*)(void*)> items_{nullptr, std::free};
};

/// The content of an array. Each block has its own for a shared one.
struct Storage {
    Storage() = default;
    explicit Storage(u32 bytes) : owned(bytes), data(owned.get()), isWritten(bytes) {}

    Zeroed<char> owned;
    char* data = nullptr;
    /// By byte.
    Zeroed<bool> isWritten;
    /// One for every 2^historyShift bytes: the narrowest access so far.
    Zeroed<CellHistory> history;
    u32 historyShift = 0;
};

struct Array {
    ArrayRecord record;
    std::string name;
    char* address = nullptr;
    /// Of dynamic shared memory: in the running launch.
    u32 bytes = 0;
    /// Null once it is freed, and for a shared array outside its block.
    Storage* storage = nullptr;
    Storage own;
    bool isPinned = false;
    /// Its name is that of a helper's parameter, so a kernel's may be better.
    bool isNamedPoorly = false;
    SourceLine freedAt;

    /// The bytes as the log has them, and the stretch that the running launch has stored to.
    Zeroed<char> logged;
    Range changed;
    /// For managed memory: the host's launch in which the log last caught up with the host's stores.
    u64 caughtUpAt = 0;

    /// The compiler no longer knows whether an integer has a sign. Most have.
    void takeType(u32 cellBytes, bool isFloat) {
        record.cellBytes = cellBytes;
        if (cellBytes <= 8)
            record.type = static_cast<u8>(isFloat ? 7 + cellBytes / 4 : 2 * std::countr_zero(cellBytes));
    }
    bool isShared() const { return record.space == ArraySpace::Shared; }
    bool isManaged() const { return record.space == ArraySpace::Managed; }
    bool holds(std::int64_t offset, u64 size) const {
        return offset >= 0 && size <= bytes && offset <= bytes - static_cast<std::int64_t>(size);
    }
};

inline constexpr u32 slotShift = 31;
inline constexpr u32 slotCount = 1 << 15;

struct DeviceMemory {
    std::deque<Array> arrays;
    char* addresses = nullptr;
    /// The nearest array to each 2 GiB of them.
    std::array<Array*, slotCount> owners{};
    /// Those that the running launch has stored to.
    std::vector<Array*> changed;
};

inline DeviceMemory memory;

/// Null for an address of the host's.
inline Array* arrayAt(const void* address) {
    const std::uintptr_t slot =
        (reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(memory.addresses)) >> slotShift;
    return slot < slotCount ? memory.owners[slot] : nullptr;
}

/// Maps addresses that take no memory until they are used.
char* reserveAddresses(u64 bytes, int protection, std::uintptr_t near = 0);

/// Null if the card is full.
Array* allocateArray(ArraySpace space, u64 bytes, std::string name);
/// All `extern __shared__` arrays have one address, which belongs to that of the running kernel.
Array& addDynamicArray(std::string name);
void useDynamicArray(Array& array, u32 bytes);
void freeArray(Array& array);

/// Host memory that kernels may use: constants, what they got from malloc(), and what the program registered.
void allowInKernels(const void* begin, u64 bytes);
void forbidInKernels(const void* begin);
/// How far past the end of such a stretch an access ends: 0 inside one.
u64 bytesPastAllowed(const void* address, u32 bytes);

/// Until the host waits for the kernels that wrote it, touching this managed array raises a signal.
void hideFromHost(Array& array);
/// Returns whether any was hidden.
bool showAllToHost();

} // namespace sortscope::emulated
