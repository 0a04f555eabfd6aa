#include "emulator/runtime/log.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <map>

namespace sortscope::emulated {
namespace {

constexpr u32 mostFaults = 4096;

int logFile = -1;
std::array<char, 1 << 16> logBuffer;
std::size_t bufferedBytes = 0;
volatile std::sig_atomic_t isWriting = 0;
volatile std::sig_atomic_t isAskedToStop = 0;
bool isMuted = false;

u32 passCount = 0;
bool isInPass = false;
u32 accessesWritten = 0;
u64 capturedBytes = 0;

std::deque<std::pair<FaultRecord, std::string>> faults;
std::map<std::tuple<Cause, SourceLine, SourceLine, u32, bool>, FaultRecord*> knownFaults;
std::string kernelOutput;

void writeAll(std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = write(logFile, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) {
            std::perror("the emulator cannot write its log");
            std::_Exit(EXIT_FAILURE);
        }
        bytes.remove_prefix(std::max<ssize_t>(written, 0));
    }
}

void append(std::string_view bytes) {
    if (bufferedBytes + bytes.size() > logBuffer.size())
        flushLog();
    if (bytes.size() > logBuffer.size())
        writeAll(bytes);
    else
        bufferedBytes += bytes.copy(&logBuffer[bufferedBytes], bytes.size());
}

bool isRecording() {
    return !isMuted && !program.totals.isCutShort;
}

void stamp(FaultRecord& fault) {
    fault.number = static_cast<u32>(faults.size());
    fault.pass = passCount;
    fault.isInKernel = isInPass;
    fault.access = isInPass && accessLog.isOn ? accessLog.count : none;
}

void closeLog() {
    // First what is certain, since a program that has crashed may have damaged the rest.
    flushLog();
    endPass(false);
    for (const Array& array : memory.arrays)
        logArray(array);
    for (const Site& site : program.sites)
        logRecord(RecordKind::Site, site.record);
    for (const auto& [fault, detail] : faults)
        logRecord(RecordKind::Fault, fault, detail);
    logRecord(RecordKind::Totals, program.totals);
    flushLog();
    printKernelOutput();
}

} // namespace

void openLog(const char* path) {
    logFile = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    accessLog.entries =
        reinterpret_cast<Access*>(reserveAddresses(u64{mostAccesses} * sizeof(Access), PROT_READ | PROT_WRITE));
    static const pid_t owner = getpid();
    std::atexit([] {
        if (getpid() == owner)
            closeLog();
    });
}

void writeRecord(RecordKind kind, std::string_view fixed, std::string_view tail) {
    const RecordHeader header{kind, static_cast<u32>(fixed.size() + tail.size())};
    isWriting = 1;
    append({reinterpret_cast<const char*>(&header), sizeof header});
    append(fixed);
    append(tail);
    isWriting = 0;
    if (isAskedToStop) {
        isAskedToStop = 0;
        stopSoon();
    }
}

void flushLog() {
    writeAll({logBuffer.data(), std::exchange(bufferedBytes, 0)});
}

u32 beginPass(const Launch& launch) {
    if (passCount == mostLaunches || capturedBytes > mostCapturedBytes) {
        program.totals.isCutShort = 1;
        accessLog.isOn = false;
    }
    if (!isRecording())
        return passCount;
    std::string text = launch.kernel->name;
    for (const Parameter& parameter : launch.kernel->parameters) {
        if (parameter.kind != Parameter::Kind::Integer)
            continue;
        std::int64_t value = 0;
        std::memcpy(&value, reinterpret_cast<const char*>(launch.pack.data()) + parameter.offset, parameter.bytes);
        // The compiler no longer knows the sign. A small negative number is likelier than a huge one.
        if (parameter.bytes == 4 && value >= 0xFFFF0000)
            value = static_cast<std::int32_t>(value);
        text += '\n' + parameter.name + ' ' + std::to_string(value);
    }
    logRecord(RecordKind::Launch, launch.record, text);
    isInPass = true;
    return ++passCount;
}

