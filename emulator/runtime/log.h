#pragma once

#include "core/recorded/capture.h"
#include "emulator/runtime/machine.h"

#include <string_view>

// Writes what readEmulatorLog() reads.

namespace sortscope::emulated {

struct AccessLog {
    Access* entries = nullptr;
    u32 count = 0;
    /// Off once it is full.
    bool isOn = true;
};

inline AccessLog accessLog;

/// Returns its tag. Only while the log is on.
inline u32 logAccess(Access access) {
    if (accessLog.count == mostAccesses) {
        accessLog.isOn = false;
        return 0;
    }
    access.block = machine.block->number;
    accessLog.entries[accessLog.count] = access;
    return ++accessLog.count;
}

void openLog(const char* path);
void writeRecord(RecordKind kind, std::string_view fixed, std::string_view tail);
void flushLog();

template <class Record>
void logRecord(RecordKind kind, const Record& record, std::string_view tail = {}) {
    writeRecord(kind, {reinterpret_cast<const char*>(&record), sizeof record}, tail);
}

inline void logArray(const Array& array) {
    logRecord(RecordKind::Array, array.record, array.name);
}

/// Returns the pass's number.
u32 beginPass(const Launch& launch);
void endPass(bool isFinished);
u32 currentPass();

void logTransfer(Transfer::Kind kind, Array& array, u32 offset, u32 bytes, const Array* from = nullptr,
                 u32 fromOffset = 0);
/// Logs what the host has stored to a managed array since the log last saw it.
[[gnu::noinline]] void catchUp(Array& array);

/// Who runs now, and where.
Party currentParty(bool isStore = false);

/// Fills in when it happened. A fault with the same cause, lines and array as an earlier one is only counted.
[[gnu::cold, gnu::noinline]] void report(FaultRecord fault, std::string_view detail = {});

/// Ends the log and the process with a fault. A signal handler may call it.
[[noreturn]] void stopWith(FaultRecord fault, std::string_view detail = {});
/// The same for a signal that may come at any time, even in the middle of a record.
void stopSoon();

/// For a copy of the process that only tries something out: from now on it logs nothing unasked.
void muteLog();

/// Keeps what a kernel prints until the host waits for it, as a GPU does.
void printLater(std::string_view text);
void printKernelOutput();

} // namespace sortscope::emulated
