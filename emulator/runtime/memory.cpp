#include "emulator/runtime/memory.h"

#include "emulator/include/sortscope/calls.h"
#include "emulator/runtime/log.h"

#include <sys/mman.h>

#include <cstdio>
#include <map>

namespace sortscope::emulated {
namespace {

u32 placesUsed = 0;
/// The oldest first, so that a stale pointer stays known for long.
std::deque<char*> freedPlaces;
u64 allocatedBytes = 0;
char* dynamicPlace = nullptr;
std::map<const char*, u64> allowedStretches;
std::vector<Array*> hiddenArrays;

/// Each new place halves one of the largest gaps.
char* nextPlace() {
    // Far from all other mappings, since the program's code and data must not lie on either side of it.
    if (memory.addresses == nullptr)
        memory.addresses = reserveAddresses(u64{slotCount} << slotShift, PROT_NONE, u64{1} << 40);
    if (placesUsed + 1 == slotCount) {
        if (freedPlaces.empty())
            return nullptr;
        char* const place = freedPlaces.front();
        freedPlaces.pop_front();
        return place;
    }
    const u32 level = std::bit_floor(++placesUsed);
    return memory.addresses + (u64{2 * (placesUsed - level) + 1} * (slotCount / 2 / level) << slotShift);
}

/// Takes the slots around an array that are nearer to it than to any other.
void claimSlots(Array& array) {
    const auto slot = static_cast<u32>((array.address - memory.addresses) >> slotShift);
    const u32 reach = array.record.number < slotCount ? (slot & -slot) / 2 : 0;
    std::fill(&memory.owners[slot - reach], &memory.owners[slot + greater(reach, 1) - 1] + 1, &array);
}

Array& addArray(ArraySpace space, u32 bytes, std::string name, char* address) {
    Array& array = memory.arrays.emplace_back();
    array.record = {.number = static_cast<u32>(memory.arrays.size() - 1), .bytes = bytes, .space = space};
    array.name = std::move(name);
    array.address = address;
    array.bytes = bytes;
    logArray(array);
    return array;
}

} // namespace

char* reserveAddresses(u64 bytes, int protection, std::uintptr_t near) {
    void* const hint = reinterpret_cast<void*>(near); // NOLINT(performance-no-int-to-ptr)
    void* const begin = mmap(hint, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (begin == MAP_FAILED) {
        std::perror("the emulator cannot reserve address space (is `ulimit -v` set?)");
        std::_Exit(EXIT_FAILURE);
    }
    return static_cast<char*>(begin);
}

Array* allocateArray(ArraySpace space, u64 bytes, std::string name) {
    char* const place = bytes <= __sortscope::memoryBytes - allocatedBytes ? nextPlace() : nullptr;
    if (place == nullptr)
        return nullptr;
    Array& array = addArray(space, static_cast<u32>(bytes), std::move(name), place);
    claimSlots(array);
    if (array.isShared())
        return &array;
    allocatedBytes += bytes;
    array.own = Storage(array.bytes);
    array.storage = &array.own;
    array.logged = Zeroed<char>(bytes);
    if (array.isManaged()) {
        mprotect(place, bytes, PROT_READ | PROT_WRITE);
        array.own.data = place;
    }
    return &array;
}

Array& addDynamicArray(std::string name) {
    const bool isFirst = dynamicPlace == nullptr;
    if (isFirst)
        dynamicPlace = nextPlace();
    Array& array = addArray(ArraySpace::Shared, 0, std::move(name), dynamicPlace);
    if (isFirst)
        claimSlots(array);
    return array;
}

void useDynamicArray(Array& array, u32 bytes) {
    array.bytes = bytes;
    if (bytes > array.record.bytes) {
        array.record.bytes = bytes;
        logArray(array);
    }
    if (Array* const last = arrayAt(array.address); last != &array)
        std::ranges::replace(memory.owners, last, &array);
}

void freeArray(Array& array) {
    if (array.isManaged()) {
        madvise(array.address, array.bytes, MADV_DONTNEED);
        mprotect(array.address, array.bytes, PROT_NONE);
    }
    allocatedBytes -= array.bytes;
    array.own = {};
    array.logged = {};
    array.storage = nullptr;
    array.freedAt = currentLine();
    freedPlaces.push_back(array.address);
}

void allowInKernels(const void* begin, u64 bytes) {
    u64& known = allowedStretches[static_cast<const char*>(begin)];
    known = std::max(known, bytes);
}

void forbidInKernels(const void* begin) {
    allowedStretches.erase(static_cast<const char*>(begin));
}

u64 bytesPastAllowed(const void* address, u32 bytes) {
    const auto* const first = static_cast<const char*>(address);
    auto stretch = allowedStretches.upper_bound(first);
    if (stretch == allowedStretches.begin())
        return ~u64{0};
    --stretch;
    return std::max<u64>(first + bytes - stretch->first, stretch->second) - stretch->second;
}

void hideFromHost(Array& array) {
    if (std::ranges::find(hiddenArrays, &array) == hiddenArrays.end())
        hiddenArrays.push_back(&array);
    mprotect(array.address, array.bytes, PROT_NONE);
}

bool showAllToHost() {
    const bool anyHidden = !hiddenArrays.empty();
    for (const Array* array : hiddenArrays)
        mprotect(array->address, array->bytes, PROT_READ | PROT_WRITE);
    hiddenArrays.clear();
    return anyHidden;
}

} // namespace sortscope::emulated