void endPass(bool isFinished) {
    const bool isRecorded = std::exchange(isInPass, false);
    if (isRecorded) {
        const u32 first = std::exchange(accessesWritten, accessLog.count);
        writeRecord(
            RecordKind::Accesses, {},
            {reinterpret_cast<const char*>(accessLog.entries + first), (accessesWritten - first) * sizeof(Access)});
    }
    for (Array* array : memory.changed) {
        const Range changed = std::exchange(array->changed, {});
        const std::string_view bytes(array->own.data + changed.begin, changed.size());
        bytes.copy(&array->logged[changed.begin], bytes.size());
        capturedBytes += bytes.size();
        if (isRecorded)
            logRecord(RecordKind::Change, ChangeRecord{array->record.number, changed.begin}, bytes);
    }
    memory.changed.clear();
    if (isRecorded)
        logRecord(RecordKind::LaunchEnd, LaunchEndRecord{accessLog.isOn, isFinished});
}

u32 currentPass() {
    return passCount;
}

void logTransfer(Transfer::Kind kind, Array& array, u32 offset, u32 bytes, const Array* from, u32 fromOffset) {
    const std::string_view content(array.own.data + offset, kind == Transfer::Kind::Download ? 0 : bytes);
    content.copy(&array.logged[offset], content.size());
    // The room that a record takes counts too, for a program that copies one cell at a time.
    capturedBytes += content.size() + sizeof(Transfer);
    if (capturedBytes > mostCapturedBytes + __sortscope::memoryBytes && !isInPass)
        program.totals.isCutShort = 1;
    if (isRecording())
        logRecord(RecordKind::Transfer,
                  TransferRecord{static_cast<u8>(kind), machine.thread ? SourceLine() : currentLine(),
                                 array.record.number, offset, bytes, from ? from->record.number : none, fromOffset},
                  content);
}

void catchUp(Array& array) {
    const bool isFirst = std::exchange(array.caughtUpAt, machine.hostLaunches) == 0;
    const char* const data = array.own.data;
    if (std::memcmp(data, array.logged.get(), array.bytes) == 0)
        return;
    // A store of zero leaves no trace, so the first time all of the array counts as written.
    Range stored{0, array.bytes};
    const u32 cell = greater(array.record.cellBytes, 1);
    while (!isFirst && data[stored.begin] == array.logged[stored.begin])
        ++stored.begin;
    while (!isFirst && data[stored.end - 1] == array.logged[stored.end - 1])
        --stored.end;
    stored = {stored.begin / cell * cell, lesser(divideUp(stored.end, cell) * cell, array.bytes)};
    logTransfer(Transfer::Kind::Upload, array, stored.begin, stored.size());
}

Party currentParty(bool isStore) {
    if (machine.thread == nullptr)
        return {.line = currentLine(), .isStore = isStore};
    return {currentLine(), machine.block->number, machine.thread->number, isStore};
}

void report(FaultRecord fault, std::string_view detail) {
    if (isMuted)
        return;
    const std::tuple key(fault.cause, fault.party.line, fault.other.line, fault.array,
                         fault.party.block == fault.other.block);
    if (const auto known = knownFaults.find(key); known != knownFaults.end()) {
        ++known->second->count;
    } else if (faults.size() < mostFaults) {
        stamp(fault);
        knownFaults[key] = &faults.emplace_back(fault, detail).first;
        logRecord(RecordKind::Fault, fault, detail);
        flushLog();
    }
}

void stopWith(FaultRecord fault, std::string_view detail) {
    if (isMuted)
        std::_Exit(EXIT_FAILURE);
    std::signal(SIGTERM, SIG_IGN);
    std::signal(SIGXCPU, SIG_IGN);
    fault.endsProgram = 1;
    stamp(fault);
    logRecord(RecordKind::Fault, fault, detail);
    closeLog();
    std::fflush(stdout);
    std::_Exit(EXIT_FAILURE);
}

void stopSoon() {
    if (isWriting)
        isAskedToStop = 1;
    else
        stopWith({.cause = Cause::Stopped, .party = currentParty()});
}

void muteLog() {
    isMuted = true;
    accessLog.isOn = false;
}

void printLater(std::string_view text) {
    if (isMuted)
        return;
    kernelOutput += text;
    if (kernelOutput.size() > 1 << 20)
        printKernelOutput();
}

void printKernelOutput() {
    std::fwrite(kernelOutput.data(), 1, kernelOutput.size(), stdout);
    kernelOutput.clear();
}

} // namespace sortscope::emulated
