#pragma once

#include "core/output/file.h"
#include "core/run/run.h"

namespace sortscope {

struct RecordedRun;

enum class TraceFormat : u8 { Text, Json, Csv, Markdown, Npy };

/// The format for "txt", "json", "csv", "md" or "npy".
std::optional<TraceFormat> traceFormatFor(std::string_view extension);

/// The most elements whose steps can be traced: every block of a pass runs with the recording probe.
inline constexpr u32 maxStepTraceElements = 1U << 14;

struct TraceOptions {
    TraceFormat format = TraceFormat::Text;
    /// Clamped to the run.
    Range passes = {0, none};
    /// The array after each step of a pass, as well as after the pass.
    bool steps = false;
    /// Origins in place of keys, for the formats that hold only one of the two.
    bool origins = false;
    /// A lesson's times, which JSON gives beside the measured ones.
    const RecordedRun* recorded = nullptr;
};

/// Streams the passes, one at a time. The caller commits the file. Throws InputError, before it writes, past a limit.
void writeTrace(Run& run, const TraceOptions& options, OutputFile& out, const Progress& progress = {});

/// The sorted keys, or their origins, one a line. A key's label follows it after a tab.
void writeResult(Run& run, bool origins, OutputFile& out, const Progress& progress = {});

} // namespace sortscope
