#pragma once

#include "core/recorded/capture.h"
#include "core/recorded/program/emulator_log.h"

namespace sortscope {

/// A fault as the emulator saw it, before it is put into words.
struct ProgramFault : emulated::FaultRecord {
    std::string detail;
};

struct OtherOrder : emulated::OtherOrderRecord {
    std::string cells;
};

struct EmulatorLog {
    /// Without its output and findings.
    Capture capture;
    /// In their order.
    std::vector<ProgramFault> faults;
    std::vector<OtherOrder> otherOrders;
    /// Empty if the log breaks off.
    std::optional<emulated::TotalsRecord> totals;
};

/// Throws InputError if it makes no sense: the program shares the emulator's memory, and may have damaged it.
EmulatorLog readEmulatorLog(std::string_view bytes, std::vector<SourceFile> files);

} // namespace sortscope
