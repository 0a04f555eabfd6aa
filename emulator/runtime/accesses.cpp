// What instrumented device code calls for its loads, stores, comparisons and loops.

#include "emulator/runtime/fibers.h"
#include "emulator/runtime/log.h"
#include "emulator/runtime/races.h"
#include "emulator/runtime/requests.h"
#include "emulator/runtime/warp.h"

#include <cstring>
#include <map>

namespace sortscope::emulated {
namespace {

constexpr u32 widestAccess = 16;
/// Of each word of an access.
using WordTags = std::array<u32, widestAccess / 4>;

/// A thread that reads one flag this often, or 64 times as many flags, while memory stays the same lets others run.
constexpr u32 patience = 4096;

/// What a load gets that misses its array.
alignas(widestAccess) std::array<char, widestAccess> nothing{};

/// Code from a library's header has no line of its own, so it gets a site for each line that calls it.
[[gnu::noinline]] u32 siteForCaller(u32 site) {
    static std::map<std::pair<u32, SourceLine>, u32> known;
    const auto [entry, isNew] = known.try_emplace({site, currentLine()});
    if (isNew) {
        Site copy = program.sites[site];
        copy.record = {.line = currentLine()};
        copy.pending = {};
        entry->second = addSite(std::move(copy));
        logRecord(RecordKind::Site, program.sites[entry->second].record);
    }
    return entry->second == 0 ? site : entry->second;
}

inline u32 arriveAt(u32 site) {
    return __sortscope_site = program.sites[site].record.line.isKnown() ? site : siteForCaller(site);
}

/// The cells that an access is logged as.
u32 pieceBytes(const Array& array, u32 bytes) {
    return lesser(bytes, array.record.type != noKeyType ? array.record.cellBytes : 8);
}

/// Returns the tag of its first piece.
[[gnu::noinline]] u32 logPieces(const Array& array, u32 offset, u32 site, const char* value, const WordTags* tags,
                                u16 flags) {
    const u32 bytes = program.sites[site].bytes;
    const u32 piece = pieceBytes(array, bytes);
    const u32 first = accessLog.count + 1;
    for (u32 at = 0; at < bytes; at += piece) {
        Access access{.source = tags != nullptr ? (*tags)[at / 4] - 1 : none,
                      .array = array.record.number,
                      .offset = offset + at,
                      .thread = machine.thread->number,
                      .site = static_cast<u16>(site),
                      .kind = tags != nullptr ? AccessKind::Store : AccessKind::Load,
                      .bytes = static_cast<u8>(piece),
                      .flags = static_cast<u16>(flags | (at > 0 ? Access::Continues : 0) |
                                                (machine.isInAtomic ? Access::Atomic : 0))};
        std::memcpy(&access.value, value + at, piece);
        logAccess(access);
    }
    return first;
}

[[gnu::cold, gnu::noinline]] void reportAccess(Cause cause, const Array& array, std::int64_t offset, bool isStore) {
    report({.cause = cause,
            .party = currentParty(isStore),
            .other = {array.freedAt},
            .array = array.record.number,
            .offset = offset,
            .amount = array.bytes});
}

/// For an address outside the arrays and the stacks. Returns whether the kernel may use it.
[[gnu::noinline]] bool mayUseHostMemory(const void* address, u32 site) {
    const Site& used = program.sites[site];
    const u64 past = address == nothing.data() ? 0 : bytesPastAllowed(address, used.bytes);
    if (past > 0)
        report({.cause = past <= widestAccess ? Cause::OutsideLocal : Cause::KernelTouchesHost,
                .party = currentParty(used.isStore),
                .amount = reinterpret_cast<std::uintptr_t>(address)});
    return past == 0;
}

/// The checks that a load and a store share. Returns whether it hits its array.
template <bool IsStore>
inline bool admit(Array& array, std::int64_t offset, u32 number) {
    Site& site = program.sites[number];
    if (array.record.cellBytes == 0 && site.isCopy)
        array.record.cellBytes = site.bytes;
    else if (array.record.cellBytes == 0)
        array.takeType(site.bytes, site.isFloat);
    if (array.storage == nullptr || !array.holds(offset, site.bytes)) [[unlikely]] {
        reportAccess(array.storage == nullptr ? Cause::Freed : Cause::Outside, array, offset, IsStore);
        return false;
    }
    if (site.isAligned && (offset & (site.bytes - 1)) != 0) [[unlikely]]
        reportAccess(Cause::Misaligned, array, offset, IsStore);
    if (array.isManaged() && array.caughtUpAt != machine.hostLaunches)
        catchUp(array);
    if (array.record.space != ArraySpace::Constant) {
        ++(IsStore ? site.record.stores : site.record.loads);
        // An atomic is one request.
        if (!(IsStore && machine.isInAtomic))
            joinRequest(site, array, static_cast<u32>(offset));
    }
    return true;
}

inline u16 touchFlags(const Site& site, bool isSignal) {
    return (machine.isInAtomic ? Touch::Atomic : 0) | (site.isVolatile ? Touch::Volatile : 0) |
           (isSignal ? Touch::Signal : 0);
}

inline void takeTurn(u32 site, const void* frame) {
    machine.keepsInStep |= program.sites[site].isVolatile;
    if (machine.keepsInStep && !machine.isInAtomic)
        keepInStep(site, frame);
}

void notePoll(const void* address) {
    Thread& thread = *machine.thread;
    if (std::exchange(thread.pollsSince, machine.changes) != machine.changes)
        thread.polls = 0;
    thread.polls += std::exchange(thread.lastPolled, address) == address ? 64 : 1;
}

[[gnu::noinline]] void yieldIfPolling() {
    if (machine.thread->polls >= patience) {
        machine.thread->polls = 0;
        park(&Warp::polling);
    }
}

inline const char* loadThrough(const char* address, u32 number, const void* frame) {
    Array* const array = arrayAt(address);
    if (array == nullptr) {
        __sortscope_tag = 0;
        return mayUseHostMemory(address, arriveAt(number)) ? address : nothing.data();
    }
    const u32 instruction = number;
    number = arriveAt(number);
    const Site& site = program.sites[number];
    if (site.isVolatile || machine.isInAtomic) {
        notePoll(address);
        if (!machine.isInAtomic)
            yieldIfPolling();
    }
    takeTurn(instruction, frame);
    const std::int64_t offset = address - array->address;
    const bool hits = admit<false>(*array, offset, number);
    const char* const value = hits ? array->storage->data + offset : nothing.data();
    if (hits) {
        const bool mayBePadding =
            site.isCopy && array->record.cellBytes > site.bytes && offset % array->record.cellBytes != 0;
        if (!array->storage->isWritten[offset] && !array->isManaged() && !mayBePadding) [[unlikely]]
            reportAccess(Cause::Unwritten, *array, offset, false);
        checkRaces<false>(*array, static_cast<u32>(offset), site.bytes, number, touchFlags(site, site.isPoll));
    }
    __sortscope_tag =
        accessLog.isOn ? logPieces(*array, static_cast<u32>(offset), number, value, nullptr, hits ? 0 : Access::Missed)
                       : 0;
    return value;
}

/// Returns whether that changed them.
inline bool overwrite(char* to, const char* from, u32 bytes) {
    const auto of = [&](std::size_t size) {
        const bool differs = std::memcmp(to, from, size) != 0;
        std::memcpy(to, from, size);
        return differs;
    };
    // With a constant size there is no call.
    const bool differs = bytes == 4 ? of(4) : bytes == 8 ? of(8) : of(bytes);
    __sortscope_progress += differs;
    return differs;
}

inline void storeThrough(char* address, u32 number, const char* value, const WordTags& tags, const void* frame) {
    const u32 bytes = program.sites[number].bytes;
    if (isOnStack(address)) {
        overwrite(address, value, bytes);
        if (accessLog.isOn)
            std::copy_n(tags.begin(), divideUp(bytes, 4), stackTag(address));
        return;
    }
    const u32 instruction = number;
    number = arriveAt(number);
    Array* const array = arrayAt(address);
    if (array == nullptr) {
        if (mayUseHostMemory(address, number) && address != nothing.data())
            machine.changes += overwrite(address, value, bytes);
        return;
    }
    takeTurn(instruction, frame);
    const std::int64_t offset = address - array->address;
    const auto begin = static_cast<u32>(offset);
    const bool hits = admit<true>(*array, offset, number);
    if (hits) {
        Storage& storage = *array->storage;
        const bool wasWritten = storage.isWritten[begin] || array->isManaged();
        if (!wasWritten || bytes > 4)
            std::memset(&storage.isWritten[begin], true, bytes);
        const bool changes = overwrite(storage.data + begin, value, bytes) || !wasWritten;
        machine.changes += changes;
        checkRaces<true>(*array, begin, bytes, number,
                         touchFlags(program.sites[number], machine.thread->hasFenced) |
                             (changes ? 0 : Touch::Unchanged));
        if (Range& changed = array->changed; !array->isShared()) {
            if (changed.empty()) {
                memory.changed.push_back(array);
                changed.begin = begin;
            }
            changed = {lesser(changed.begin, begin), greater(changed.end, begin + bytes)};
        }
    }
    if (accessLog.isOn)
        logPieces(*array, begin, number, value, &tags, hits ? 0 : Access::Missed);
}

} // namespace

extern "C" {

/// Returns where the value really is.
[[gnu::flatten]] const char* __sortscope_load(const char* address, u32 site) {
    if (machine.thread == nullptr) {
        if (program.sites[site].record.line.isKnown())
            __sortscope_site = site;
        return address;
    }
    if (isOnStack(address)) {
        __sortscope_tag = accessLog.isOn ? *stackTag(address) : 0;
        return address;
    }
    return loadThrough(address, site, __builtin_frame_address(0));
}

[[gnu::flatten]] void __sortscope_store(char* address, u32 site, u64 bits, u32 tag) {
    if (machine.thread == nullptr)
        std::memcpy(const_cast<char*>(__sortscope_load(address, site)), &bits, program.sites[site].bytes);
    else
        storeThrough(address, site, reinterpret_cast<const char*>(&bits), {tag, tag}, __builtin_frame_address(0));
}

/// In accesses as wide as the sites say. That of the stores follows that of the loads.
void __sortscope_copy(char* to, const char* from, u64 bytes, u32 site) {
    if (machine.thread == nullptr) {
        std::memmove(to, __sortscope_load(from, site), bytes);
        return;
    }
    const u32 width = program.sites[site].bytes;
    const bool goesBackwards = to > from && to < from + bytes;
    for (u64 done = 0; done < bytes; done += width) {
        const u64 at = goesBackwards ? bytes - width - done : done;
        std::array<char, widestAccess> value{};
        WordTags tags{};
        if (isOnStack(from)) {
            std::memcpy(value.data(), from + at, width);
            if (accessLog.isOn)
                std::copy_n(stackTag(from + at), divideUp(width, 4), tags.begin());
        } else {
            std::memcpy(value.data(), loadThrough(from + at, site, __builtin_frame_address(0)), width);
            for (u32 word = 0; __sortscope_tag != 0 && accessLog.isOn && 4 * word < width; ++word)
                tags[word] = __sortscope_tag + 4 * word / pieceBytes(*arrayAt(from + at), width);
        }
        storeThrough(to + at, site + 1, value.data(), tags, __builtin_frame_address(0));
    }
}

void __sortscope_fill(char* to, u32 byte, u64 bytes, u32 site) {
    if (machine.thread == nullptr) {
        std::memset(to, static_cast<int>(byte), bytes);
        return;
    }
    std::array<char, widestAccess> value{};
    value.fill(static_cast<char>(byte));
    for (u64 at = 0; at < bytes; at += program.sites[site].bytes)
        storeThrough(to + at, site, value.data(), {}, __builtin_frame_address(0));
}

/// Goes before an access to a thread's own array, and returns the address to use.
char* __sortscope_checkLocal(char* address, const char* begin, u64 bytes, u32 site) {
    const Site& used = program.sites[site];
    const std::int64_t offset = address - begin;
    if (machine.thread == nullptr || (offset >= 0 && static_cast<u64>(offset) + used.bytes <= bytes))
        return address;
    arriveAt(site);
    report({.cause = Cause::OutsideLocal,
            .party = currentParty(used.isStore),
            .offset = offset / used.bytes,
            .amount = bytes / used.bytes},
           used.localName);
    return nothing.data();
}

void __sortscope_compare(u32 site, u32 tag, u32 otherTag) {
    if (tag != 0 && otherTag != 0 && accessLog.isOn && machine.thread != nullptr)
        logAccess({.source = tag - 1,
                   .offset = otherTag - 1,
                   .thread = machine.thread->number,
                   .site = static_cast<u16>(arriveAt(site)),
                   .kind = AccessKind::Compare});
}

/// At the head of a loop. `site` is 0 on the way in; `repeats` says that no register has changed since the last time,
/// when the progress was `lastProgress`.
void __sortscope_loop(u32 site, u32 repeats, u32 lastProgress) {
    if (site == 0)
        return;
    if (program.sites[site].record.line.isKnown())
        __sortscope_site = site;
    if (machine.thread == nullptr)
        return;
    if (repeats != 0 && lastProgress == __sortscope_progress)
        park(&Warp::stuck);
    else if (machine.keepsInStep)
        keepInStep(site, __builtin_frame_address(0));
}

void __sortscope_beginAtomic() {
    if (machine.thread != nullptr) {
        yieldIfPolling();
        if (machine.keepsInStep)
            keepInStep(__sortscope_site, __builtin_frame_address(0));
    }
    machine.isInAtomic = true;
}

void __sortscope_endAtomic() {
    machine.isInAtomic = false;
}

void __sortscope_fence() {
    if (machine.thread != nullptr)
        noteFence();
}
}

} // namespace sortscope::emulated
