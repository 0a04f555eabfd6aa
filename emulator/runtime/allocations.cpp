// Allocating, copying and filling device memory, and the few functions of the C library that kernels have.

#include "core/base/text.h"
#include "emulator/runtime/log.h"
#include "emulator/runtime/streams.h"

#include <cxxabi.h>

#include <cstdarg>
#include <cstring>
#include <map>

namespace sortscope::emulated {

extern "C" void __sortscope_copy(char* to, const char* from, u64 bytes, u32 site);
extern "C" void __sortscope_fill(char* to, u32 byte, u64 bytes, u32 site);

namespace {

using namespace __sortscope;

int lastError = Success;
/// The latest array that each line has allocated, and after how many launches.
std::map<std::pair<SourceLine, std::string>, std::pair<Array*, u64>> allocatedByCall;

/// "d_keys" for "(void**) &d_keys, n * sizeof(int)".
std::string nameInCall(std::string_view call) {
    call = call.substr(0, call.find(','));
    if (const std::size_t start = call.find_last_of(contains(call, '&') ? "&" : ")>"); start + 1 < call.size())
        call.remove_prefix(start + 1);
    std::string name(call);
    std::erase_if(name, [](char letter) { return letter == ' ' || letter == '(' || letter == ')'; });
    return name.empty() ? "array" : name;
}

/// Pinned memory is the host's, as far as a copy is concerned.
Array* deviceArrayAt(const void* address) {
    Array* const array = arrayAt(address);
    return array != nullptr && !array->isPinned ? array : nullptr;
}

u32 offsetIn(const Array& array, const void* address) {
    return static_cast<u32>(static_cast<const char*>(address) - array.address);
}

bool fitsItsArray(const void* address, Size bytes, bool isStore) {
    const Array* const array = arrayAt(address);
    if (array == nullptr)
        return true;
    const std::int64_t offset = static_cast<const char*>(address) - array->address;
    if (array->storage != nullptr && array->holds(offset, bytes))
        return true;
    report({.cause = array->storage == nullptr ? Cause::Freed : Cause::CopyOutside,
            .party = currentParty(isStore),
            .other = {array->freedAt},
            .array = array->record.number,
            .offset = offset,
            .amount = bytes});
    return false;
}

int refuseSide(const Array* array, std::string_view why) {
    report({.cause = Cause::WrongSide, .party = currentParty(), .array = array ? array->record.number : none}, why);
    return InvalidValue;
}

/// For a copy that a kernel makes through the runtime: byte by byte, as its own thread.
u32 byteSites() {
    static std::map<SourceLine, u32> known;
    const auto [entry, isNew] = known.try_emplace(currentLine());
    if (isNew) {
        entry->second = addSite({.record = {.line = currentLine()}, .bytes = 1, .isCopy = true});
        addSite({.record = {.line = currentLine()}, .bytes = 1, .isStore = true, .isCopy = true});
    }
    return entry->second;
}

} // namespace

extern "C" {

int __sortscope_error(int status, bool clears) {
    if (status != Success)
        lastError = status;
    return clears ? std::exchange(lastError, Success) : lastError;
}

void* __sortscope_malloc(Size bytes) {
    // With room to spare, so that an overrun does not land in the next.
    void* const block = std::calloc(bytes + 32, 1);
    if (block != nullptr)
        allowInKernels(block, bytes);
    ++__sortscope_progress;
    return block;
}

/// For the host. A new process gets zeroed memory too, and many programs count on that without knowing.
void* __sortscope_hostMalloc(Size bytes) {
    return std::calloc(bytes, 1);
}

void* __sortscope_hostNew(Size bytes) {
    void* const block = std::calloc(std::max<Size>(bytes, 1), 1);
    return block != nullptr ? block : throw std::bad_alloc();
}

void __sortscope_free(void* block) {
    forbidInKernels(block);
    std::free(block);
}

int __sortscope_printf(const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char* text = nullptr;
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        return length;
    if (machine.thread != nullptr)
        printLater({text, static_cast<std::size_t>(length)});
    else
        std::fwrite(text, 1, length, stdout);
    std::free(text);
    return length;
}

/// In place of the ways to exit that would leave the log unfinished.
void __sortscope_exit(int status) {
    std::exit(status);
}

int __sortscope_atExit(void (*function)(void*), void* argument) {
    return abi::__cxa_atexit(function, argument, nullptr);
}

int __sortscope_allocate(void** pointer, Size bytes, Memory kind, const char* call) {
    if (pointer == nullptr)
        return InvalidValue;
    if (machine.thread != nullptr) {
        *pointer = __sortscope_malloc(bytes);
        return Success;
    }
    *pointer = nullptr;
    if (bytes == 0)
        return Success;
    Array* const array = allocateArray(kind == __sortscope::DeviceMemory ? ArraySpace::Global : ArraySpace::Managed,
                                       bytes, nameInCall(call));
    if (array == nullptr) {
        report({.cause = Cause::Crash, .party = currentParty()},
               "This allocation fails, since the emulated card has 1 GiB of memory. Check its size, or use fewer keys");
        return OutOfMemory;
    }
    array->isPinned = kind == PinnedMemory;
    array->isNamedPoorly = !contains(call, '&');
    // One call that makes several arrays for one launch is in a helper.
    if (const auto [earlier, launches] =
            std::exchange(allocatedByCall[{currentLine(), array->name}], {array, machine.hostLaunches});
        earlier != nullptr && earlier->storage != nullptr && launches == machine.hostLaunches)
        earlier->isNamedPoorly = array->isNamedPoorly = true;
    *pointer = array->address;
    return Success;
}

int __sortscope_release(const void* pointer, bool isPinned) {
    if (machine.thread != nullptr) {
        __sortscope_free(const_cast<void*>(pointer));
        return Success;
    }
    awaitAllStreams();
    if (pointer == nullptr)
        return Success;
    Array* const array = arrayAt(pointer);
    if (array == nullptr || array->address != pointer || array->isPinned != isPinned) {
        report({.cause = Cause::FreesHostMemory, .party = currentParty()});
        return InvalidValue;
    }
    if (array->storage == nullptr) {
        report({.cause = Cause::FreedTwice,
                .party = currentParty(),
                .other = {array->freedAt},
                .array = array->record.number});
        return InvalidValue;
    }
    freeArray(*array);
    return Success;
}

void __sortscope_register(const void* pointer, Size bytes) {
    allowInKernels(pointer, bytes);
}

void __sortscope_describe(const void* pointer, Cell cell) {
    Array* const array = arrayAt(pointer);
    if (array == nullptr || cell.bytes == 0 || (array->record.cellBytes != 0 && array->record.cellBytes != cell.bytes))
        return;
    array->record.cellBytes = cell.bytes;
    array->record.type = static_cast<u8>(cell.type);
}

int __sortscope_transfer(void* to, const void* from, Size bytes, Direction direction, Size stream, bool waits) {
    if (machine.thread != nullptr) {
        __sortscope_copy(static_cast<char*>(to), static_cast<const char*>(from), bytes, byteSites());
        return Success;
    }
    Array* const target = deviceArrayAt(to);
    Array* const source = deviceArrayAt(from);
    // A copy to ordinary host memory returns only when it is done.
    if (waits || arrayAt(to) == nullptr)
        awaitStream(stream);
    else
        enqueue(stream);
    showAllToHost();
    if (bytes == 0)
        return Success;
    if (to == nullptr || from == nullptr)
        return refuseSide(nullptr, "This copy fails, since one of its pointers is null. Allocate the memory first");
    const bool needsTarget = direction == HostToDevice || direction == DeviceToDevice;
    const bool needsSource = direction == DeviceToHost || direction == DeviceToDevice;
    if ((needsTarget && arrayAt(to) == nullptr) || (needsSource && arrayAt(from) == nullptr))
        return refuseSide(target ? target : source,
                          "This copy fails: its direction says device memory, and the pointer is the host's. The "
                          "destination comes first, and then the source");
    if (!fitsItsArray(to, bytes, true) || !fitsItsArray(from, bytes, false))
        return InvalidValue;
    for (Array* array : {source, target})
        if (array != nullptr && array->isManaged())
            catchUp(*array);
    const u32 fromOffset = source ? offsetIn(*source, from) : 0;
    const u32 toOffset = target ? offsetIn(*target, to) : 0;
    std::memmove(target ? target->own.data + toOffset : to, source ? source->own.data + fromOffset : from, bytes);
    if (target == nullptr) {
        if (source == nullptr)
            return Success;
        // Some unwritten cells are common, as in the room behind the keys.
        if (!source->isManaged() && std::memchr(&source->own.isWritten[fromOffset], true, bytes) == nullptr)
            report({.cause = Cause::Unwritten,
                    .party = currentParty(),
                    .array = source->record.number,
                    .offset = fromOffset});
        logTransfer(Transfer::Kind::Download, *source, fromOffset, static_cast<u32>(bytes));
        return Success;
    }
    if (source != nullptr && !source->isManaged())
        std::memmove(&target->own.isWritten[toOffset], &source->own.isWritten[fromOffset], bytes);
    else
        std::memset(&target->own.isWritten[toOffset], true, bytes);
    logTransfer(source ? Transfer::Kind::Copy : Transfer::Kind::Upload, *target, toOffset, static_cast<u32>(bytes),
                source, fromOffset);
    return Success;
}

int __sortscope_set(void* to, int byte, Size bytes, Size stream) {
    if (machine.thread != nullptr) {
        __sortscope_fill(static_cast<char*>(to), byte, bytes, byteSites() + 1);
        return Success;
    }
    Array* const array = arrayAt(to);
    enqueue(stream);
    showAllToHost();
    if (bytes == 0)
        return Success;
    if (array == nullptr)
        return refuseSide(nullptr, "This cudaMemset fails, since its pointer is not to device memory");
    if (!fitsItsArray(to, bytes, true))
        return InvalidValue;
    if (array->isManaged())
        catchUp(*array);
    const u32 offset = offsetIn(*array, to);
    std::memset(array->own.data + offset, byte, bytes);
    std::memset(&array->own.isWritten[offset], true, bytes);
    logTransfer(Transfer::Kind::Fill, *array, offset, static_cast<u32>(bytes));
    return Success;
}

void __sortscope_noteTimer() {
    program.totals.usesTimers = 1;
}
}

} // namespace sortscope::emulated
